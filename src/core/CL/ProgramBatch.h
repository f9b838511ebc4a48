#pragma once

#include <functional>
#include <map>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Finds out which programs some work needs, so that they can be built side by side.
 *
 * While one lives, CLCompileContext::create_kernel() on its thread builds nothing. It notes each program that is
 * missing, and returns a null kernel, which allows any work-group.
 */
class ProgramBatch
{
public:
    /** Calls @p work. If that lacked any programs, this builds them and calls it again. */
    static void run(const std::function<void()> &work);

    /** Null unless this thread is in the first of those calls. */
    static ProgramBatch *current();

    /** @p program is any address that stands for it. */
    void add(const void *program, std::function<void()> build);

private:
    void build_all() const;

    std::map<const void *, std::function<void()>> _builds;
};
} // namespace clstat_v1
} // namespace arm_compute
