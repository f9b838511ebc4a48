/* A shortlist: the few values of a large set that decide its quantiles or its clipping, and counts of all the others.
 *
 * A sample says in which brackets of orders the wanted ranks will lie. One pass then lists the values inside the
 * brackets, and counts those in the zones between them. A bracket's two ends are zones too, so that many equal values
 * take no room. For clipping, the sample also gives a core that the bounds will not enter. The pass sums the core, and
 * lists the values outside it, the tails.
 *
 * Later passes read the list in place of the image, and take each zone for as many copies of its lowest order. That
 * gives the right ranks unless one is found in a zone, or a clipping window ends in one. After such a miss they read
 * the image. So the guesses decide only how long a run takes.
 */
#ifndef CLSTAT_SHARED_SHORTLIST_H
#define CLSTAT_SHARED_SHORTLIST_H

#include "types.h"

BEGIN_SHARED

enum
{
    MAX_BRACKETS = 5,
    // A bracket ends four zones: the one below it, its lower end, its inside, which is listed, and its upper end.
    ZONES_PER_BRACKET = 4,
    INSIDE_OF_BRACKET = 2,
    MAX_ZONES = ZONES_PER_BRACKET * MAX_BRACKETS + 1,
    MAX_SUBLISTS = 64,
    // The sample is counted in cells: cell 2 i + 1 has the values equal to splitter i, and cell 2 i those just below.
    SPLITTERS = 1024,
    SAMPLE_CELLS = 2 * SPLITTERS
};

typedef struct
{
    int64 lower; // orders; the zone is empty if they are the other way round
    int64 upper;
    uint64 cumulative; // the values in the core up to `upper`, before that was raised to the previous zone's
    // No rank may be found from the one to the other of these keys of the present search.
    uint64 least_key;
    uint64 greatest_key;
} Zone;

/* The list is in parts, to spread the atomics. In each, the tails run down from one place and the rest up from it. */
typedef struct
{
    uint32 tails;
    uint32 insides;
    uint32 rest_of_cache_line[30];
} SublistLengths;

/* The core's sums follow this, as a record of statistics. All must be zero before the first run. */
typedef struct
{
    int64 brackets[MAX_BRACKETS][2];
    int64 core[2];
    Zone zones[MAX_ZONES];
    int64 splitters[SPLITTERS];
    uint64 sample_counts[SAMPLE_CELLS];
    SublistLengths lengths[MAX_SUBLISTS];
    uint32 num_zones;
    uint32 sublists;
    uint32 tail_capacity; // of each sublist
    uint32 inside_capacity;
    // The searches of a run are numbered from 1. This is the one that missed, or 0 if the list would be too long.
    uint32 last_round;
    uint32 has_overflowed;
    uint32 has_nan;
    uint32 values_per_listed; // as the sample has them
} Shortlist;

enum
{
    SHORTLIST_WORDS = sizeof(Shortlist) / sizeof(int64)
};

/* The argument of shortlist_sample and shortlist_guess. */
typedef struct
{
    int64 lowest; // the orders that can be selected, but for NaN
    int64 highest;
    uint32 width;
    uint32 height;
    uint32 images;
    uint32 samples;
    uint32 sublists;
    uint32 tail_capacity;
    uint32 inside_capacity;
    uint32 quantile_count;
    uint32 with_mad; // quantile 0 is then the median, as it is for centers_on_median
    uint32 clip_rounds;
    uint32 centers_on_median;
    float quantiles[MAX_BRACKETS];
    float lower_sigma;
    float upper_sigma;
    float margin; // in standard errors
    float values_per_sample;
} ShortlistPlan;

END_SHARED

#endif
