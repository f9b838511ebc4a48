/* Chooses the exponent of a VideoScale, and stages F32 or F64 frames with it. The options are patch_stage.cl's.
 *
 * The range of the values would not do: an offset or one no-data value would decide it. So short runs of pixels enter
 * the sizes of their differences in a histogram. For ordinary F32, which stage_frames has staged, these kernels return
 * at once.
 */
#include "video/staged.h"
#include "video/value.h"

#define BIN_OF_ONE (SCALE_BINS / 2)
// Differences within this many bins of 1 leave room for smaller ones beside them, and for sums of their squares.
#define REACH 6
// A float keeps nothing of a value that is this many powers of two below another.
#define UNLIKE 24

INLINE bool needs_histograms(global const VideoScale *scale)
{
    return ELEMENT_BITS == 64 || scale->is_unusual != 0;
}

/* The power of two at or below |x|, of the x with this magnitude. */
INLINE int place_of(number_t magnitude)
{
    return exponent_of(magnitude) + (int)(8 * sizeof(number_t) - 1 - clz(significand_of(magnitude))) - FRACTION_BITS;
}

INLINE bool is_ordinary(int bin)
{
    return bin >= BIN_OF_ONE - REACH && bin < BIN_OF_ONE + REACH;
}

/* The least bin, the greatest, and an ordinary one or 0, each of like values and of unlike ones. */
typedef struct
{
    int2 least;
    int2 most;
    int2 ordinary;
} BinRange;

/* A step to a far larger value may be one to no data, so it says only that the smaller value is there. */
INLINE void include_pair(BinRange *bins, number_t a, number_t b)
{
    const number_t large = max(magnitude_of(a), magnitude_of(b));
    const number_t small = min(magnitude_of(a), magnitude_of(b));
    if (!is_finite(large) || order_of(a) == order_of(b))
    {
        return;
    }
    const bool is_step = small == 0 || place_of(large) - place_of(small) > UNLIKE;
    int place = place_of(is_step && small != 0 ? small : large);
    if (!is_step && !is_negative(a ^ b))
    {
        const int bits_apart = (int)(8 * sizeof(number_t) - 1 - clz(large - small));
        place = min(place, exponent_of(large) - FRACTION_BITS + bits_apart);
    }
    const int bin = (place + BIN_OF_ONE * SCALE_BIN_WIDTH) / SCALE_BIN_WIDTH;
    bins->least = min(bins->least, is_step ? (int2)(SCALE_BINS, bin) : (int2)(bin, SCALE_BINS));
    bins->most = max(bins->most, is_step ? (int2)(0, bin) : (int2)(bin, 0));
    const int ordinary = is_ordinary(bin) ? bin : 0;
    bins->ordinary = max(bins->ordinary, is_step ? (int2)(0, ordinary) : (int2)(ordinary, 0));
}

/* A work-item compares a run of a column with the pixels above, to the left, and in the frame before. */
kernel void count_difference_sizes(PatchJob job, Video video, global const uchar *restrict frames,
                                   global VideoScale *scale, int run)
{
    const int x = get_global_id(0);
    const int first = get_global_id(1) * run;
    const int frame = job.first_frame + get_global_id(2);
    if (x >= job.width || !needs_histograms(scale))
    {
        return;
    }
    const bool is_whole = is_aligned(frames, &video.layout, ELEMENT_BYTES);
    BinRange bins = {(int2)SCALE_BINS, (int2)0, (int2)0};
    NO_UNROLL for (int i = 0; i < min(run, job.height - first) * CHANNELS; ++i)
    {
        const int y = first + i / CHANNELS;
        global const uchar *channel = frames + i % CHANNELS * ELEMENT_BYTES;
        const element_t own = load_element(channel + pixel_in(&video, x, y, frame), is_whole);
        NO_UNROLL for (int axis = 0; axis < 3; ++axis)
        {
            const ulong other = pixel_in(&video, max(x - (axis == 0), 0), max(y - (axis == 1), 0),
                                         max(frame - (axis == 2), job.first_frame));
            include_pair(&bins, own, load_element(channel + other, is_whole));
        }
    }
    const int kind = bins.most.x != 0 ? 0 : 1;
    const int least = kind == 0 ? bins.least.x : bins.least.y;
    const int most = kind == 0 ? bins.most.x : bins.most.y;
    const int ordinary = kind == 0 ? bins.ordinary.x : bins.ordinary.y;
    if (most != 0)
    {
        atomic_inc(&scale->histograms[kind][least]);
        atomic_inc(&scale->histograms[kind][most]);
    }
    // One tiny difference and one huge one would hide all the others.
    if (ordinary != 0 && !is_ordinary(least) && !is_ordinary(most))
    {
        atomic_inc(&scale->histograms[kind][ordinary]);
    }
}

