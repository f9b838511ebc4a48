/* Which values take part.
 *
 * -DHAVE_MASK       skip pixels whose mask byte is 0, or is not if the filter inverts it
 * -DHAVE_IGNORED    skip the filter's ignored value
 * -DHAVE_RANGE      skip values outside the filter's range
 * -DOMIT_NON_FINITE skip NaN and infinities
 */
#ifndef CLSTAT_FILTER_H
#define CLSTAT_FILTER_H

#include "common/element.h"
#include "shared/filter.h"

#if defined(HAVE_MASK) || defined(HAVE_IGNORED) || defined(HAVE_RANGE) || defined(OMIT_NON_FINITE)
#define HAVE_FILTER
#endif

/* Mesa's compiler keeps a struct in memory if it is assigned whole. */
INLINE void copy_filter(Filter *to, const Filter *from)
{
    to->ignored_bits = from->ignored_bits;
    to->first_ignored = from->first_ignored;
    to->ignored_patterns = from->ignored_patterns;
    to->lower = from->lower;
    to->upper = from->upper;
    to->invert_mask = from->invert_mask;
}

/* Whether a value is neither ignored nor omitted. */
INLINE bool is_usable(number_t x, const Filter *filter)
{
    bool usable = true;
#if defined(HAVE_IGNORED) && defined(IS_FLOAT)
    usable &=
        (x & (number_t)filter->ignored_bits) - (number_t)filter->first_ignored >= (number_t)filter->ignored_patterns;
#elif defined(HAVE_IGNORED)
    usable &= (uint)x - (uint)filter->first_ignored >= (uint)filter->ignored_patterns;
#endif
#ifdef OMIT_NON_FINITE
    usable &= is_finite(x);
#endif
    return usable;
}

// As invert_mask, this selects all of a shortlist.
#define IGNORE_MASK 2

INLINE bool mask_selects(uchar mask, const Filter *filter)
{
#ifdef LISTED
    return (uint)(mask != 0) != (uint)filter->invert_mask;
#else
    return (mask != 0) != ((uint)filter->invert_mask != 0);
#endif
}

#endif
