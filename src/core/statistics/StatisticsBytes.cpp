/* The stored form of ChannelStatistics. All fields are little-endian.
 *
 *   0  "CLSS", then as uint32 the version, the available statistics, the flags below and ddof
 *  20  count and non-zero count, as uint64
 *  36  minimum and maximum: each a double, then x, y and image as int64
 * 100  sum, absolute sum and sum of squares: each an int32 exponent, an int32 number of limbs that has the sum's sign,
 *      and that many uint32 limbs, lowest first
 */
#include "src/core/Bytes.h"
#include "src/core/statistics/ExactTotals.h"

#include <array>
#include <cstdlib>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr BytesHeader header{"ChannelStatistics", 0x53534C43, 1};

// The squares of doubles span 2^-2148 to 2^2048, and there are fewer than 2^64 of them.
constexpr int64_t max_exponent = 2304;
constexpr int64_t max_limbs = 2 * max_exponent / 32;

/** In the order of their bits. The next bit says whether there is a ddof. */
template <typename Totals>
auto flags_of(Totals &totals)
{
    return std::array{
        &totals.is_integer, &totals.has_nan,  &totals.has_positive_infinity, &totals.has_negative_infinity,
        &totals.min.found,  &totals.max.found};
}
constexpr uint32_t has_ddof = 1U << 6U;

ExactNumber take_number(BytesReader &reader)
{
    const int64_t exponent = reader.take<int32_t>();
    const int64_t size = reader.take<int32_t>();
    reader.require(std::abs(exponent) <= max_exponent && std::abs(size) <= max_limbs, "hold a sum beyond any data's");
    std::vector<int64_t> limbs(static_cast<size_t>(std::abs(size)));
    for (int64_t &limb : limbs)
    {
        limb = reader.take<uint32_t>();
    }
    const ExactNumber magnitude = ExactNumber::from_words(limbs.data(), limbs.size(), static_cast<int>(exponent));
    return size < 0 ? -magnitude : magnitude;
}
} // namespace

void ExactTotals::write(BytesWriter &writer) const
{
    uint32_t flags = ddof ? has_ddof : 0;
    uint32_t bit = 0;
    for (const bool *flag : flags_of(*this))
    {
        flags |= static_cast<uint32_t>(*flag) << bit++;
    }
    for (const uint32_t word : {static_cast<uint32_t>(available), flags, uint32_t{ddof.value_or(0)}})
    {
        writer.put(word);
    }
    writer.put(count);
    writer.put(nonzero);
    for (const Extreme *extreme : {&min, &max})
    {
        writer.put(extreme->value);
        for (const int64_t word : {extreme->location.x, extreme->location.y, extreme->location.image})
        {
            writer.put(word);
        }
    }
    for (const ExactNumber *number : {&sum, &abs_sum, &squares})
    {
        const auto size = static_cast<int32_t>(number->limbs().size());
        writer.put<int32_t>(number->exponent());
        writer.put<int32_t>(number->is_negative() ? -size : size);
        for (const uint32_t limb : number->limbs())
        {
            writer.put(limb);
        }
    }
}

ExactTotals ExactTotals::read(BytesReader &reader)
{
    ExactTotals totals;
    const auto available = reader.take<uint32_t>();
    const auto flags = reader.take<uint32_t>();
    const auto ddof = reader.take<uint32_t>();
    reader.require(available <= static_cast<uint32_t>(Statistic::All) && flags < 2 * has_ddof, "hold unknown flags");
    totals.available = static_cast<Statistic>(available);
    uint32_t bit = 0;
    for (bool *flag : flags_of(totals))
    {
        *flag = (flags >> bit++ & 1U) != 0;
    }
    if ((flags & has_ddof) != 0)
    {
        totals.ddof = ddof;
    }
    totals.count = reader.take<uint64_t>();
    totals.nonzero = reader.take<uint64_t>();
    for (Extreme *extreme : {&totals.min, &totals.max})
    {
        extreme->value = reader.take<double>();
        extreme->location = {reader.take<int64_t>(), reader.take<int64_t>(), reader.take<int64_t>()};
    }
    for (ExactNumber *number : {&totals.sum, &totals.abs_sum, &totals.squares})
    {
        *number = take_number(reader);
        reader.require(!totals.is_integer || number->exponent() >= 0, "hold a fraction as a sum of integers");
    }
    return totals;
}

std::vector<uint8_t> ChannelStatistics::to_bytes() const
{
    BytesWriter writer(header);
    _impl->write(writer);
    return std::move(writer.bytes);
}

ChannelStatistics ChannelStatistics::from_bytes(const std::vector<uint8_t> &bytes)
{
    BytesReader reader(header, bytes);
    auto totals = std::make_shared<const Impl>(Impl::read(reader));
    reader.require(reader.left() == 0, "go on beyond the statistics");
    return ChannelStatistics(std::move(totals));
}
} // namespace clstat_v1
} // namespace arm_compute
