#pragma once

#include "src/core/axis/LineProblem.h"
#include "src/core/CL/kernels/axis/LineTuning.h"
#include "src/core/CL/kernels/axis/LineVectors.h"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How a launch spreads lines over its work-items; see cl_kernels/axis/job.h. */
struct LineTiling
{
    size_t adjacent{1};    /**< Lines whose lanes interleave. */
    size_t lanes{1};       /**< Work-items on one line. */
    size_t group_lines{1}; /**< Lines in a group; a multiple of the first. */
    size_t parts{1};       /**< Groups that share a line. */
    size_t part_length{0};
    /** With vectors across lines, the members above count each vector's lines as one. */
    LineVectors vectors{};
};

/** The counters of a streamed line that has so many @p lanes: see cl_kernels/axis/radix.h. */
size_t line_counters(size_t lanes, bool gpu_shape);

/** Chooses tilings by the length and the stride of the lines. */
class LinePlanner
{
public:
    /** The most lines in a group that searches for ranks, as each has counters in local memory. */
    static constexpr size_t max_counting_lines = 64;

    LinePlanner(const LineProblem &problem, const ITensorInfo &input, const CLDeviceDescription &device,
                const LineTuning &tuning, const LineVectors &vectors);

    /** The positions that a streaming work-item loads at once. */
    size_t streaming_chunk() const;

    /** For a pass that streams the lines through groups of up to @p group_size work-items and @p max_lines lines.
     *  It has no more than about @p items work-items, unless whole lines need more.
     */
    LineTiling streaming(size_t group_size, size_t max_lines, size_t items = SIZE_MAX) const;

    bool is_long_enough_to_split() const;

    /** For splitting whole lines into cores and tails. */
    LineTiling splitting(size_t group_size) const;

    /** Whether that tiling has work-items enough, and not too much work for each. */
    bool suits_splitting(const LineTiling &tiling) const;

    /** For bracketing the quantiles of whole rows; nothing for columns. */
    std::optional<LineTiling> bracketing(size_t group_size) const;

    /** For merging each line's @p parts. */
    LineTiling folding(size_t parts, size_t group_size) const;

    /** A work-item for each line. */
    static LineTiling line_by_line(size_t group_size);

    struct Residence
    {
        LineTiling tiling;
        size_t capacity;  /**< Values that each work-item holds. */
        size_t in_bounds; /**< How many of those need no check for the end of the line. */
    };

    /** For holding whole lines, with @p value_bytes for each value, in registers; nothing if they do not fit. */
    std::optional<Residence> resident(size_t value_bytes, bool needs_ranks, size_t group_size) const;

private:
    size_t max_item_values() const;
    LineTiling tiled(size_t lanes, size_t adjacent, size_t max_lines) const;

    LineVectors _vectors;
    size_t _lines; // with those of a vector as one
    size_t _length;
    bool _are_alike;    // else some lines are shorter
    size_t _neighbours; // lines that lie closer together in memory than the positions of one
    size_t _compute_units;
    LineTuning _tuning;
};
} // namespace clstat_v1
} // namespace arm_compute
