/* How one histogram's values are put in bins.
 *
 * Bin i starts at threshold i, the least order whose value is not below the edge as NumPy rounds it. A float estimate
 * of a value's position is nearly always far enough from an edge to make the thresholds unnecessary.
 */
#ifndef CLSTAT_ORDER_BINNING_H
#define CLSTAT_ORDER_BINNING_H

// Positions count 2^-14 of a bin, so that those of 2^16 bins leave an int room for the margin.
#define POSITION_BITS 14

// F64 offsets are whole numbers, of which this many bits lie below the last place of the largest value.
#define GUARD_BITS 9

/* CLHistogramKernel.cpp knows its size. The thresholds follow it, a long for each bin. */
typedef struct
{
    long lowest; // the orders that are counted; 1 and 0 if none is
    long highest;
    long first_edge; // as orders of doubles
    long step;
    float scale; // position = scale * offset from the lowest value + start
    float start;
    int margin;     // the most that this can be wrong by
    uint top_scale; // F64: the largest scale_of() of a counted value
} Binning;

#define BINNING_WORDS (sizeof(Binning) / sizeof(long))

#endif
