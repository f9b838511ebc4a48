/* What every kernel uses. */
#ifndef CLSTAT_HELPERS_H
#define CLSTAT_HELPERS_H

// Arrays and structures stay in registers, and constant arguments fold, only if every call is inlined.
#define INLINE static inline __attribute__((always_inline))

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

/* Shares the indices below count among a group's work-items.
 *
 * A count of 1 is spelled out: PoCL would take the loop that remains for one that every work-item enters, and crash.
 */
#define FOR_SHARE_OF_GROUP(i, count)                                                                                   \
    NO_UNROLL for (uint i = get_local_id(0); i < (count); i += (count) == 1 ? 1 : get_local_size(0))

#endif
