/* The mean and the deviation that a lane of a statistics record stands for. */
#ifndef CLSTAT_ORDER_EXACT_MOMENTS_H
#define CLSTAT_ORDER_EXACT_MOMENTS_H

#include "common/real.h"

// The longest sum in a record: the squares of F64.
#define MAX_SUM_WORDS 132

/* Words within the lane. */
typedef struct
{
    uint sum_at;
    uint sum_words;
    uint squares_at;
    uint squares_words;
} SumFields;

static void read_sum(Real *x, global const long *field, uint count)
{
    long words[MAX_SUM_WORDS + 1];
    NO_UNROLL for (uint i = 0; i <= count; ++i)
    {
        words[i] = i < count ? field[i] : 0;
    }
    set_to_words(x, words, count + 1, 0);
}

/* The sums are cut to 289 bits or more. Unless all values are equal, when nothing is cut, the subtraction cancels fewer
 * than 170 of them.
 */
static void mean_and_deviation(Real *mean, Real *deviation, SumFields fields, int unit_exponent,
                               global const long *sums, ulong count)
{
    Real square;
    read_sum(mean, sums + fields.sum_at, fields.sum_words);
    square = *mean;
    multiply_real(&square, mean);
    read_sum(deviation, sums + fields.squares_at, fields.squares_words);
    scale_real(deviation, count, 0);
    add_real(deviation, &square, -1);
    take_root(deviation);
    // Scaled first, so that the quotients are cut at places that do not depend on the type.
    scale_real(mean, 1, unit_exponent);
    scale_real(deviation, 1, unit_exponent);
    divide_real(mean, count);
    divide_real(deviation, count);
}

#endif
