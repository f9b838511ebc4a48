/* A work-group's sums: long integers in local memory, which any work-item may add to at any bit.
 *
 * Each word of the record is two digits of 16 bits. A digit is held in 32, so that MAX_DIGIT_ADDITIONS fit before any
 * carry; the host bounds a work-item's pixels accordingly. Integer additions commute, so neither the order of the
 * work-items nor the size of the group changes the outcome, and there is no reduction tree.
 *
 * -DDIGIT_COPIES  copies of each digit, a power of two, in neighbouring banks, among which the work-items spread
 *                 their atomics
 */
#ifndef CLSTAT_STATISTICS_DIGITS_H
#define CLSTAT_STATISTICS_DIGITS_H

#include "common/total.h"
#include "statistics/record.h"
#include "statistics/together.h"

#if defined(SUM) || defined(ABS_SUM) || defined(STDDEV)
#define HAVE_SUMS
#endif

#define GROUP_DIGITS (2 * SUM_WORDS * DIGIT_COPIES)

#ifdef GPU_SHAPE
typedef int digit_t;
#else
// The group is one work-item, which needs no atomics and takes more pixels.
typedef long digit_t;
#endif

INLINE void clear_digits(local digit_t *digits)
{
    FOR_SHARE_OF_GROUP(i, GROUP_DIGITS)
    {
        digits[i] = 0;
    }
}

/* This work-item's copy of one lane's digits. */
INLINE local digit_t *digits_of_lane(local digit_t *digits, uint lane)
{
    return digits + 2 * lane * LANE_WORDS * DIGIT_COPIES + (uint)get_local_id(0) % DIGIT_COPIES;
}

/* Whether one work-item makes an addition when it needs to, or all make it at once, to the same digit. */
#define ALONE false
#define TOGETHER true

INLINE void add_digit(local digit_t *digit, int amount, const bool together)
{
#ifdef GPU_SHAPE
    if (together)
    {
        add_together(digit, amount);
    }
    else
    {
        atomic_add(digit, amount);
    }
#else
    *digit += amount;
#endif
}

/* Adds at most 2^16 to a counter. */
INLINE void add_count(local digit_t *lane, uint field, uint amount, const bool together)
{
    add_digit(lane + 2 * field * DIGIT_COPIES, amount, together);
}

/* Adds value * 2^bit to a sum. |value| * 2^(bit % 16) must not exceed 2^(16 pieces), nor reach 2^63 with 4 pieces. */
INLINE void add_wide(local digit_t *lane, uint field, long value, uint bit, const uint pieces, const bool together)
{
    local digit_t *digit = lane + (2 * field + bit / 16) * DIGIT_COPIES;
    const uint shift = bit % 16;
    const long shifted = (long)((ulong)value << shift);
    const long upper = pieces <= 4 ? shifted >> 16 : value >> (16 - shift);

    add_digit(digit, (int)shifted & 0xffff, together);
    FOR_UNROLLED(i, pieces - 1)
    {
        // Only the last piece carries the sign.
        const int piece = (int)(upper >> 16 * i);
        add_digit(digit + (i + 1) * DIGIT_COPIES, i + 2 < pieces ? piece & 0xffff : piece, together);
    }
}

/* Every work-item calls this after its last addition. It adds up each word's copies, and leaves the word's low 32 bits
 * in the first copy of its low digit, and the rest in that of its high digit.
 */
INLINE void total_digits(local digit_t *digits)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE_OF_GROUP(word, SUM_WORDS)
    {
        local digit_t *copies = digits + 2 * word * DIGIT_COPIES;
        long total = 0;
        FOR_UNROLLED(i, DIGIT_COPIES)
        {
            // Work-items on different words start in different banks.
            const uint copy = i ^ word % DIGIT_COPIES;
            total += copies[copy] + (long)copies[DIGIT_COPIES + copy] * 65536;
        }
        copies[0] = (int)total;
        copies[DIGIT_COPIES] = (int)(total >> 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE bool ends_field(uint word)
{
    const uint next = word % LANE_WORDS + 1;
    return next <= SUM_AT || next == ABS_SUM_AT || next == SQUARES_AT || next == LANE_WORDS;
}

/* The group's part of one word of the record. Carrying once keeps it near 32 bits, so 2^30 groups may add theirs. */
INLINE long word_of_group(local const digit_t *digits, uint word)
{
    const uint low = (uint)digits[2 * word * DIGIT_COPIES];
    const int high = ends_field(word) ? (int)digits[(2 * word + 1) * DIGIT_COPIES] : 0;
    const int carry = word == 0 || ends_field(word - 1) ? 0 : (int)digits[(2 * word - 1) * DIGIT_COPIES];
    return upsample(high, low) + carry;
}

/* Every work-item calls this after total_digits(). */
INLINE void publish_sums(global ulong *record, local const digit_t *digits)
{
    FOR_SHARE_OF_GROUP(word, SUM_WORDS)
    {
        const long amount = word_of_group(digits, word);
        if (amount != 0)
        {
            add_to_total(record + word, amount);
        }
    }
}

#endif
