/* A chunk: the next few values of a work-item, in registers.
 *
 * -DCHUNK            positions in a chunk: at most 16, or on a CPU a power of two up to 128
 * -DUNALIGNED        the input's elements may lie at any byte
 * -DREAL_VALUES      values are real_t: floats as a rule, and integers where that pays
 * -DLONG_VALUES      values are long, which leaves room beyond a 32-bit type's range
 * -DBINARY64_VALUES  values are the order64() of doubles; without any of these three they are number_t
 * -DWIDE_RESULTS     the real results of integers are stored as doubles
 * -DCORRECTED        the table holds a LineCorrection for each position and channel; values must then be doubles
 * -DWEIGHTED         its weights count
 * -DHAVE_KEPT        each line has a range of orders in kept_ranges, which clipping writes and other kernels keep to
 */
#ifndef CLSTAT_AXIS_CHUNK_H
#define CLSTAT_AXIS_CHUNK_H

#include "axis/correction.h"
#include "axis/reduce.h"

#if defined(HAVE_KEPT) && !defined(CLIPPING)
#define READS_KEPT
#endif

#ifdef REAL_VALUES
typedef real_t value_t;
#elif defined(LONG_VALUES) || defined(BINARY64_VALUES)
typedef long value_t;
#else
typedef number_t value_t;
#endif

// Distances between values, and weights.
#ifdef BINARY64_VALUES
typedef binary64_t measure_t;
#else
typedef real_t measure_t;
#endif

// Means, deviations, quantiles and bounds, until they are stored.
#if defined(WIDE_RESULTS) || defined(BINARY64_VALUES)
#define BINARY64_RESULTS
typedef binary64_t result_t;
#define NO_RESULT BINARY64_NAN
#else
typedef real_t result_t;
#define NO_RESULT NAN
#endif

// The sums of such values are exact, and a double can show that.
#if defined(WIDE_RESULTS) && !defined(BINARY64_VALUES)
#define WIDE_INTEGERS
#endif

/* Values from lower to upper. */
typedef struct
{
    value_t lower;
    value_t upper;
} Bounds;

INLINE bool is_within(value_t value, Bounds bounds)
{
    return value >= bounds.lower && value <= bounds.upper;
}

/* Where one line's data is. */
typedef struct
{
    global const uchar *input;
    global const uchar *mask;
    global const LineCorrection *corrections;
    long lowest_kept;
    long highest_kept;
} Line;

#define LINE_OF(item) line_of(input, mask, table, kept_ranges, &job, item)

INLINE Line line_of(global const uchar *input, global const uchar *mask, global const uchar *table,
                    global const long *kept_ranges, const LineJob *job, const Item *item)
{
    Line line = {input + start_of_line(job, &job->input, item), mask, (global const LineCorrection *)table, 0, 0};
#ifdef READS_KEPT
    line.lowest_kept = kept_ranges[2 * (ulong)item->line];
    line.highest_kept = kept_ranges[2 * (ulong)item->line + 1];
#endif
#ifdef HAVE_MASK
    line.mask += start_of_line(job, &job->mask, item);
#endif
#ifdef CORRECTED
    line.corrections += item->line % job->channels;
#endif
    return line;
}

INLINE element_t load_element(global const uchar *address)
{
#ifdef UNALIGNED
    return read_element(address);
#else
    return *(global const element_t *)address;
#endif
}

INLINE element_t element_at(const Line *line, const LineJob *job, uint position)
{
    return load_element(line->input + position_offset(job, &job->input, position));
}

INLINE value_t value_of(number_t x)
{
#ifdef IS_FLOAT
    return as_real(x);
#else
    return x;
#endif
}

#ifdef BINARY64_RESULTS
INLINE binary64_t binary64_of_value(value_t value)
{
#ifdef BINARY64_VALUES
    return binary64_of_order(value);
#elif defined(REAL_VALUES)
    return binary64_of_float(value);
#else
    return binary64_of_long(value);
#endif
}
#endif

typedef struct
{
    value_t values[CHUNK];
    measure_t weights[CHUNK];
    bool selected[CHUNK];
} Chunk;

// Mesa would ignore the pragma if it could count the turns.
#define FOR_ROLLED(i, end) NO_UNROLL for (uint i = 0; i + 2 < (end) + 2; ++i)

// Doubles made of integers are too much code to unroll.
#if defined(BINARY64_VALUES) && !defined(NATIVE_BINARY64)
#define EMULATES_DOUBLES
#endif

#if defined(EMULATES_DOUBLES) && CHUNK > 1
#define FOR_CHUNK(i) FOR_ROLLED(i, CHUNK)
#elif CHUNK <= 16 && defined(MESA_COMPILER)
#define FOR_CHUNK(i) FOR_UNROLLED(i, CHUNK)
#elif CHUNK <= 16
#define FOR_CHUNK(i) UNROLL for (uint i = 0; i < CHUNK; ++i)
#else
// For the compiler's vectoriser.
#define FOR_CHUNK(i) for (uint i = 0; i < CHUNK; ++i)
#endif

/* Position i, where runs start a number of runs apart. */
INLINE uint spaced_position(uint first, uint step, uint i)
{
    return first + i / RUN * RUN * step + i % RUN;
}

/* Position i of the chunk that starts at first. */
INLINE uint position_in_chunk(const LineJob *job, uint first, uint i)
{
    return spaced_position(first, lanes_of(job), i);
}

