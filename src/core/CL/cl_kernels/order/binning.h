/* How a Binning puts one histogram's values in bins.
 *
 * Bin i starts at threshold i, the least order whose value is not below the edge as NumPy rounds it. A float estimate
 * of a value's position is nearly always far enough from an edge to make the thresholds unnecessary.
 */
#ifndef CLSTAT_ORDER_BINNING_H
#define CLSTAT_ORDER_BINNING_H

#include "shared/order.h"

// Positions count 2^-14 of a bin, so that those of 2^16 bins leave an int room for the margin.
#define POSITION_BITS 14

// Takes in every bin, where the estimate is of no use. Any other margin is less than half a bin.
#define WIDEST_MARGIN (1 << 30)

// F64 offsets are whole numbers, of which this many bits lie below the last place of the largest value.
#define GUARD_BITS 9

#endif
