#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

#include "src/core/CL/Extensions.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/statistics/RecordLayout.h"

namespace arm_compute
{
inline namespace clstat_v1
{
CLBuildOptions record_build_options(const StatisticsProblem &problem, const CLDeviceDescription &device,
                                    size_t lane_groups)
{
    const RecordLayout layout(problem);
    CLBuildOptions options;
    options.add_option(define("LANES", problem.lanes() / lane_groups));
    options.add_option(define("LANE_GROUPS", lane_groups));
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

CLBuildOptions statistics_build_options(const StatisticsProblem &problem, const CLDeviceDescription &device,
                                        const StatisticsTuning &tuning, ItemLimits limits)
{
    const KernelShape shape(problem, device, tuning, limits);
    CLBuildOptions options = record_build_options(problem, device, shape.lane_groups);
    add_element_options(options, problem.data_type);
    options.add_option(define("CHANNELS", problem.channels));
    options.add_option_if(problem.has_second, "-DHAVE_SECOND");
    options.add_option_if(problem.grouping != nullptr, "-DLABELLED");
    options.add_option_if(problem.has_tiles(), "-DTILED");
    add_filter_options(options, problem.data_type, problem.info.selection, problem.has_mask);

    const RecordLayout layout(problem);
    options.add_option_if(layout.sum.words != 0, "-DSUM");
    options.add_option_if(layout.abs_sum.words != 0, "-DABS_SUM");
    options.add_option_if(layout.squares.words != 0, "-DSTDDEV");
    options.add_option_if(layout.nonzero.words != 0, "-DNONZERO");

    const bool has_zero_point = problem.levels && layout.abs_sum.words + layout.nonzero.words != 0;
    if (has_zero_point)
    {
        options.add_option("-DZERO_POINT=" + std::to_string(problem.levels->zero_point()));
    }

    options.add_option(define("BLOCK_PIXELS", shape.block_pixels));
    options.add_option(define("DIGIT_COPIES", shape.digit_copies));
    options.add_option_if(tuning.gpu_shape, "-DGPU_SHAPE");
    options.add_option_if(shape.short_blocks, "-DSHORT_BLOCKS");
    options.add_option_if(device.inline_ptx, "-DINLINE_PTX");
    options.add_option_if(!shape.prefetches, "-DNO_PREFETCH");
    options.add_option_if(device.inline_ptx && shape.registers != 0,
                          "-cl-nv-maxrregcount=" + std::to_string(shape.registers));
    options.add_option_if(problem.is_float() && device.fp64 && device.fast_fp64, "-DNATIVE_DIFFERENCES");

    const bool has_sums = layout.sum.words + layout.abs_sum.words + layout.squares.words != 0;
    options.add_option_if(shape.float_sums == FloatSums::InDoubles, "-DSUMS_IN_DOUBLES");
    options.add_option_if(shape.float_sums == FloatSums::InFloats, "-DSUMS_IN_FLOATS");
    if (!tuning.gpu_shape || (!has_sums && layout.nonzero.words + layout.extrema_words == 0))
    {
        return options;
    }
    const bool has_quads = problem.data_type == DataType::U8 && problem.lanes() == problem.channels &&
                           shape.lane_groups == 1 && !has_zero_point;
    options.add_option_if(has_quads && device.inline_ptx, "-DDOT_PRODUCT");
    if (has_quads && uses_dot_product(device))
    {
        add_dot_product_options(options, device);
    }
    if (uses_subgroups(device))
    {
        add_subgroup_options(options, device);
    }
    return options;
}
} // namespace clstat_v1
} // namespace arm_compute
