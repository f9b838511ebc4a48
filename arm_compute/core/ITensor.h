#pragma once

#include "arm_compute/core/ITensorInfo.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Metadata, and memory that the host may be able to reach. */
class ITensor
{
public:
    virtual ~ITensor() = default;

    virtual ITensorInfo *info() const = 0;
    virtual ITensorInfo *info() = 0;
    /** The start of the buffer (not the first element), or null while the host cannot reach it. */
    virtual uint8_t *buffer() const = 0;

    /** The address of an element. Throws while buffer() is null. */
    uint8_t *ptr_to_element(const Coordinates &position) const;
    /** Copies the elements of a tensor of the same element size that is no larger in any dimension. Map both first. */
    void copy_from(const ITensor &source);
};

using IImage = ITensor;
} // namespace clstat_v1
} // namespace arm_compute
