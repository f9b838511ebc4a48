#include "src/core/CL/ProgramBatch.h"

#include "src/core/Crew.h"

#include <algorithm>
#include <atomic>
#include <iterator>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
thread_local ProgramBatch *open_batch = nullptr;

/** A compiler may take hundreds of megabytes for each program. */
constexpr size_t max_threads = 8;
} // namespace

void ProgramBatch::run(const std::function<void()> &work)
{
    if (open_batch != nullptr)
    {
        work();
        return;
    }
    ProgramBatch batch;
    open_batch = &batch;
    try
    {
        work();
    }
    catch (...)
    {
        // A null kernel may be to blame. Any other cause comes up again.
        if (batch._builds.empty())
        {
            open_batch = nullptr;
            throw;
        }
    }
    open_batch = nullptr;
    if (!batch._builds.empty())
    {
        batch.build_all();
        work();
    }
}

ProgramBatch *ProgramBatch::current()
{
    return open_batch;
}

void ProgramBatch::add(const void *program, std::function<void()> build)
{
    _builds.emplace(program, std::move(build));
}

void ProgramBatch::build_all() const
{
    std::atomic<size_t> next{0};
    Crew().run(std::min(_builds.size(), max_threads),
               [&](size_t /*thread*/)
               {
                   for (size_t i = next++; i < _builds.size(); i = next++)
                   {
                       std::next(_builds.begin(), static_cast<std::ptrdiff_t>(i))->second();
                   }
               });
}
} // namespace clstat_v1
} // namespace arm_compute
