#pragma once

#include "utils/Derivation.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace clstat::io::fits
{
/** Where one of a header's axes goes. */
struct AxisMove
{
    enum class Fate
    {
        Kept,
        Reduced,
        Beyond, /**< The array never had it: it is one of WCSAXES beyond NAXIS, of length 1. */
        Lost    /**< No world coordinates are true of it, as where cubes follow one another. */
    };

    Fate fate{Fate::Beyond};
    /** In the result, from 1, if it is kept. */
    size_t number{0};
    Sampling sampling{};
    /** The input's elements that are left out at the far end. */
    uint64_t cut_from_end{0};

    /** The place in the result of a place in the input. Both count from 1, as FITS does. */
    double pixel(double old) const
    {
        return is_scaled() ? (old - 1 - sampling.start) / sampling.spacing + 1 : old - sampling.start;
    }

    bool is_scaled() const
    {
        return sampling.spacing != 1;
    }
};

struct AxisMoves
{
    /** By their numbers in the input. */
    std::map<size_t, AxisMove> axes;
    /** The result's NAXIS. */
    size_t rank{1};

    AxisMove operator[](size_t number) const
    {
        const auto found = axes.find(number);
        return found == axes.end() ? AxisMove() : found->second;
    }

    /** Whether that axis is where it was, with its pixels as wide. It may be cropped. */
    bool keeps_grid(size_t number) const
    {
        const AxisMove move = (*this)[number];
        return move.fate == AxisMove::Fate::Beyond ||
               (move.fate == AxisMove::Fate::Kept && move.number == number && !move.is_scaled());
    }
};

/** For each number that an axis has in a system of world coordinates, its new one, or 0 if it is dropped. */
using Numbering = std::vector<size_t>;
} // namespace clstat::io::fits
