/* The distances of a row of overlapping queries from four neighbouring candidates each, all in registers.
 *
 * A line is one channel of a row of staged words. A work-item reads each line of its patches once, from left to right
 * and four words at a time. The options are those of video/distance.h, with four LANES, and:
 *
 * -DCOLUMNS          queries; if there are several, they all start within 4 words and within the first one's patch
 * -DALIGNED_QUERIES  the first query starts at a multiple of four words, as its first candidate always does
 */
#ifndef CLSTAT_VIDEO_ROW_SUMS_H
#define CLSTAT_VIDEO_ROW_SUMS_H

#include "common/packed_bytes.h"
#include "video/window.h"

/* Packed bytes take |own|^2 + |other|^2 - 2 own . other, which is one dot product for each word of each pair: the
 * energy |other|^2 of a patch serves every query that meets it. */
#if defined(PACKED) && !defined(L1)
#define BY_PRODUCTS
#endif

// The bytes that lie in a patch, of a word that holds its last rows and some below them.
#define LAST_BYTES ((1u << 8 * (PATCH % ROWS_IN_WORD)) - 1)

// The patches of all the candidates start in the head of a line and end in its tail. A loop takes the words between.
#define STARTS ((COLUMNS - 1) * STEP + LANES)
#define HEAD ((STARTS + 3) / 4 * 4)
// Longer turns take more registers. With shorter ones, many lines would pass some drivers' limit on iterations.
#define TURN_WORDS (PLANES == 1 ? 8 : 12)
#define TURNS (PATCH > HEAD ? (PATCH - 1 - HEAD) / TURN_WORDS : 0)
#define HEAD_BEFORE_LOOP (TURNS != 0 ? HEAD : 0)
// Of a patch and of a line, without the loop's words.
#define SHORT_PATCH (PATCH - TURNS * TURN_WORDS)
#define SHORT_LINE (SHORT_PATCH + (COLUMNS - 1) * STEP)

typedef struct
{
    sum_t sums[COLUMNS]; // distances, or with BY_PRODUCTS the products
    uint energies[STARTS];
} RowSums;

/* The part of a line that is in registers, and the sums along it so far. */
typedef struct
{
    global const staged_t *own_line;
    global const staged_t *other_line;
    operand_t own[PARTS];   // the current word first
    operand_t other[PARTS]; // what the candidates hold in its place
    operand_t ahead;        // what follows in their line
    sum_t sum;
    uint energy;
    sum_t heads[COLUMNS]; // of float sums, the terms left of the last query
} Cursor;

/* Mesa takes any other load of four words apart. */
INLINE operand_t load_aligned(global const staged_t *first)
{
    return IN_LANES(JOIN(convert_, OPERAND))(*(global const IN_LANES(STAGED) *)first);
}

INLINE void advance(Cursor *cursor, int words)
{
    cursor->own_line = word_near(cursor->own_line, words);
    cursor->other_line = word_near(cursor->other_line, words);
}

/* Moves to word x from the one before it. Of the candidates' packed bytes, only the wanted ones are kept. */
INLINE void move_to(Cursor *cursor, const PatchJob *job, const int x, const uint wanted)
{
#if PARTS == 1
    if (x == 0)
    {
        cursor->other[0] = load_aligned(cursor->other_line);
    }
    else
    {
        cursor->ahead = x % 4 == 1 ? load_aligned(cursor->other_line + x + 3) : cursor->ahead.yzwx;
        cursor->other[0] = (operand_t)(cursor->other[0].yzw, cursor->ahead.x);
    }
#ifdef ALIGNED_QUERIES
    cursor->own[0] = x % 4 == 0 ? load_aligned(cursor->own_line + x) : cursor->own[0].yzwx;
#else
    cursor->own[0] = (operand_t)cursor->own_line[x];
#endif
#else
    // Registers have no room to read ahead in three parts.
    UNROLL for (int part = 0; part < PARTS; ++part)
    {
        global const staged_t *const own = word_near(cursor->own_line, part * plane_pitch(job));
        global const staged_t *const other = word_near(cursor->other_line, part * plane_pitch(job));
        cursor->other[part] = x == 0 ? load_aligned(other) : (operand_t)(cursor->other[part].yzw, other[x + 3]);
        cursor->own[part] = (operand_t)own[x];
    }
#endif
#ifdef PACKED
    cursor->other[0] &= x == 0 ? (uint4)wanted : (uint4)(UINT_MAX, UINT_MAX, UINT_MAX, wanted);
#endif
}

