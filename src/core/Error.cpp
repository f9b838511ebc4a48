#include "arm_compute/core/Error.h"

namespace arm_compute
{
inline namespace clstat_v1
{
void Status::throw_if_error() const
{
    if (!*this)
    {
        throw_error(*this);
    }
}

Status status_of(const std::function<void()> &call) noexcept
{
    try
    {
        call();
        return {};
    }
    catch (const std::exception &error)
    {
        return Status(ErrorCode::RUNTIME_ERROR, error.what());
    }
}

void throw_error(const Status &status)
{
    throw_error(status.error_description());
}

void throw_error(const std::string &message)
{
    throw std::runtime_error(message);
}
} // namespace clstat_v1
} // namespace arm_compute
