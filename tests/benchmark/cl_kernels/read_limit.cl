/* Reads up to three buffers and does as little as possible with them.
 *
 * -DVECTOR   the type of one aligned load
 */

/* Each work-group reads one contiguous span of one buffer. Groups from second_group on read the second buffer, and
 * those from third_group on the third. Sizes count vectors.
 */
__kernel void read_spans(__global const VECTOR *first, ulong first_size, __global const VECTOR *second,
                         ulong second_size, __global const VECTOR *third, ulong third_size, uint second_group,
                         uint third_group, uint span, __global VECTOR *sink)
{
    const uint group = get_group_id(0);
    const bool in_first = group < second_group;
    const bool in_second = group < third_group;
    const ulong start = (ulong)(group - (in_first ? 0 : in_second ? second_group : third_group)) * span;
    const uint size = (uint)min((ulong)span, (in_first ? first_size : in_second ? second_size : third_size) - start);
    __global const VECTOR *source = (in_first ? first : in_second ? second : third) + start;

    const uint step = get_local_size(0);
    VECTOR folded = 0;
    uint i = get_local_id(0);
    for (; i + 3 * step < size; i += 4 * step)
    {
        const VECTOR a = source[i];
        const VECTOR b = source[i + step];
        const VECTOR c = source[i + 2 * step];
        const VECTOR d = source[i + 3 * step];
        folded ^= (a ^ b) ^ (c ^ d);
    }
    for (; i < size; i += step)
    {
        folded ^= source[i];
    }

    // As good as never true, but the compiler cannot know, so every load stays.
    if (all(folded == (VECTOR)0x5EEDF00Du))
    {
        *sink = folded;
    }
}

__kernel void empty(__global VECTOR *sink)
{
}