/* Adds the current word's terms to the cursor's sums. */
INLINE void add_word(Cursor *cursor, const uint wanted)
{
    const sum_t sum = cursor->sum;
    const operand_t other = cursor->other[0];
    const OPERAND own = cursor->own[0].x;
#ifdef BY_PRODUCTS
#define ADD_LANE(lane) add_byte_products(sum.lane, own, other.lane)
    cursor->sum = (sum_t)(ADD_LANE(x), ADD_LANE(y), ADD_LANE(z), ADD_LANE(w));
    cursor->energy = add_byte_products(cursor->energy, other.x, other.x);
#elif defined(PACKED)
#define ADD_LANE(lane) add_byte_distances(sum.lane, byte_differences(own &wanted, other.lane), 4)
    cursor->sum = (sum_t)(ADD_LANE(x), ADD_LANE(y), ADD_LANE(z), ADD_LANE(w));
#elif defined(SPLIT)
    const operand_t difference =
        (own - other) + (cursor->own[1].x - cursor->other[1]) + (cursor->own[2].x - cursor->other[2]);
    cursor->sum = add_distance(sum, difference, (operand_t)0);
#else
    cursor->sum = add_distance(sum, (operand_t)own, other);
#endif
}

/* Hands the sums of the words before x to the patches that start or end there. */
INLINE void cut_at(RowSums *row, Cursor *cursor, const int x)
{
    if (x < STARTS)
    {
        row->energies[x] -= cursor->energy;
    }
    if (x >= SHORT_PATCH)
    {
        row->energies[x - SHORT_PATCH] += cursor->energy;
    }
    UNROLL for (int q = 0; q < COLUMNS; ++q)
    {
        if (x == q * STEP + SHORT_PATCH)
        {
            row->sums[q] += cursor->sum;
        }
#ifdef EXACT_SUMS
        if (x == q * STEP)
        {
            row->sums[q] -= cursor->sum;
        }
#else
        // Floats are never subtracted, so that a NaN or a huge term spoils only the patches that hold it.
        if (x % STEP == 0 && x / STEP < COLUMNS && q < x / STEP)
        {
            cursor->heads[q] = q + 1 == x / STEP ? cursor->sum : cursor->heads[q] + cursor->sum;
            row->sums[q] += x / STEP == COLUMNS - 1 ? cursor->heads[q] : EMPTY_SUM;
        }
#endif
    }
#ifndef EXACT_SUMS
    cursor->sum = x % STEP == 0 && x / STEP < COLUMNS ? EMPTY_SUM : cursor->sum;
#endif
}

INLINE void take_word(RowSums *row, Cursor *cursor, const PatchJob *job, const int x, const uint wanted)
{
    move_to(cursor, job, x, wanted);
    add_word(cursor, wanted);
    cut_at(row, cursor, x + 1);
}

