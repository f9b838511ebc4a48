#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/LineMoments.h"
#include "arm_compute/core/PieceSearch.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;
class ICLTensor;

/** Measures the pieces of data that is larger than the device, or that lies on several, on the device.
 *
 * A piece is any tensor that CLStatistics takes, with its mask, which may be null. Pieces may differ in shape, strides
 * and type. Each call waits for the device, so the piece's memory can be filled again as soon as it returns.
 */
class CLPieceMeasure
{
public:
    /** @p context must outlive this; null means CLScheduler::get(). */
    explicit CLPieceMeasure(CLRuntimeContext *context = nullptr);
    CLPieceMeasure(CLPieceMeasure &&) noexcept;
    CLPieceMeasure &operator=(CLPieceMeasure &&) noexcept;
    ~CLPieceMeasure();

    /** For a PieceSearch. */
    PieceAnswer answer(const ICLTensor *piece, const PieceQuestion &question);
    PieceAnswer answer(const ICLTensor *piece, const ICLTensor *mask, const PieceQuestion &question);

    /** Writes 1 for each value that clipping rejected, and 0 for all others.
     *
     * @param kept     From ClipSearch::kept().
     * @param rejected U8 with the shape and the channels of @p piece, and with memory.
     */
    void mark_rejected(const ICLTensor *piece, const ICLTensor *mask, const PieceQuestion &kept, ICLTensor *rejected);

    /** The part of each line along @p axes that lies in @p piece. F64 needs fp64 on the device. */
    LineMoments line_moments(const ICLTensor *piece, const ICLTensor *mask, const ReductionAxes &axes,
                             const LineMomentsInfo &info = LineMomentsInfo());

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
