#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "arm_compute/core/RunMemory.h"

#include <memory>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
/** @cond */
namespace detail
{
/** Forgets @p event, unreleased, if the process is exiting: the driver may be gone. */
void abandon_if_exiting(cl::Event &event) noexcept;
} // namespace detail
/** @endcond */

/** The result of one run, which may still be in flight. It outlives later runs and the function that made it. */
template <typename Result>
class CLAsyncResult
{
public:
    /** @p wait_and_get blocks until the result is there, and returns it. That is when @p event completes, or
     *  sooner if @p has_arrived says so.
     */
    template <typename Wait, typename HasArrived = bool (*)()>
    CLAsyncResult(cl::Event event, Wait wait_and_get, HasArrived has_arrived = never)
        : _event(std::move(event)), _source(std::allocate_shared<SourceOf<Wait, HasArrived>>(
                                        detail::RunMemory<char>(), std::move(wait_and_get), std::move(has_arrived)))
    {
    }
    CLAsyncResult(const CLAsyncResult &) = default;
    CLAsyncResult(CLAsyncResult &&) noexcept = default;
    CLAsyncResult &operator=(const CLAsyncResult &) = default;
    CLAsyncResult &operator=(CLAsyncResult &&) noexcept = default;
    ~CLAsyncResult()
    {
        detail::abandon_if_exiting(_event);
    }

    /** Waits for this run, and no later one. Throws if the device failed. */
    Result result() const
    {
        return _source->wait_and_get();
    }

    /** Whether result() would return, or throw, without waiting. */
    bool is_ready() const
    {
        cl_int status = CL_QUEUED;
        check_cl(_event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status), "query a run's event");
        return status <= CL_COMPLETE || _source->has_arrived();
    }

    /** Completes when the inputs have been read and the result has reached the host. */
    const cl::Event &event() const
    {
        return _event;
    }

private:
    // A std::function would take its memory from the heap.
    struct Source
    {
        virtual ~Source() = default;
        virtual Result wait_and_get() const = 0;
        virtual bool has_arrived() const = 0;
    };

    template <typename Wait, typename HasArrived>
    struct SourceOf final : Source
    {
        SourceOf(Wait getter, HasArrived test) : wait(std::move(getter)), arrived(std::move(test))
        {
        }
        Result wait_and_get() const override
        {
            return wait();
        }
        bool has_arrived() const override
        {
            return arrived();
        }

        Wait wait;
        HasArrived arrived;
    };

    static bool never()
    {
        return false;
    }

    cl::Event _event;
    std::shared_ptr<const Source> _source;
};
} // namespace clstat_v1
} // namespace arm_compute
