#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
/** As cl::Kernel::setArg(), but a ProgramBatch's null kernel never reaches the driver: some crash on it. */
template <typename... Value>
cl_int set_kernel_argument(cl::Kernel &kernel, cl_uint index, const Value &...value)
{
    return kernel() != nullptr ? kernel.setArg(index, value...) : CL_INVALID_KERNEL;
}

/** Where a launch stands in a kernel's work, which may be cut into several. */
enum class Piece
{
    First,
    Later
};

/** The driver lacks the resources for a launch, which it may accept in smaller work-groups. Nothing of it has run. */
class LaunchRefused : public CLError
{
public:
    LaunchRefused(cl_int code, const std::string &action, size_t refused_size, Piece refused_piece)
        : CLError(code, action), group_size(refused_size), piece(refused_piece)
    {
    }

    size_t group_size;
    Piece piece;
};

/** Every launch of the library's kernels. Throws a LaunchRefused where a smaller @p group may help, else a CLError. */
void launch_kernel(cl::CommandQueue &queue, const cl::Kernel &kernel, const cl::NDRange &items,
                   const cl::NDRange &group, Piece piece = Piece::First, const cl::NDRange &offset = cl::NullRange);

/** Whether @p error is how drivers refuse a group that is within the limit they state, but too large after all. */
inline bool is_refusal(cl_int error)
{
    return error == CL_OUT_OF_RESOURCES || error == CL_INVALID_WORK_GROUP_SIZE;
}

CLCompileContext with_group_limit(const CLCompileContext &compile_context, size_t limit);

/** Calls `attempt(limit)`, and again with a lower limit on groups for as long as it throws a LaunchRefused.
 *
 * `may_repeat(refusal)` can forbid that. The last refusal is thrown on, when even one work-item is too many.
 */
template <typename Attempt, typename MayRepeat>
void shrink_groups_until_accepted(size_t limit, const Attempt &attempt, const MayRepeat &may_repeat)
{
    for (;;)
    {
        try
        {
            attempt(limit);
            return;
        }
        catch (const LaunchRefused &refusal)
        {
            limit = std::min(limit, refusal.group_size) / 2;
            if (limit == 0 || !may_repeat(refusal))
            {
                throw;
            }
        }
    }
}

template <typename Attempt>
void shrink_groups_until_accepted(size_t limit, const Attempt &attempt)
{
    shrink_groups_until_accepted(limit, attempt, [](const LaunchRefused & /*refusal*/) { return true; });
}
} // namespace clstat_v1
} // namespace arm_compute
