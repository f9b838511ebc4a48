#include "tools/clstat/input/Scope.h"

#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/Value.h"

#include <cmath>
#include <string>

namespace clstat::cli
{
namespace
{
bool can_hold(const io::SampleType &type, double value)
{
    return !type.is_integer() || (value == std::trunc(value) && value >= type.lowest() && value <= type.highest());
}

bool lies_within(size_t start, size_t length, size_t limit)
{
    return start <= limit && length <= limit - start;
}
} // namespace

void check_scope(const std::string &name, const io::ImageLayout &layout, const InputOptions &options)
{
    using std::to_string;
    if (const auto &region = options.region; region && !(lies_within(region->x, region->width, layout.width) &&
                                                         lies_within(region->y, region->height, layout.height)))
    {
        throw io::FileError(name, "--roi is " + to_string(region->width) + "x" + to_string(region->height) + " at (" +
                                      to_string(region->x) + ", " + to_string(region->y) +
                                      ") but must lie inside the " + to_string(layout.width) + "x" +
                                      to_string(layout.height) + " image");
    }
    if (const auto &ignored = options.selection.ignored_value; ignored && !can_hold(layout.sample_type, *ignored))
    {
        report("warning: " + name + ": no " + layout.sample_type.name() + " value equals " +
               Value::real(*ignored).text() + ", so --ignore leaves nothing out");
    }
}
} // namespace clstat::cli
