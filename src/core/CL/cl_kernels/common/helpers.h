/* What every kernel uses. */
#ifndef CLSTAT_HELPERS_H
#define CLSTAT_HELPERS_H

// Arrays and structures stay in registers, and constant arguments fold, only if every call is inlined.
#define INLINE static inline __attribute__((always_inline))

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

/* Shares the indices below count among a group's work-items. */
#define FOR_SHARE_OF_GROUP(i, count) NO_UNROLL for (uint i = get_local_id(0); i < (count); i += get_local_size(0))

#endif
