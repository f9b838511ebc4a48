/* A pixel's values down a stack of exposures, calibrated as they are loaded. One that takes no part is NaN.
 *
 * The options are those of window/values.h, and:
 *
 * -DLANES                        1, or so many neighbouring pixels at once if all rows are dense
 * -DBIAS, -DDARK, -DFLAT         the calibration frames that there are
 * -DWEIGHTS or -DVARIANCES       each value has one
 * -DDESKTOP                      a desktop GPU
 * -DHAVE_MASK, -DHAVE_IGNORED, -DHAVE_RANGE
 */
#ifndef CLSTAT_COMBINE_COLUMN_H
#define CLSTAT_COMBINE_COLUMN_H

#include "shared/combine.h"
#include "window/values.h"

#if LANES == 1
typedef real_t reals_t;
typedef bool flags_t;
#define ANY(flags) (flags)
#define LANE(values, i) (values)
#else
#define VECTOR_OF(type, alignment) __attribute__((ext_vector_type(LANES), aligned(alignment))) type
typedef __attribute__((ext_vector_type(LANES))) real_t reals_t;
typedef __attribute__((ext_vector_type(LANES))) real_bits_t flags_t;
#define ANY(flags) any(flags)
#define LANE(values, i) ((const real_t *)&(values))[i]
#ifdef IS_SIGNED
typedef signed_element_t stored_t;
#else
typedef element_t stored_t;
#endif
typedef VECTOR_OF(real_t, 1) stored_reals_t;
typedef VECTOR_OF(uchar, 1) stored_bytes_t;
typedef VECTOR_OF(stored_t, 1) stored_elements_t;
typedef VECTOR_OF(stored_t, LANES *ELEMENT_BYTES) whole_elements_t;
#endif

/* A desktop GPU needs several loads in flight from each work-item. */
#ifdef DESKTOP
#define SIDE_BY_SIDE _Pragma("unroll 5")
#define FOR_LANES(i) UNROLL for (int i = 0; i < LANES; ++i)
#else
#define FOR_LANES(i) NO_UNROLL for (int i = 0; i < LANES; ++i)
#define SIDE_BY_SIDE NO_UNROLL
#endif

#define ALL(value) ((reals_t)(value))
#define ONE_IF(flags) ((flags) ? ALL(1) : ALL(0))

typedef struct
{
    global const uchar *frames;
    global const uchar *mask;
    global const uchar *weights;
    global const uchar *bias;
    global const uchar *dark;
    global const uchar *flat;
    global const real_t *table;
} Sources;

typedef struct
{
    reals_t bias;
    reals_t dark;
    reals_t inverse_flat; // NaN if any calibration is unusable
    uint x;
    uint y;
    uint is_whole; // all loads are aligned
} Column;

INLINE reals_t load_reals(global const uchar *address, bool is_whole)
{
#if LANES != 1 && defined(DESKTOP)
    return is_whole ? *(global const reals_t *)address : *(global const stored_reals_t *)address;
#elif LANES != 1
    return *(global const stored_reals_t *)address;
#elif defined(WIDE)
    return is_whole ? *(global const real_t *)address : as_real(vload8(0, address));
#else
    return is_whole ? *(global const real_t *)address : as_real(vload4(0, address));
#endif
}

INLINE reals_t load_elements(global const uchar *address, bool is_whole)
{
#if LANES == 1
    return input_at(address, 0, 0, is_whole);
#elif defined(IS_FLOAT)
    return load_reals(address, is_whole);
#elif defined(DESKTOP)
    return is_whole ? __builtin_convertvector(*(global const whole_elements_t *)address, reals_t)
                    : __builtin_convertvector(*(global const stored_elements_t *)address, reals_t);
#else
    return __builtin_convertvector(*(global const stored_elements_t *)address, reals_t);
#endif
}

INLINE flags_t load_flags(global const uchar *address)
{
#if LANES == 1
    return *address != 0;
#else
    return __builtin_convertvector(*(global const stored_bytes_t *)address, flags_t) != 0;
#endif
}

INLINE void store_flags(global uchar *address, flags_t flags)
{
#if LANES == 1
    *address = flags;
#else
    *(global stored_bytes_t *)address = __builtin_convertvector(flags & 1, stored_bytes_t);
#endif
}

INLINE ulong place_of(const ImagePlace *place, uint x, uint y)
{
    return place->offset + x * place->stride_x + y * place->stride_y;
}

