/* What every kernel uses. */
#ifndef CLSTAT_HELPERS_H
#define CLSTAT_HELPERS_H

#include "common/subnormal_halves.h"

// Mesa has Clang translate to SPIR-V unoptimised, and does all the rest itself.
#if (defined(__SPIRV64__) || defined(__SPIRV32__)) && !defined(__OPTIMIZE__)
#define MESA_COMPILER
#endif

/* Arrays and structs stay in registers, and constant arguments fold, only if every call is inlined. PoCL also needs
 * that for right results: its optimiser puts the address of a kernel's local array straight into a function that it has
 * not inlined, and PoCL then gives the array another address in the kernel alone.
 *
 * Mesa inlines every call by itself, and keeps in memory the variables of those that Clang has inlined before.
 */
#ifdef MESA_COMPILER
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

/* An unrolled loop that counts from 0 up to a constant, which is at most 64. The counter is a uint, but a size_t under
 * Mesa.
 *
 * Mesa ignores UNROLL, and by itself unrolls only short loops. It does unroll up to 32 turns of any length if the
 * counter itself indexes a private array, provided that all inner loops have been unrolled too. It cannot count
 * the turns of an unsigned i < 1, and is late to drop a loop that has none.
 */
#ifdef MESA_COMPILER
#define FOR_UNROLLED(i, count)                                                                                         \
    if ((count) != 0)                                                                                                  \
        for (size_t i = 0, i##_turns[64]; (long)i < (long)(count); i##_turns[i] = 0, ++i)
#elif defined(__clang__) && !defined(INLINE_PTX)
// Where the count is an argument, UNROLL would unroll in part before inlining, and never again after it.
#define FOR_UNROLLED(i, count) _Pragma("clang loop unroll(full)") for (uint i = 0; i < (count); ++i)
#else
#define FOR_UNROLLED(i, count) UNROLL for (uint i = 0; i < (count); ++i)
#endif

/* A statement for the start of a branch that is seldom taken. Mesa would otherwise run up to 64 instructions of it
 * every time, and select the results.
 */
#ifdef MESA_COMPILER
#define RARE_BRANCH mem_fence(CLK_LOCAL_MEM_FENCE)
#else
#define RARE_BRANCH
#endif

/* A work-item's count of up to 2^24 values. NVIDIA's assembler makes two instructions of adding an integer under a
 * condition, and one of adding a float.
 */
#if defined(INLINE_PTX) && defined(GPU_SHAPE)
typedef float ticks_t;

INLINE void tick_if(float *ticks, bool condition)
{
    __asm__("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.rn.f32 %0, %0, 0f3F800000; }"
            : "+f"(*ticks)
            : "r"((uint)condition));
}
#else
typedef uint ticks_t;

INLINE void tick_if(uint *ticks, bool condition)
{
    *ticks += condition ? 1 : 0;
}
#endif

/* Shares the indices below count among a group's work-items.
 *
 * A count of 1 is spelled out: PoCL would take the loop that remains for one that every work-item enters, and crash.
 */
#define FOR_SHARE_OF_GROUP(i, count)                                                                                   \
    NO_UNROLL for (uint i = get_local_id(0); i < (count); i += (count) == 1 ? 1 : get_local_size(0))

#endif
