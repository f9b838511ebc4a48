#pragma once

#include "utils/Derivation.h"
#include "utils/fits/Header.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace clstat::io::fits
{
/** One header for the values of several, with what it says of exposure, time and units true of them all. */
class Combination
{
public:
    /** Of @p weight of the frames. */
    void add(const Header &header, uint64_t weight);

    /** For what @p operation makes of so many @p exposures. Its other cards are those of the first header. */
    Header result(const Operation &operation, uint64_t exposures) const;

    /** The axes whose world coordinates are not the same in all. */
    const std::set<size_t> &differing_axes() const
    {
        return _differing_axes;
    }

private:
    /** A time to compare by: a modified Julian date, or else a date and a time of day. */
    using Moment = std::pair<double, std::string>;

    void compare_with_first(const Header &header);
    void set_exposure(Header &header, const Operation &operation, uint64_t exposures) const;

    Header _first;
    std::pair<Moment, Header> _earliest;
    std::pair<Moment, Header> _latest;
    uint64_t _headers{0};
    uint64_t _weight{0};
    /** Of each time of exposure that all headers have. */
    std::map<std::string, double> _totals;
    uint64_t _combined{0};
    std::set<std::string> _differing;
    std::set<size_t> _differing_axes;
};
} // namespace clstat::io::fits
