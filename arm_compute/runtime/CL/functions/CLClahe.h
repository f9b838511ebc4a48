#pragma once

#include "arm_compute/core/StatisticsInfo.h"
#include "arm_compute/runtime/CL/CLPixelFunction.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Options of CLClahe, with the meanings and the defaults of OpenCV's. */
struct ClaheInfo
{
    /** No level counts for more than this many times the mean count of its tile. 0 means no limit. */
    double clip_limit{40};
    /** At most 256 each way. Unless it divides both sides, the image is extended by its mirror image. */
    TileGrid grid{8, 8};
};

/** Equalises a U8 image by tiles with a clip limit, and blends between the tiles' middles. */
class CLClahe : public CLPixelFunction
{
public:
    using CLPixelFunction::CLPixelFunction;

    /** @p output is another image like the input. If it has no info, it gets one. */
    void configure(const ICLTensor *input, ICLTensor *output, const ClaheInfo &info = {});
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *output,
                   const ClaheInfo &info = {});
    static Status validate(const ITensorInfo *input, const ITensorInfo *output, const ClaheInfo &info = {});
};
} // namespace clstat_v1
} // namespace arm_compute
