#include "tools/clstat/output/RejectedValues.h"

#include "tools/clstat/Mapping.h"
#include "utils/CreateImage.h"

#include <algorithm>
#include <iterator>
#include <vector>

namespace clstat::cli
{
using namespace arm_compute;

RejectedValues::RejectedValues(CLRuntimeContext &context, const Stack &stack, const std::optional<std::string> &path)
    : _tensor(&context), _frame_values(stack.layout().frame_values())
{
    if (!path)
    {
        return;
    }
    const bool is_array = io::extension_of(*path) == ".npy";
    _mark = is_array ? 1 : UINT8_MAX;
    io::ImageLayout layout = stack.layout();
    layout.data_type = DataType::U8;
    layout.sample_type = {is_array ? io::SampleType::Kind::Bool : io::SampleType::Kind::Unsigned, 1};
    layout.shape = stack.axes().without({}).shape;
    _output.emplace(*path, layout, 0, stack.files());
    _output->array().has_false_alpha = layout.has_alpha;
}

CLTensor &RejectedValues::tensor()
{
    return _tensor;
}

void RejectedValues::write()
{
    if (!_output)
    {
        return;
    }
    std::vector<uint8_t> frame;
    Mapping(_tensor).for_each_row(
        [&](const uint8_t *row, size_t count)
        {
            std::transform(row, row + count, std::back_inserter(frame), [this](uint8_t flag) { return flag * _mark; });
            if (frame.size() == _frame_values)
            {
                _output->write(frame);
                frame.clear();
            }
        });
}

uint64_t RejectedValues::count()
{
    uint64_t total = 0;
    Mapping(_tensor).for_each_row([&total](const uint8_t *row, size_t size)
                                  { total += std::count(row, row + size, 1); });
    return total;
}
} // namespace clstat::cli
