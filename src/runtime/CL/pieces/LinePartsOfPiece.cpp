#include "src/runtime/CL/pieces/LinePartsOfPiece.h"

#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLAxisStatistics.h"

#include <cmath>
#include <deque>
#include <limits>
#include <type_traits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
template <typename Element>
std::vector<Element> elements_of(cl::CommandQueue &queue, const ICLTensor *tensor)
{
    std::vector<Element> elements(tensor == nullptr ? 0 : tensor->info()->total_size() / sizeof(Element));
    if (!elements.empty())
    {
        check_cl(queue.enqueueReadBuffer(tensor->cl_buffer(), CL_TRUE, 0, elements.size() * sizeof(Element),
                                         elements.data()),
                 "read the moments of lines");
    }
    return elements;
}

template <typename Wide, typename Element>
std::vector<Wide> widened(cl::CommandQueue &queue, const ICLTensor *tensor)
{
    const std::vector<Element> elements = elements_of<Element>(queue, tensor);
    return {elements.begin(), elements.end()};
}

double value_of_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 0x1f;
    const int fraction = bits & 0x3ff;
    const double beyond =
        fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    const double magnitude =
        exponent == 0x1f ? beyond : std::ldexp(fraction + (exponent == 0 ? 0 : 0x400), std::max(exponent, 1) - 25);
    return bits >> 15 != 0 ? -magnitude : magnitude;
}

std::vector<double> doubles_of(cl::CommandQueue &queue, const ICLTensor *tensor)
{
    switch (tensor == nullptr ? DataType::F64 : tensor->info()->data_type())
    {
        case DataType::U8:
            return widened<double, uint8_t>(queue, tensor);
        case DataType::S8:
            return widened<double, int8_t>(queue, tensor);
        case DataType::U16:
            return widened<double, uint16_t>(queue, tensor);
        case DataType::S16:
            return widened<double, int16_t>(queue, tensor);
        case DataType::U32:
            return widened<double, uint32_t>(queue, tensor);
        case DataType::S32:
            return widened<double, int32_t>(queue, tensor);
        case DataType::F32:
            return widened<double, float>(queue, tensor);
        case DataType::F16:
        {
            std::vector<double> values;
            for (const uint16_t bits : elements_of<uint16_t>(queue, tensor))
            {
                values.push_back(value_of_half(bits));
            }
            return values;
        }
        default:
            return elements_of<double>(queue, tensor);
    }
}
} // namespace

LineParts line_parts_of(CLRuntimeContext *context, const StatisticsInputs &inputs, const ReductionAxes &axes,
                        const LineMomentsInfo &info)
{
    const auto wants = [&info](Statistic wanted)
    {
        return has_any(info.statistics, wanted);
    };
    ARM_COMPUTE_ERROR_ON_MSG(wants(Statistic::AbsSum | Statistic::SqrSum | Statistic::Variance | Statistic::NonZero),
                             "CLPieceMeasure: lines have only the statistics Count, Sum, Mean, StdDev, Min and Max");
    const DataType type = inputs.input->info()->data_type();
    const bool is_float = is_data_type_float(type);
    const bool wants_moments = wants(Statistic::Sum | Statistic::Mean | Statistic::StdDev);

    std::deque<CLTensor> tensors;
    const auto tensor_if = [&](bool is_wanted)
    {
        return is_wanted ? &tensors.emplace_back(context) : nullptr;
    };
    AxisStatisticsOutputs outputs;
    outputs.count = tensor_if(true);
    outputs.sum = tensor_if(is_float ? wants(Statistic::Sum) : wants_moments);
    outputs.mean = tensor_if(is_float && wants_moments);
    outputs.mean_remainder = tensor_if(is_float && wants(Statistic::StdDev));
    outputs.stddev = tensor_if(wants(Statistic::StdDev));
    outputs.min = tensor_if(wants(Statistic::Min));
    outputs.max = tensor_if(wants(Statistic::Max));
    outputs.min_index = tensor_if(wants(Statistic::Min) && info.with_indices);
    outputs.max_index = tensor_if(wants(Statistic::Max) && info.with_indices);
    if (!is_float && outputs.stddev != nullptr)
    {
        outputs.stddev->info()->set_data_type(DataType::F64);
    }

    CLAxisStatistics function(context);
    function.configure(inputs.input, inputs.mask, axes, outputs, {{info.selection}});
    for (CLTensor &tensor : tensors)
    {
        tensor.allocator()->allocate();
    }
    function.run();

    cl::CommandQueue &queue = scheduler_of(context).queue();
    LineParts parts{info.statistics | Statistic::Count};
    parts.counts = widened<uint64_t, uint32_t>(queue, outputs.count);
    parts.lines = parts.counts.size();
    if (is_float)
    {
        parts.sums = doubles_of(queue, outputs.sum);
    }
    else
    {
        // Fewer than 2^31 values of 32 bits: an unsigned sum reads the same as a signed one.
        parts.integer_sums = widened<WideInteger, int64_t>(queue, outputs.sum);
    }
    parts.means = doubles_of(queue, outputs.mean);
    parts.remainders = doubles_of(queue, outputs.mean_remainder);
    parts.deviations = doubles_of(queue, outputs.stddev);
    parts.extremes = {{{doubles_of(queue, outputs.min), widened<int64_t, int32_t>(queue, outputs.min_index)},
                       {doubles_of(queue, outputs.max), widened<int64_t, int32_t>(queue, outputs.max_index)}}};
    return parts;
}
} // namespace clstat_v1
} // namespace arm_compute
