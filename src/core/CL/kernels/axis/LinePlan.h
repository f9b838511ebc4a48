#pragma once

#include "src/core/axis/LineProblem.h"
#include "src/core/CL/kernels/axis/LineTuning.h"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How a launch seats its work-items; see cl_kernels/axis/job.h. */
struct Seating
{
    size_t adjacent{1};    /**< Teams that interleave. */
    size_t team{1};        /**< Work-items on one line. */
    size_t group_lines{1}; /**< Teams in a group; a multiple of the first. */
    size_t parts{1};       /**< Groups that share a line. */
    size_t part_length{0};
};

/** Chooses seatings by the length and the stride of the lines. */
class LinePlanner
{
public:
    /** The most teams in a group that searches for ranks, as each has counters in local memory. */
    static constexpr size_t max_counting_teams = 64;

    LinePlanner(const LineProblem &problem, const ITensorInfo &input, const CLDeviceDescription &device,
                const LineTuning &tuning);

    /** The positions that a streaming work-item loads at once. */
    size_t streaming_chunk() const;

    /** For a pass that streams the lines through groups of up to @p group_size work-items and @p max_teams teams.
     *  It has no more than about @p items work-items, unless whole lines need more.
     */
    Seating streaming(size_t group_size, size_t max_teams, size_t items = SIZE_MAX) const;

    bool is_long_enough_to_sift() const;

    /** A team for each whole line, which it streams through the sieve. */
    Seating sifting(size_t group_size) const;

    /** Whether that seating has work-items enough, and not too much work for each. */
    bool suits_sifting(const Seating &seating) const;

    /** For merging each line's @p parts. */
    Seating folding(size_t parts, size_t group_size) const;

    /** A work-item for each line. */
    static Seating line_by_line(size_t group_size);

    struct Residence
    {
        Seating seating;
        size_t capacity; /**< Values that each work-item holds. */
        size_t sure;     /**< How many of those need no check for the end of the line. */
    };

    /** For holding whole lines, with @p value_bytes for each value, in registers; nothing if they do not fit. */
    std::optional<Residence> resident(size_t value_bytes, bool needs_ranks, size_t group_size) const;

private:
    size_t max_item_values() const;
    Seating seated(size_t team, size_t adjacent, size_t max_teams) const;

    size_t _lines;
    size_t _length;
    bool _are_alike;    // else some lines are shorter
    size_t _neighbours; // lines that lie closer together in memory than the positions of one
    size_t _compute_units;
    LineTuning _tuning;
};
} // namespace clstat_v1
} // namespace arm_compute
