#include "arm_compute/core/WideInteger.h"

#include "arm_compute/core/Error.h"
#include "src/core/ExactNumber.h"

#include <array>
#include <ostream>

namespace arm_compute
{
inline namespace clstat_v1
{
int64_t WideInteger::to_int64() const
{
    const auto value = static_cast<int64_t>(_low);
    ARM_COMPUTE_ERROR_ON_MSG(WideInteger(value) != *this, to_string() + " does not fit a 64-bit integer");
    return value;
}

double WideInteger::to_double() const
{
    return ExactNumber(*this).to_double();
}

std::string WideInteger::to_string() const
{
    const bool negative = _high < 0;
    const uint64_t low = negative ? 0 - _low : _low;
    const uint64_t high = negative ? ~static_cast<uint64_t>(_high) + (_low == 0 ? 1 : 0) : static_cast<uint64_t>(_high);

    using Quarters = std::array<uint64_t, 4>;
    Quarters limbs{high >> 32, high & UINT32_MAX, low >> 32, low & UINT32_MAX};
    std::string digits;
    do
    {
        uint64_t rest = 0;
        for (uint64_t &limb : limbs)
        {
            rest = rest << 32 | limb;
            limb = rest / 10;
            rest %= 10;
        }
        digits.insert(digits.begin(), static_cast<char>('0' + rest));
    } while (limbs != Quarters{});
    return negative ? "-" + digits : digits;
}

std::ostream &operator<<(std::ostream &stream, const WideInteger &value)
{
    return stream << value.to_string();
}
} // namespace clstat_v1
} // namespace arm_compute
