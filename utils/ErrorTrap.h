#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>

namespace clstat::io
{
/** Leaves a C library whose error handler must not return. An exception cannot: C code may lack unwind tables. */
class ErrorTrap
{
public:
    /** False if the library called escape(). @p calls must create no object that has a destructor. */
    template <typename Calls>
    [[nodiscard]] bool attempt(const Calls &calls)
    {
        if (setjmp(_target) != 0)
        {
            return false;
        }
        calls();
        return true;
    }

    [[noreturn]] void escape(const char *message)
    {
        static_cast<void>(std::snprintf(_message.data(), _message.size(), "%s", message));
        std::longjmp(_target, 1);
    }

    /** What was given to escape(). */
    const char *message() const
    {
        return _message.data();
    }

private:
    std::jmp_buf _target{};
    std::array<char, 256> _message{};
};
} // namespace clstat::io
