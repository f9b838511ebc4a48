#pragma once

#include "arm_compute/core/Error.h"

#include <cstddef>
#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Counts of the integers from `offset` to `offset + range - 1`. Value v is in bin `(v - offset) * num_bins / range`.
 */
class IDistribution1D
{
public:
    IDistribution1D(size_t num_bins, int32_t offset, uint32_t range)
        : _num_bins(num_bins), _offset(offset), _range(range)
    {
        ARM_COMPUTE_ERROR_ON_MSG(num_bins == 0, "a distribution has 0 bins; it needs at least one");
    }
    virtual ~IDistribution1D() = default;

    /** The first bin, or null while the host cannot reach it. */
    virtual uint32_t *buffer() const = 0;

    size_t num_bins() const
    {
        return _num_bins;
    }
    int32_t offset() const
    {
        return _offset;
    }
    uint32_t range() const
    {
        return _range;
    }
    /** The values in a bin, rounded down. */
    uint32_t window() const
    {
        return static_cast<uint32_t>(_range / _num_bins);
    }
    /** In bytes. */
    size_t size() const
    {
        return _num_bins * sizeof(uint32_t);
    }
    size_t dimensions() const
    {
        return 1;
    }

    void set_range(uint32_t range)
    {
        _range = range;
    }

private:
    size_t _num_bins;
    int32_t _offset;
    uint32_t _range;
};
} // namespace clstat_v1
} // namespace arm_compute
