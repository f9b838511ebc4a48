#include "utils/readers/FitsUnit.h"

#include "utils/Bytes.h"
#include "utils/readers/FitsHeaders.h"
#include "utils/Words.h"

#include <cmath>
#include <set>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
using fits::block_size;
using fits::card_size;

uint64_t whole_blocks(uint64_t size)
{
    return (size + block_size - 1) / block_size * block_size;
}

/** The place of the END card. */
uint64_t find_end(const InputFile &file, uint64_t start)
{
    for (uint64_t place = start; place < file.size(); place += block_size)
    {
        const std::string block = file.read_up_to(place, block_size);
        if (place > start && block.rfind("XTENSION=", 0) == 0)
        {
            file.fail("the FITS file is damaged: a header has no END");
        }
        for (size_t at = 0; at + card_size <= block.size(); at += card_size)
        {
            if (block.compare(at, 3, "END") == 0 && fits::Card(block.substr(at, card_size)).keyword() == "END")
            {
                return place + at;
            }
        }
    }
    file.fail("cannot decode the FITS file: it is truncated");
}

/** Some programs copy another image's header after their own first cards, so of those the first one counts. */
fits::Header parse(const std::string &text)
{
    static const fits::Patterns structure{"XTENSION", "BITPIX", "NAXIS", "NAXIS#", "PCOUNT", "GCOUNT"};
    std::set<std::string> seen;
    fits::Header header;
    for (size_t at = 0, end = 0; at < text.size(); at = end)
    {
        end = at + card_size;
        while (text.compare(end, 9, "CONTINUE ") == 0)
        {
            end += card_size;
        }
        fits::Card card(text.substr(at, end - at));
        if (structure.count(card.pattern()) == 0 || seen.insert(card.keyword()).second)
        {
            header.cards.push_back(std::move(card));
        }
    }
    return header;
}

uint64_t size_of_data(const InputFile &file, const FitsUnit &unit)
{
    const auto count = [&](const std::string &keyword, std::optional<uint64_t> otherwise = {})
    {
        const std::optional<uint64_t> value = unit.header.find(keyword) ? unit.header.count(keyword) : otherwise;
        if (!value || (keyword == "NAXIS" && *value > FitsUnit::max_rank))
        {
            fail_at_keyword(file, keyword);
        }
        return *value;
    };
    const uint64_t rank = count("NAXIS");
    if (rank == 0)
    {
        return 0;
    }
    const bool has_groups = unit.number == 0 && unit.header.value("GROUPS") == "T" && count("NAXIS1") == 0;
    uint64_t values = 1;
    for (uint64_t axis = has_groups ? 2 : 1; axis <= rank; ++axis)
    {
        values = saturating_product({values, count("NAXIS" + std::to_string(axis))});
    }
    if (has_groups || !unit.is_plain_image())
    {
        values = saturating_product({count("GCOUNT", 1), std::min<uint64_t>(values, INT64_MAX) + count("PCOUNT", 0)});
    }
    return saturating_product({values, unit.stored_type(file, "BITPIX").bytes});
}

FitsUnit read_unit(const InputFile &file, uint64_t start, int number)
{
    const uint64_t size = find_end(file, start) - start;
    FitsUnit unit{number, parse(file.read_up_to(start, size)), start, start + whole_blocks(size + card_size)};
    if (unit.is_compressed_image())
    {
        check_fits_header(file, start);
    }
    unit.data_size = size_of_data(file, unit);
    return unit;
}

/** In ones' complement, a carry out of the top comes back at the bottom. */
uint64_t with_carry(uint64_t sum)
{
    while (sum > UINT32_MAX)
    {
        sum = (sum & UINT32_MAX) + (sum >> 32U);
    }
    return sum;
}
} // namespace

FitsUnit FitsUnit::first(const InputFile &file)
{
    return read_unit(file, 0, 0);
}

std::optional<FitsUnit> FitsUnit::next(const InputFile &file) const
{
    // Some programs leave out the padding at the end.
    file.require(data_size == 0 ? 0 : data, data_size);
    const uint64_t end = data + whole_blocks(data_size);
    return end < file.size() && file.read_up_to(end, 8) == "XTENSION" ? std::optional(read_unit(file, end, number + 1))
                                                                      : std::nullopt;
}

SampleType FitsUnit::stored_type(const InputFile &file, const std::string &keyword) const
{
    using Kind = SampleType::Kind;
    const double bits = header.number(keyword).value_or(0);
    if (std::set<double>{8, 16, 32, 64, -32, -64}.count(bits) == 0)
    {
        fail_at_keyword(file, keyword);
    }
    return {bits < 0 ? Kind::Float : (bits == 8 ? Kind::Unsigned : Kind::Signed),
            static_cast<size_t>(std::fabs(bits)) / 8};
}

bool FitsUnit::is_plain_image() const
{
    const std::string kind = header.value("XTENSION");
    return number == 0 || kind == "IMAGE" || kind == "IUEIMAGE";
}

bool FitsUnit::is_compressed_image() const
{
    return !is_plain_image() && header.value("ZIMAGE") == "T";
}

std::string FitsUnit::name() const
{
    return lower_case(header.value("EXTNAME"));
}

long long FitsUnit::version() const
{
    return to_integer<long long>(header.value("EXTVER")).value_or(header.count("EXTVER").value_or(1));
}

bool FitsUnit::has_wrong_datasum(const InputFile &file) const
{
    const std::optional<uint64_t> claimed = header.count("DATASUM");
    if (!claimed)
    {
        return false;
    }
    const uint64_t size = std::min(whole_blocks(data_size), file.size() - data);
    std::vector<uint32_t> words;
    uint64_t sum = 0;
    for (uint64_t done = 0; done < size; done += words.size() * sizeof(uint32_t))
    {
        const auto count = static_cast<size_t>(std::min<uint64_t>(size - done, uint64_t{1} << 18U));
        words.resize((count + 3) / sizeof(uint32_t));
        words.back() = 0;
        file.read(data + done, words.data(), count);
        for (const uint32_t word : words)
        {
            sum += host_is_little_endian ? __builtin_bswap32(word) : word;
        }
        sum = with_carry(sum);
    }
    return sum != *claimed;
}

void fail_at_keyword(const InputFile &file, const std::string &keyword)
{
    file.fail("the FITS file is damaged: a header has no valid " + keyword);
}
} // namespace clstat::io
