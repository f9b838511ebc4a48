#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/Error.h"
#include "arm_compute/core/ITensorInfo.h"

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Lines that are stretches of a tensor's one row, each the pixels of a labelled region. */
struct LineSegments
{
    size_t regions; /**< In all, and so in each output. */
    size_t count;   /**< Those that are taken now. */
    size_t length;  /**< None of them is longer. */
};

/** The lines of a tensor along some axes. */
struct LineProblem
{
    static constexpr size_t max_dimensions = 4;

    /** The arguments must have passed validate_lines(). With @p cuts, the axis is 0. */
    LineProblem(const ITensorInfo &input, const ReductionAxes &axes, const ReductionScope &scope,
                const std::optional<LineSegments> &cuts = std::nullopt);

    bool is_float() const;

    /** The type of the kernels' real_t. */
    DataType real_type() const;

    /** The type of a call's means, deviations and the like: the real type, or F64 if one of these @p outputs, which may
     *  be null, asks that for integers.
     */
    DataType result_type(const std::vector<const ITensorInfo *> &outputs) const;

    /** The shape of an output with an element for each line, and @p copies of that in one more dimension. */
    TensorShape output_shape(size_t copies = 1) const;

    /** The shape of the input within the region. */
    TensorShape full_shape() const;

    DataType data_type; /**< A quantized type counts as the integers that store it. */
    size_t channels;
    ImageRegion region;
    std::array<size_t, max_dimensions> sizes{};
    std::array<bool, max_dimensions> is_reduced{};
    size_t num_axes{0};
    size_t lines; /**< Each channel's count apart. */
    size_t length{1};
    Selection selection;
    std::optional<LineSegments> segments;

private:
    size_t _rank;
    bool _keep_dims;
};

/** What one output of a function must be. */
struct OutputDemand
{
    const char *name;
    const ITensorInfo *info; /**< Null if the output is not wanted. */
    DataType type;
    TensorShape shape;
};

/** Whether an input, which may be quantized if @p may_be_quantized, and a mask have lines along @p axes. */
Status validate_lines(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                      const ReductionAxes &axes, const ReductionScope &scope, bool may_be_quantized = false);

/** Whether there is an output, and each is empty or as demanded, but for dimensions of size 1, and none of @p inputs.
 */
Status validate_outputs(const char *function_name, const std::vector<OutputDemand> &outputs, size_t channels,
                        const std::vector<const ITensorInfo *> &inputs);
} // namespace clstat_v1
} // namespace arm_compute
