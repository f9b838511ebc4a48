/* The planes of a search by correlation, which finds the best match in each frame of grey bytes.
 *
 * A squared distance is |own|^2 + |other|^2 - 2 own . other. The first two terms, the patches' energies, are staged
 * once. The third slides down a frame at one instruction a pixel, if each pixel lies beside the one that it replaces.
 *
 * -DPATCH  the width of a patch
 * -DTAGS   candidates that are compared together. Sums are staged in multiples of it, which leaves room for their
 * numbers.
 *
 * Bytes are centred on 0. Each slot is staged from the corner of its first query's window, with zeros beyond the frame.
 */
#ifndef CLSTAT_VIDEO_CORRELATION_H
#define CLSTAT_VIDEO_CORRELATION_H

#include "common/packed_bytes.h"
#include "video/job.h"

/* Each query's pixel as two 16-bit factors: for the row that enters a patch, and for the one that leaves it. */
#define FACTORS 0
/* The same with nothing leaving, for a tile's first rows. */
#define FIRST_FACTORS 1
/* Four bytes: a pixel, the one PATCH rows above it, and the same for their right neighbours. */
#define PAIRS(slot) (2 + 2 * (slot))
/* Of the patch whose corner is there. */
#define ENERGIES(slot) (3 + 2 * (slot))

#define OUTSIDE UINT_MAX

INLINE ulong index_in_plane(const CorrelationPlanes *planes, uint plane, uint x, uint y)
{
    return ((ulong)plane * planes->height + y) * planes->pitch + x;
}

#endif
