#pragma once

#include "arm_compute/core/IAccessWindow.h"
#include "arm_compute/core/Iterator.h"
#include "arm_compute/core/Steps.h"
#include "arm_compute/core/Types.h"
#include "arm_compute/core/Window.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The window that covers a shape, with each dimension rounded up to whole steps.
 *
 * With @p skip_border, @p border is left out in x and y. Throws if an end does not fit an int.
 */
Window calculate_max_window(const TensorShape &shape, const Steps &steps = Steps(), bool skip_border = false,
                            BorderSize border = BorderSize());
Window calculate_max_window(const ITensorInfo &info, const Steps &steps = Steps(), bool skip_border = false,
                            BorderSize border = BorderSize());
Window calculate_max_window(const ValidRegion &region, const Steps &steps = Steps(), bool skip_border = false,
                            BorderSize border = BorderSize());

/** The position of the element with this index, where dimension 0 counts fastest. Throws if there is none. */
Coordinates index2coords(const TensorShape &shape, size_t index);
/** The reverse. */
size_t coords2index(const TensorShape &shape, const Coordinates &position);

/** Gives @p info this shape and type, unless it has a shape already. Returns whether it did. */
bool auto_init_if_empty(ITensorInfo &info, const TensorShape &shape, size_t num_channels, DataType data_type,
                        const QuantizationInfo &quantization_info = QuantizationInfo());
} // namespace clstat_v1
} // namespace arm_compute
