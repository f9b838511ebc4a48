#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How the statistics kernels spread an image over work-items. No value here changes a bit of any result.
 *
 * All numbers are wishes: each is cut down to what the device, the kernel and the accumulators allow.
 */
struct StatisticsTuning
{
    /** True: neighbouring work-items fetch neighbouring blocks into registers, in aligned 16-byte vectors.
     *  False: a work-group is one work-item, which runs along the rows in loops that a CPU's compiler vectorises.
     */
    bool gpu_shape;
    unsigned group_size;      /**< Work-items in a group. */
    unsigned block_bytes;     /**< Bytes that a work-item takes in one step, all inputs together, or about a vector. */
    unsigned groups_per_unit; /**< For an image large enough. Best a multiple of those that a unit holds at once. */
    unsigned min_blocks_per_item; /**< Steps worth a work-item's start and end, once every unit is busy. */
    unsigned max_blocks_per_item; /**< Some drivers end a work-item's loops after 65535 iterations in all. */
    unsigned local_bytes;         /**< Local memory to spend on copies of a group's totals. */
    uint64_t launch_pixels;       /**< Pixels in one launch, so that no driver's watchdog stops it. */

    /** For floats of several channels whose sums in doubles leave room for few work-items. 0 changes nothing. */
    struct ManyRegisters
    {
        unsigned group_size;      /**< At most. More, smaller groups fill the registers more evenly. */
        unsigned block_percent;   /**< Of the usual block, where a longer one pays. */
        unsigned half_registers;  /**< For NVIDIA's compiler, with four channels of F16. */
        unsigned float_registers; /**< The same for four of F32, with extrema. */
    } many_registers{};
};

/** The row of the tuning table for @p device, with any values that were tuned for it. */
StatisticsTuning default_statistics_tuning(const CLDeviceDescription &device);
} // namespace clstat_v1
} // namespace arm_compute
