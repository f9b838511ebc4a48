// An input is a file. A first line that starts with "--raw " or "--part " says how to read the rest, and one with
// "--name " is a file's name.
#include "utils/CreateImage.h"
#include "utils/Derivation.h"
#include "utils/FileNames.h"
#include "utils/OpenImage.h"
#include "utils/Shape.h"

#include <cstdlib>
#include <filesystem>
#include <string>
#include <unistd.h>
#include <vector>

namespace
{
using namespace clstat::io;

void require(bool holds)
{
    if (!holds)
    {
        std::abort();
    }
}

/** Beyond not crashing, a frame must be the same whether it is read whole or row by row, from the bottom up. */
template <typename Read>
void read_both_ways(const ImageLayout &layout, size_t row_bytes, const Read &read)
{
    std::vector<uint8_t> whole(layout.height * row_bytes);
    std::vector<uint8_t> by_rows(whole.size());
    for (const size_t frame : {layout.frames - 1, size_t{0}})
    {
        read(frame, Span{0, layout.height}, whole.data());
        for (size_t y = layout.height; y-- > 0;)
        {
            read(frame, Span{y, 1}, &by_rows[y * row_bytes]);
        }
        require(whole == by_rows);
    }
}

/** Writes the header of what some operation makes of the array. The bits of @p choices say which, and in what format.
 */
void write_result(const Description &input, size_t choices)
{
    static const std::string stem =
        (std::filesystem::temp_directory_path() / ("clstat_fuzz_" + std::to_string(getpid()))).string();
    static const std::vector<std::string> extensions{".tif", ".ome.tif", ".fits", ".fits"};
    const std::string path = stem + extensions[choices % 4];
    const Description upright = turned(input);
    Operation operation = Operation::keeping(upright);
    operation.quantity = choices % 3 == 0 ? Quantity::Sum : Quantity::Mean;
    for (AxisChange &change : operation.axes)
    {
        choices /= 3;
        change.kind = static_cast<AxisChange::Kind>(choices % 3);
        change.first = change.count / 2;
        change.count -= change.first;
    }
    ArrayLayout array = array_of(derive(upright, operation));
    array.sample_type = {SampleType::Kind::Float, 4};
    // Without finish(), nothing is left behind.
    create_image(path, array);
}

void check_image(ImageReader &image, size_t choices)
{
    const ImageLayout &layout = image.layout();
    const Description description = image.description();
    require(description.axes.empty() ||
            count_values(shape_of(description.axes)) == saturating_product({layout.frames, layout.frame_values()}));
    if (layout.frame_bytes() > size_t{1} << 20U || layout.height > 512 || layout.frames > 4096)
    {
        return;
    }
    read_both_ways(layout, layout.row_bytes(),
                   [&](size_t frame, Span rows, uint8_t *values) { image.read_rows(frame, rows, values); });
    if (description.bad.has_flags)
    {
        read_both_ways(layout, layout.width * layout.channels,
                       [&](size_t frame, Span rows, uint8_t *flags) { image.read_bad_flags(frame, rows, flags); });
    }
    if (!description.axes.empty())
    {
        write_result(description, choices);
    }
}

void check_name(const std::string &name, const std::string &other)
{
    const std::optional<NumberedName> pattern = NumberedName::parse(name);
    require(!pattern || is_naturally_before(pattern->with(2), pattern->with(10)));
    require(name == other || is_naturally_before(name, other) != is_naturally_before(other, name));
}
} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    std::string contents(data, data + size);
    const std::string line = contents.substr(0, contents.find('\n'));
    ReadOptions options;
    const size_t choices = std::hash<std::string>()(contents);
    options.axis_order = choices % 2 == 0 ? AxisOrder::Guess : static_cast<AxisOrder>(choices / 2 % 4);
    options.as_shown = choices / 8 % 4 == 0;
    options.as_indices = choices / 8 % 4 == 1;
    try
    {
        if (line.rfind("--name ", 0) == 0)
        {
            // A file's name has at most 255 bytes.
            check_name(line.substr(7, 240), contents.substr(line.size(), 240));
            return 0;
        }
        if (line.rfind("--raw ", 0) == 0)
        {
            options.raw = RawFormat::parse(line.substr(6));
            contents.erase(0, line.size() + 1);
        }
        if (line.rfind("--part ", 0) == 0)
        {
            options.part = line.substr(7);
            contents.erase(0, line.size() + 1);
        }
        check_image(*open_image(InputFile::holding("input", contents), options), choices / 32);
    }
    catch (const FileError &)
    {
    }
    catch (const std::invalid_argument &)
    {
    }
    return 0;
}
