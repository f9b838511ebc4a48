#pragma once

#include "utils/fits/Header.h"

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace clstat::io::fits
{
/** The headers of the files or extensions whose values follow one another in an array. They share most of their cards,
 *  and each card is held once.
 */
class Parts
{
public:
    void add(const Header &header, uint64_t values);

    size_t size() const
    {
        return _parts.size();
    }

    Header header(size_t part) const;
    /** The index in the array of a part's first value, in C order. Of size(), the number of values. */
    uint64_t start(size_t part) const;
    /** The part that has the value of this index. */
    size_t holding(uint64_t index) const;

    /** The greatest number of values of which every part has a multiple. */
    uint64_t grain() const
    {
        return _grain;
    }

private:
    struct Part
    {
        uint64_t end;
        std::vector<uint32_t> cards;
    };

    std::vector<Card> _cards;
    std::unordered_map<std::string, uint32_t> _numbers;
    std::vector<Part> _parts;
    uint64_t _grain{0};
};
} // namespace clstat::io::fits