INLINE void find_column(Column *column, const CombineJob *job, const Sources *sources, uint x, uint y)
{
    column->x = x;
    column->y = y;
    column->is_whole = job->is_aligned;
    column->bias = 0;
    column->dark = 0;
    column->inverse_flat = 1;
#ifdef BIAS
    column->bias = load_reals(sources->bias + place_of(&job->bias, x, y), job->is_aligned);
#endif
#ifdef DARK
    column->dark = load_reals(sources->dark + place_of(&job->dark, x, y), job->is_aligned);
#endif
#ifdef FLAT
    const reals_t flat = load_reals(sources->flat + place_of(&job->flat, x, y), job->is_aligned);
    column->inverse_flat = sources->table[FLAT_LEVEL] / flat;
#endif
#if defined(BIAS) || defined(DARK) || defined(FLAT)
    const flags_t is_usable =
        (column->inverse_flat > 0) & (fabs(column->bias) + fabs(column->dark) + column->inverse_flat < ALL(INFINITY));
    column->inverse_flat = is_usable ? column->inverse_flat : ALL(NAN);
#endif
}

typedef struct __attribute__((aligned(32)))
{
    real_t numbers[FRAME_RECORD];
} FrameRecord;

/* The alignment lets a GPU take all its numbers in two loads. */
#define NUMBER_OF(sources, frame, number)                                                                              \
    (((global const FrameRecord *)((sources)->table + FRAME_RECORDS))[frame].numbers[number])

INLINE reals_t weight_at(const CombineJob *job, const Sources *sources, const Column *column, uint frame)
{
#if defined(WEIGHTS) || defined(VARIANCES)
    const reals_t given =
        load_reals(sources->weights + offset_in(&job->weights, column->x, column->y, frame), column->is_whole);
#endif
#if defined(VARIANCES)
    const reals_t gain = column->inverse_flat * NUMBER_OF(sources, frame, FRAME_GAIN);
    return 1 / (given * gain * gain);
#elif defined(WEIGHTS)
    return given * NUMBER_OF(sources, frame, FRAME_WEIGHT);
#else
    return NUMBER_OF(sources, frame, FRAME_WEIGHT);
#endif
}

INLINE reals_t value_at(const CombineJob *job, const Sources *sources, const Column *column, uint frame)
{
    const reals_t raw =
        load_elements(sources->frames + offset_in(&job->frames, column->x, column->y, frame), column->is_whole);
    reals_t value = raw - column->bias;
#ifdef DARK
    value -= column->dark * NUMBER_OF(sources, frame, FRAME_DARK_SCALE);
#endif
    value =
        value * column->inverse_flat * NUMBER_OF(sources, frame, FRAME_GAIN) + NUMBER_OF(sources, frame, FRAME_SHIFT);
#ifdef IS_FLOAT
    value = fabs(value) < ALL(INFINITY) ? value : ALL(NAN);
#endif
#ifdef HAVE_RANGE
    value = (raw >= sources->table[LEAST_VALID]) & (raw <= sources->table[GREATEST_VALID]) ? value : ALL(NAN);
#endif
#ifdef HAVE_IGNORED
    value = raw != sources->table[IGNORED_VALUE] ? value : ALL(NAN);
#endif
#ifdef HAVE_MASK
    const flags_t is_set = load_flags(sources->mask + offset_in(&job->mask, column->x, column->y, frame));
    value = (job->invert_mask != 0 ? !is_set : is_set) ? value : ALL(NAN);
#endif
#if defined(WEIGHTS) || defined(VARIANCES)
    const reals_t weight = weight_at(job, sources, column, frame);
    value = (weight > 0) & (weight < ALL(INFINITY)) ? value : ALL(NAN);
#endif
    return value;
}

/* One of a few frames that are spread evenly through the stack. They are PROBED_FRAMES, or else all frames. */
INLINE uint probed_frame(const CombineJob *job, uint probe, uint probes)
{
    // A constant divisor is much quicker.
    return probes == PROBED_FRAMES ? (2 * probe + 1) * job->count / (2 * PROBED_FRAMES) : probe;
}

/* The step to one of the four pixels that a pixel's contrast is judged against. */
INLINE int2 step_to_other(uint other)
{
    const int step = other % 2 == 0 ? -CONTRAST_DISTANCE : CONTRAST_DISTANCE;
    return other < 2 ? (int2)(step, 0) : (int2)(0, step);
}

#endif
