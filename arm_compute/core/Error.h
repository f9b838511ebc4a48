#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Why a request was refused. */
enum class ErrorCode
{
    OK,
    RUNTIME_ERROR,
    UNSUPPORTED_EXTENSION_USE
};

/** The verdict of a validate() function: success, or a cause in words. */
class Status
{
public:
    Status() = default;
    explicit Status(ErrorCode code, std::string description = "") : _code(code), _description(std::move(description))
    {
    }

    /** True on success. */
    explicit operator bool() const noexcept
    {
        return _code == ErrorCode::OK;
    }
    ErrorCode error_code() const
    {
        return _code;
    }
    const std::string &error_description() const
    {
        return _description;
    }
    /** Throws the description as a std::runtime_error, unless this is a success. */
    void throw_if_error() const;

private:
    ErrorCode _code{ErrorCode::OK};
    std::string _description;
};

/** Makes a call, and returns what it throws as a Status. This is for an app that is built without exceptions.
 *
 * Such an app needs -funwind-tables. After a failure, the destructors of objects that @p call made do not run.
 */
Status status_of(const std::function<void()> &call) noexcept;

/** Takes values that a build would otherwise warn are unused. */
template <typename... Ts>
constexpr void ignore_unused(const Ts &.../*values*/)
{
}

/** Throws a std::runtime_error with the status's description. */
[[noreturn]] void throw_error(const Status &status);
/** Throws a std::runtime_error with this message. */
[[noreturn]] void throw_error(const std::string &message);
} // namespace clstat_v1
} // namespace arm_compute

// These checks stay in release builds. A message is evaluated only when its check fails.

/** Throws @p msg. */
#define ARM_COMPUTE_ERROR(msg) ::arm_compute::throw_error(msg)

/** Throws if @p status is an error. */
#define ARM_COMPUTE_ERROR_THROW_ON(status) (status).throw_if_error()

/** Throws @p msg if @p cond holds. */
#define ARM_COMPUTE_ERROR_ON_MSG(cond, msg)                                                                            \
    do                                                                                                                 \
    {                                                                                                                  \
        if (cond)                                                                                                      \
        {                                                                                                              \
            ::arm_compute::throw_error(msg);                                                                           \
        }                                                                                                              \
    } while (false)

/** Throws the text of @p cond if it holds. */
#define ARM_COMPUTE_ERROR_ON(cond) ARM_COMPUTE_ERROR_ON_MSG(cond, #cond)

/** Returns the text of @p cond as an error from the calling function if it holds. */
#define ARM_COMPUTE_RETURN_ERROR_ON(cond) ARM_COMPUTE_RETURN_ERROR_ON_MSG(cond, #cond)

/** Marks its arguments as used. */
#define ARM_COMPUTE_UNUSED(...) ::arm_compute::ignore_unused(__VA_ARGS__)

/** Returns @p status from the calling function if it is an error. */
#define ARM_COMPUTE_RETURN_ON_ERROR(status)                                                                            \
    do                                                                                                                 \
    {                                                                                                                  \
        if (::arm_compute::Status arm_compute_status = (status); !arm_compute_status)                                  \
        {                                                                                                              \
            return arm_compute_status;                                                                                 \
        }                                                                                                              \
    } while (false)

/** Returns an error that says @p msg from the calling function if @p cond holds. */
#define ARM_COMPUTE_RETURN_ERROR_ON_MSG(cond, msg)                                                                     \
    do                                                                                                                 \
    {                                                                                                                  \
        if (cond)                                                                                                      \
        {                                                                                                              \
            return ::arm_compute::Status(::arm_compute::ErrorCode::RUNTIME_ERROR, msg);                                \
        }                                                                                                              \
    } while (false)
