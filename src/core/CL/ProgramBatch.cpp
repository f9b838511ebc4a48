#include "src/core/CL/ProgramBatch.h"

#include "arm_compute/core/CL/OpenCL.h"
#include "src/core/Crew.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <memory>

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
    try
    {
        const auto close = [](ProgramBatch * /*batch*/)
        {
            open_batch = nullptr;
        };
        const std::unique_ptr<ProgramBatch, decltype(close)> opened(open_batch = &batch, close);
        work();
    }
    catch (const CLError &error)
    {
        // Work that uses a null kernel ends early. What it has asked for so far is still worth building.
        if (error.code() != CL_INVALID_KERNEL || batch._builds.empty())
        {
            throw;
        }
    }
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
