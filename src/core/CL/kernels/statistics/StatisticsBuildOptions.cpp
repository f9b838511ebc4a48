#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

#include "src/core/CL/kernels/statistics/LaunchPlan.h"
#include "src/core/statistics/ElementOrder.h"
#include "src/core/statistics/RecordLayout.h"

#include <cmath>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
std::string define(const char *name, size_t value)
{
    return std::string("-D") + name + "=" + std::to_string(value);
}

void add_selection_options(CLBuildOptions &options, const StatisticsProblem &problem)
{
    const Selection &selection = problem.info.selection;
    options.add_option_if(problem.has_mask, "-DHAVE_MASK");
    options.add_option_if(selection.valid_range.has_value(), "-DHAVE_RANGE");
    options.add_option_if(problem.is_float() && selection.nan_policy == NanPolicy::Omit, "-DOMIT_NON_FINITE");
    if (const auto &ignored = selection.ignored_value)
    {
        options.add_option_if(order_of_value(problem.data_type, *ignored).has_value(), "-DHAVE_IGNORED");
        options.add_option_if(problem.is_float() && std::isnan(*ignored), "-DIGNORE_NAN");
    }
}

bool has_strided_pixels(const ICLTensor *tensor)
{
    return tensor != nullptr && tensor->info()->strides_in_bytes()[0] != tensor->info()->element_size();
}
} // namespace

CLBuildOptions record_build_options(const StatisticsProblem &problem, const CLDeviceDescription &device)
{
    const RecordLayout layout(problem);
    CLBuildOptions options;
    options.add_option(define("LANES", problem.lanes()));
    options.add_option(define("NONZERO_AT", layout.nonzero.at));
    options.add_option(define("NON_FINITE_AT", layout.non_finite.at));
    options.add_option(define("SUM_AT", layout.sum.at));
    options.add_option(define("ABS_SUM_AT", layout.abs_sum.at));
    options.add_option(define("SQUARES_AT", layout.squares.at));
    options.add_option(define("LANE_WORDS", layout.lane_words));
    options.add_option_if(layout.extrema_words != 0, "-DEXTREMA");
    options.add_option_if(device.int64_atomics, "-DINT64_ATOMICS");
    return options;
}

CLBuildOptions statistics_build_options(const StatisticsInputs &inputs, const StatisticsProblem &problem,
                                        const CLDeviceDescription &device, const StatisticsTuning &tuning)
{
    CLBuildOptions options = record_build_options(problem, device);
    options.add_option(define("ELEMENT_BITS", 8 * problem.element_bytes()));
    options.add_option_if(is_signed_integer(problem.data_type), "-DIS_SIGNED");
    options.add_option_if(problem.is_float(), "-DIS_FLOAT");
    options.add_option(define("CHANNELS", problem.channels));
    options.add_option_if(problem.has_second, "-DHAVE_SECOND");
    add_selection_options(options, problem);

    const RecordLayout layout(problem);
    options.add_option_if(layout.sum.words != 0, "-DSUM");
    options.add_option_if(layout.abs_sum.words != 0, "-DABS_SUM");
    options.add_option_if(layout.squares.words != 0, "-DSTDDEV");
    options.add_option_if(layout.nonzero.words != 0, "-DNONZERO");

    const KernelShape shape(problem, device, tuning);
    const bool strided =
        has_strided_pixels(inputs.input) || has_strided_pixels(inputs.second) || has_strided_pixels(inputs.mask);
    options.add_option(define("BLOCK_PIXELS", shape.block_pixels));
    options.add_option(define("DIGIT_COPIES", shape.digit_copies));
    options.add_option_if(tuning.gpu_shape, "-DGPU_SHAPE");
    options.add_option_if(device.inline_ptx, "-DINLINE_PTX");
    options.add_option_if(!tuning.gpu_shape && strided, "-DSTRIDED_PIXELS");
    return options;
}
} // namespace clstat_v1
} // namespace arm_compute