INLINE bool has_whole_chunk(uint first, const LineJob *job, const Item *item)
{
    return position_in_chunk(job, first, CHUNK - 1) < item->end;
}

#define FOR_EACH_CHUNK(first, job, item)                                                                               \
    NO_UNROLL for (uint first = (item)->first; first < (item)->end; first += CHUNK * lanes_of(job))

INLINE LineCorrection correction_at(const Line *line, const LineJob *job, uint position)
{
    return line->corrections[(ulong)min(position, max(job->length, 1u) - 1) * job->channels];
}

#ifdef WEIGHTED
INLINE measure_t weight_at(const Line *line, const LineJob *job, uint position)
{
#ifdef BINARY64_VALUES
    return correction_at(line, job, position).weight;
#else
    return as_real(correction_at(line, job, position).weight);
#endif
}
#endif

/* An F64 that overflows in being corrected lies within no bounds, so it counts as rejected. */
INLINE value_t value_at(number_t x, const Line *line, const LineJob *job, uint position)
{
#ifdef BINARY64_VALUES
    return order64(corrected(x, correction_at(line, job, position)));
#elif defined(CORRECTED)
    return as_real(corrected(x, correction_at(line, job, position)));
#else
    return value_of(x);
#endif
}

/* Whether a value passes the selection, but for the mask. */
INLINE bool passes_filter(number_t x, const Line *line, const LineJob *job)
{
    bool selected = is_usable(x, &job->filter);
#ifdef HAVE_RANGE
    selected = selected && order_of(x) >= (order_t)job->filter.lower && order_of(x) <= (order_t)job->filter.upper;
#endif
#ifdef READS_KEPT
    selected = selected && order_of(x) >= line->lowest_kept && order_of(x) <= line->highest_kept;
#endif
    return selected;
}

/* Fills place i of a chunk. A candidate is a value that exists and that the mask selects. */
INLINE void put_value(Chunk *chunk, uint i, element_t element, bool is_candidate, const Line *line, const LineJob *job,
                      uint position)
{
    const number_t x = number_of(element);
#ifdef WEIGHTED
    chunk->weights[i] = weight_at(line, job, position);
#endif
    chunk->values[i] = value_at(x, line, job, position);
    // NVIDIA's compiler would branch around the filter at &&, and keep the result in a register and not a predicate.
    chunk->selected[i] = is_candidate & passes_filter(x, line, job);
}

/* The address of spaced_position(), given that for i - 1. */
INLINE global const uchar *next_address(global const uchar *previous, global const uchar *line, const LineJob *job,
                                        const FullView *view, uint first, uint step, const uint i)
{
#if !defined(SEVERAL_AXES) && CHUNK <= 16
    // An addition costs half of a 64-bit product.
    if (i != 0)
    {
        return previous + position_offset(job, view, i % RUN != 0 ? 1 : (step - 1) * RUN + 1);
    }
#endif
    return line + position_offset(job, view, spaced_position(first, step, i));
}

INLINE void fetch_spaced(element_t *elements, uchar *mask, const bool is_flat, const uint count, const Line *line,
                         const LineJob *job, uint first, uint step, uint end, const int in_bounds)
{
    global const uchar *element = line->input;
    global const uchar *mask_byte = line->mask;
    FOR_CHUNK(i)
    {
        const uint position = spaced_position(first, step, i);
        const bool exists = i < count && ((int)i < in_bounds || position < end);
        element = is_flat ? line->input + flat_offset(job, &job->input, position)
                          : next_address(element, line->input, job, &job->input, first, step, i);
        elements[i] = exists ? load_element(element) : 0;
#ifdef HAVE_MASK
        mask_byte = is_flat ? line->mask + flat_offset(job, &job->mask, position)
                            : next_address(mask_byte, line->mask, job, &job->mask, first, step, i);
        mask[i] = exists ? *mask_byte : 0;
#endif
    }
}

/* As load_chunk(), with positions that are any step apart, of which only the first few count. */
INLINE void load_spaced(Chunk *chunk, const uint count, const Line *line, const LineJob *job, uint first, uint step,
                        uint end, const int in_bounds)
{
    // All loads are under way before any is used.
    element_t elements[CHUNK];
    uchar mask[CHUNK];
#if defined(SEVERAL_AXES) && !defined(MOBILE_GPU)
    // The positions in a channel of a dense batch take one division. This branch spares one for each of them.
    if (job->positions.rank <= 2)
    {
        fetch_spaced(elements, mask, true, count, line, job, first, step, end, in_bounds);
    }
    else
#endif
    {
        fetch_spaced(elements, mask, false, count, line, job, first, step, end, in_bounds);
    }

    FOR_CHUNK(i)
    {
        const uint position = spaced_position(first, step, i);
        bool is_candidate = i < count && ((int)i < in_bounds || position < end);
#ifdef HAVE_MASK
        is_candidate = is_candidate && mask_selects(mask[i], &job->filter);
#endif
        put_value(chunk, i, elements[i], is_candidate, line, job, position);
    }
}

/* Positions from end on are not read, and not selected. The caller knows that the first in_bounds lie before it. */
INLINE void load_chunk(Chunk *chunk, const Line *line, const LineJob *job, uint first, uint end, const int in_bounds)
{
    load_spaced(chunk, CHUNK, line, job, first, lanes_of(job), end, in_bounds);
}

#endif
