#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/PatchSearchInfo.h"
#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;

/** For each patch of a frame, the most similar patches in the frames around it, by exhaustive search.
 *
 * A video is U8, S8, U16, S16, U32, S32, F16, F32 or F64, with 1 to 4 channels and any strides. A patch is named by its
 * top-left pixel and lies wholly inside its frame. There are `(width - patch_width) / step + 1` columns of queries, and
 * rows likewise. A query has `past_frames + 1 + future_frames` neighbours, in frame order, or `best` of them, nearest
 * first. In its own frame, and among the best, the query itself comes first, at distance 0.
 *
 * Each output has the shape (neighbours, columns, rows), and is initialised by configure() if it is empty:
 *
 * - positions: S32 with 3 channels: frame, y, x. A missing match is -1 in each.
 * - distances: U32 for 8-bit and U64 for 16-bit video, both exact; F64 for F64; else F32. A missing match has the
 * type's greatest value, or infinity. NaN ranks last.
 * - indices: U32, `(frame * height + y) * width + x`, as VNLnet has them. In a ring, the frame is its place in the
 *   ring's tensor. A missing match is 2^32 - 1.
 *
 * Tensors must outlive the function. They may be allocated after configure(), and import other buffers between runs.
 */
class CLPatchSearch : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLPatchSearch(CLRuntimeContext *context = nullptr);
    CLPatchSearch(CLPatchSearch &&) noexcept;
    CLPatchSearch &operator=(CLPatchSearch &&) noexcept;
    ~CLPatchSearch() override;

    /** @p distances may be null. A ring must have room for all the frames of one search. */
    void configure(const CLVideo &video, ICLTensor *positions, ICLTensor *distances,
                   const PatchSearchInfo &info = PatchSearchInfo());

    /** With @p flow, which moves the centres of the windows. It may be null, and so may all outputs but one.
     *
     * The flow is S32 or F32 with 2 channels, x and y. Floats are rounded to the nearest, and NaN is 0. Its shape is
     * (frames) or (1, 1, frames) for one displacement in each of the `past_frames + 1 + future_frames` frames, or
     * (columns, rows, frames) for one for each query. Then no sums are shared, and the cost grows with the patch.
     */
    void configure(const CLVideo &video, const ICLTensor *flow, ICLTensor *positions, ICLTensor *distances,
                   ICLTensor *indices, const PatchSearchInfo &info = PatchSearchInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const CLVideo &video, const ICLTensor *flow,
                   ICLTensor *positions, ICLTensor *distances, ICLTensor *indices,
                   const PatchSearchInfo &info = PatchSearchInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *video, const ITensorInfo *positions, const ITensorInfo *distances,
                           const PatchSearchInfo &info = PatchSearchInfo());
    static Status validate(const ITensorInfo *video, const ITensorInfo *flow, const ITensorInfo *positions,
                           const ITensorInfo *distances, const ITensorInfo *indices,
                           const PatchSearchInfo &info = PatchSearchInfo());

    /** Chooses the frame of the queries for later runs; 0 at first. */
    void set_frame(size_t frame);

    /** Enqueues a search and returns at once. A ring's future frames are those pushed so far. */
    void run() override;

    /** The device memory that the function holds for itself. It does not depend on the window. */
    size_t scratch_bytes() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
