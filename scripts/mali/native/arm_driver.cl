/* The functions that Arm's driver has and Mesa's does not declare. Mesa's compiler can still translate them. */
#define MALI_BUILT_IN __attribute__((overloadable))

#define MALI_ATOMICS(T, space)                                                                                         \
    T MALI_BUILT_IN atom_add(volatile space T *, T);                                                                   \
    T MALI_BUILT_IN atom_sub(volatile space T *, T);                                                                   \
    T MALI_BUILT_IN atom_inc(volatile space T *);                                                                      \
    T MALI_BUILT_IN atom_min(volatile space T *, T);                                                                   \
    T MALI_BUILT_IN atom_max(volatile space T *, T);                                                                   \
    T MALI_BUILT_IN atom_or(volatile space T *, T);                                                                    \
    T MALI_BUILT_IN atom_xchg(volatile space T *, T);                                                                  \
    T MALI_BUILT_IN atom_cmpxchg(volatile space T *, T, T);
MALI_ATOMICS(long, global)
MALI_ATOMICS(ulong, global)
MALI_ATOMICS(long, local)
MALI_ATOMICS(ulong, local)

#define MALI_SUBGROUPS(T)                                                                                              \
    T MALI_BUILT_IN sub_group_reduce_add(T);                                                                           \
    T MALI_BUILT_IN sub_group_reduce_min(T);                                                                           \
    T MALI_BUILT_IN sub_group_reduce_max(T);
MALI_SUBGROUPS(int)
MALI_SUBGROUPS(uint)
MALI_SUBGROUPS(long)
MALI_SUBGROUPS(ulong)
uint MALI_BUILT_IN get_sub_group_local_id(void);

#define arm_dot(a, b) dot(a, b)
#define arm_dot_acc(a, b, sum) (dot(a, b) + (sum))
