#pragma once

namespace arm_compute
{
inline namespace clstat_v1
{
/** An operation that is configured once and run many times. */
class IFunction
{
public:
    virtual ~IFunction() = default;

    /** Enqueues the work. */
    virtual void run() = 0;
    /** Work that need be done only once. The library's functions do theirs in configure(). */
    virtual void prepare()
    {
    }
};
} // namespace clstat_v1
} // namespace arm_compute