INLINE ulong count_in(global const uint *counts, int first, int end)
{
    ulong total = 0;
    NO_UNROLL for (int bin = first; bin < end; ++bin)
    {
        total += counts[bin];
    }
    return total;
}

/* If not all differences fit one scale, the ordinary ones come first, and else the largest; unless they are rare. */
INLINE int exponent_for(global const uint *counts)
{
    const ulong few = count_in(counts, 0, SCALE_BINS) / 16;
    const int2 ordinary = (int2)(BIN_OF_ONE - REACH, BIN_OF_ONE + REACH);
    int low = ordinary.x;
    int high = ordinary.y - 1;
    if (count_in(counts, ordinary.x, ordinary.y) > few)
    {
        for (; counts[low] == 0; ++low)
        {
        }
        for (; counts[high] == 0; --high)
        {
        }
    }
    else
    {
        high = SCALE_BINS;
        for (ulong above = 0; above <= few && high > 0; above += counts[high])
        {
            --high;
        }
        low = high;
    }
    // No difference is as small as the first bin's.
    if (low == 0)
    {
        return 0;
    }

    for (int bin = high + 1; bin < min(low + 2 * REACH, SCALE_BINS); ++bin)
    {
        high = counts[bin] != 0 ? bin : high;
    }
    for (int bin = low - 1; bin > max(high - 2 * REACH, 0); --bin)
    {
        low = counts[bin] != 0 ? bin : low;
    }
    const int centred = (2 * BIN_OF_ONE - low - high - 1) * SCALE_BIN_WIDTH / 2;
    // F32 is also scaled by multiplying with one float.
    const int most = ELEMENT_BITS == 32 ? 126 : INT_MAX;
    return low >= ordinary.x && high < ordinary.y ? 0 : clamp(centred, -most, most);
}

/* One work-item. Steps decide only where nothing else differs, as in a drawing on black. */
kernel void choose_scale(global VideoScale *scale)
{
    if (!needs_histograms(scale))
    {
        scale->exponent = 0;
        return;
    }
    scale->exponent = exponent_for(scale->histograms[count_in(scale->histograms[0], 0, SCALE_BINS) != 0 ? 0 : 1]);
    scale->is_unusual = 0;
    for (int bin = 0; bin < SCALE_BINS; ++bin)
    {
        scale->histograms[0][bin] = 0;
        scale->histograms[1][bin] = 0;
    }
}

/* A work-item takes a run of a column. */
kernel void stage_scaled(PatchJob job, Video video, global const uchar *restrict frames,
                         global staged_t *restrict staged, global const VideoScale *scale, int run)
{
    const int x = get_global_id(0);
    const int first = get_global_id(1) * run;
    const int slot = get_global_id(2);
    const int exponent = scale->exponent;
    const bool is_staged = ELEMENT_BITS == 32 && exponent == 0;
    if (x >= job.width || is_staged)
    {
        return;
    }
    const bool is_whole = is_aligned(frames, &video.layout, ELEMENT_BYTES);
    NO_UNROLL for (int i = 0; i < min(run, job.height - first) * CHANNELS; ++i)
    {
        const int y = first + i / CHANNELS;
        const int channel = i % CHANNELS;
        const element_t element =
            load_element(frames + pixel_in(&video, x, y, job.first_frame + slot) + channel * ELEMENT_BYTES, is_whole);
        global staged_t *const target = staged + staged_index(&job, slot, x, y) + channel * PARTS * plane_pitch(&job);
#if ELEMENT_BITS == 64
        const float3 parts = parts_of(element, exponent);
        target[0] = parts.x;
        target[plane_pitch(&job)] = parts.y;
        target[2 * plane_pitch(&job)] = parts.z;
#else
        const float scaled = significand_of(element) * 0x1p-23f * leading_unit(element, exponent);
        *target = is_finite(element) ? scaled : as_float(element);
#endif
    }
}