/* Leaves the cursor at the next line. */
INLINE void add_line(RowSums *row, Cursor *cursor, const PatchJob *job, const uint wanted)
{
#ifdef EXACT_SUMS
    // The first patch's sums run on along the line, which frees their registers meanwhile.
    cursor->sum = row->sums[0];
    row->sums[0] = 0;
#else
    cursor->sum = EMPTY_SUM;
#endif
    cursor->energy = row->energies[0];
    row->energies[0] = 0;
    FOR_UNROLLED(x, HEAD_BEFORE_LOOP)
    {
        take_word(row, cursor, job, x, wanted);
    }
    NO_UNROLL for (int words = SHORT_PATCH; TURNS != 0 && words < job->patch; words += TURN_WORDS)
    {
        FOR_UNROLLED(x, TURN_WORDS)
        {
            move_to(cursor, job, HEAD + x, wanted);
            add_word(cursor, wanted);
        }
        advance(cursor, TURN_WORDS);
    }
    // The energies of the last lanes reach beyond the queries' words.
    FOR_UNROLLED(x, SHORT_LINE + LANES - 1 - HEAD_BEFORE_LOOP)
    {
        take_word(row, cursor, job, HEAD_BEFORE_LOOP + x, wanted);
    }
    advance(cursor, ROWS_IN_WORD * PARTS * plane_pitch(job) - TURNS * TURN_WORDS);
}

/* own and other are the corners of the first query and of its first candidate.
 *
 * Returns own, from the way back up the patch, so that the caller need not hold it in registers meanwhile.
 */
INLINE global const staged_t *sum_patches(RowSums *row, const PatchJob *job, global const staged_t *own,
                                          global const staged_t *other)
{
    UNROLL for (int q = 0; q < COLUMNS; ++q)
    {
        row->sums[q] = EMPTY_SUM;
    }
    UNROLL for (int i = 0; i < STARTS; ++i)
    {
        row->energies[i] = 0;
    }

    Cursor cursor;
    cursor.own_line = own;
    cursor.other_line = other;
    sum_t above = EMPTY_SUM;
    NO_UNROLL for (uint lines = (uint)job->patch / ROWS_IN_WORD * (PLANES / PARTS); lines != 0; --lines)
    {
        add_line(row, &cursor, job, UINT_MAX);
#if !defined(EXACT_SUMS) && COLUMNS == 1 && CHANNELS > 1
        // Summing a few lines by themselves keeps the chains of roundings short in a large patch.
        if (lines % 16 == 0)
        {
            above += row->sums[0];
            row->sums[0] = EMPTY_SUM;
        }
#endif
    }
    row->sums[0] += above;
    if (PATCH % ROWS_IN_WORD != 0)
    {
        add_line(row, &cursor, job, LAST_BYTES);
    }
    return word_near(cursor.own_line, -((PATCH + ROWS_IN_WORD - 1) / ROWS_IN_WORD * ROWS_IN_WORD) * row_pitch(job));
}

/* What cost_in() leaves out for each query, given the corner of the first. */
INLINE void measure_energies(uint *energies, const PatchJob *job, global const staged_t *corner)
{
    UNROLL for (int q = 0; q < COLUMNS; ++q)
    {
        energies[q] = 0;
    }
#ifdef BY_PRODUCTS
    global const staged_t *const end = corner + PATCH * row_pitch(job);
    for (; corner < end; corner += ROWS_IN_WORD * row_pitch(job))
    {
        const uint wanted = corner + ROWS_IN_WORD * row_pitch(job) <= end ? UINT_MAX : LAST_BYTES;
        for (global const staged_t *word = corner; word < corner + PATCH; ++word)
        {
            UNROLL for (int q = 0; q < COLUMNS; ++q)
            {
                energies[q] = add_byte_products(energies[q], word[q * STEP], word[q * STEP] & wanted);
            }
        }
    }
#endif
}

/* With BY_PRODUCTS it lacks the energy of the query, and may wrap around. */
INLINE cost_t cost_in(const RowSums *row, const int q, const int lane)
{
    const sum_t sums = row->sums[q];
    const SUM sum = lane == 0 ? sums.x : (lane == 1 ? sums.y : (lane == 2 ? sums.z : sums.w));
#ifdef BY_PRODUCTS
    return row->energies[q * STEP + lane] - sum - sum;
#else
    return cost_of(sum);
#endif
}

#endif
