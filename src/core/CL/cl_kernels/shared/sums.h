/* How the kernels that work out a mean and a deviation on the device read the exact engine's records. */
#ifndef CLSTAT_SHARED_SUMS_H
#define CLSTAT_SHARED_SUMS_H

#include "types.h"

BEGIN_SHARED

enum
{
    // For the Reals of common/real.h: the 32-bit limbs that one keeps, and the groups that compute with them.
    REAL_LIMBS = 10,
    MAX_REAL_GROUP_SIZE = 32
};

/* How orders stand for numbers. Each is the number of its fraction bits: integers are the subnormals of a long one. */
typedef enum
{
    FLOAT_FORMAT = 23,
    INTEGER_FORMAT = 40,
    DOUBLE_FORMAT = 52
} NumberFormat;

/* The words of one lane of a record, which starts with the count. */
typedef struct
{
    uint32 format; // a NumberFormat
    uint32 lane_words;
    uint32 non_finite_at; // the counts of NaN and of each infinity
    uint32 non_finite_words;
    uint32 sum_at;
    uint32 sum_words;
    uint32 squares_at;
    uint32 squares_words;
} SumLayout;

END_SHARED

#endif
