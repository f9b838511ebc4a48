#pragma once

#include "arm_compute/runtime/CL/CLPixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** For each pixel of two U8 images, the number of bits that differ. Its sum is OpenCV's NORM_HAMMING. */
class CLHammingDistance : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    /** A null @p second stands for zeros. With @p in_pairs it counts pairs of bits, as NORM_HAMMING2 does. The output
     * is U8. */
    void configure(const ICLTensor *first, const ICLTensor *second, ICLTensor *output, bool in_pairs = false);
    static Status validate(const ITensorInfo *first, const ITensorInfo *second, const ITensorInfo *output);
};
} // namespace clstat_v1
} // namespace arm_compute
