#pragma once

#include "src/core/CL/cl_kernels/shared/patch_search.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"
#include "src/core/video/PatchSearchProblem.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Which kernels do a search on a device, in what shapes and launches, and with how much scratch. */
class PatchSearchPlan
{
public:
    /** What is staged, and so how distances are summed. */
    enum class Arithmetic
    {
        Bytes,
        Shorts,
        Words,
        Floats,
        Halves
    };

    /** The options of cl_kernels/video/tile.h. */
    struct SharedTile
    {
        size_t group;
        size_t rows;
        size_t columns;
        size_t segment;
        size_t pitch;
        size_t batch;
        bool holds_own;
    };

    /** The options of cl_kernels/video/row_tile.h. */
    struct RowTile
    {
        size_t columns;
        bool has_aligned_queries;
        size_t keys; /**< 0 for lists in global memory. */
        size_t tags;
    };

    struct Launch
    {
        device::PatchLaunch work;
        size_t parts;
    };

    /** How a kernel goes through the candidates. */
    enum class Traversal
    {
        InTieOrder,
        Sliding,
        ByRows
    };

    /** Of a RowTile. */
    static constexpr uint64_t most_tags = 8192;

    /** The kernels' own limit on a work-group is @p max_group. */
    PatchSearchPlan(const PatchSearchProblem &problem, const CLDeviceDescription &device,
                    const PatchSearchTuning &tuning, size_t max_group);

    const PatchSearchProblem &problem() const;
    const PatchSearchTuning &tuning() const;
    Arithmetic arithmetic() const;
    /** With neither of these, each work-item takes a square of tile_rows(), at lanes() candidates a time. */
    const std::optional<SharedTile> &shared_tile() const;
    const std::optional<RowTile> &row_tile() const;
    size_t tile_rows() const;
    size_t lanes() const;
    /** Low bits that a distance can spare in a word. */
    unsigned tag_bits() const;

    /** Whether work-groups share tiles through local memory. */
    bool shares_tiles() const;
    /** Whether the K best are bounded, collected and sorted, as cl_kernels/patch_collect_tiles.cl does. */
    bool collects() const;
    /** Whether columns slide down the window, as in cl_kernels/video/sliding.h. The pass for the bounds never does. */
    bool slides() const;
    bool has_exact_sums() const;
    bool has_wide_costs() const;
    /** Whether a staged word holds four bytes. */
    bool is_packed() const;
    bool is_half() const;
    /** Whether the frames are brought into a float's range, as cl_kernels/patch_scale.cl does. */
    bool is_scaled() const;
    /** Whether each value is staged as three floats. */
    bool is_split() const;
    size_t group_size() const;

    /** Staged rows above each frame. */
    size_t rows_above() const;
    /** In words of the staged frames. */
    uint64_t staged_guard() const;
    uint64_t staged_pitch() const;
    uint64_t staged_frame() const;
    uint64_t staged_bytes() const;
    /** The most that scaled values may differ by in half precision. */
    float largest_half_difference() const;

    size_t match_bytes() const;
    /** Entries of each query's final list. */
    size_t list_length() const;
    /** Lists in a row of queries, which may have room for more. */
    size_t list_columns() const;
    /** When collecting: the parts that all candidates are divided into, those that give the bound, and the room for
     * hits. */
    size_t candidate_parts() const;
    size_t bounding_parts() const;
    size_t room_for_hits() const;
    /** Rows of queries that are searched together. */
    size_t band_rows() const;

    /** The launches that cover @p parts of a band of @p rows, when @p slots frames are in reach. */
    void list_launches(Traversal traversal, size_t rows, size_t slots, size_t parts,
                       std::vector<Launch> &launches) const;

private:
    static Arithmetic arithmetic_for(const PatchSearchProblem &problem, const CLDeviceDescription &device);
    std::optional<SharedTile> fit_shared_tile(uint64_t local_memory, size_t max_group) const;
    std::optional<RowTile> fit_row_tile() const;
    bool has_narrow_patch() const;
    bool may_slide() const;
    size_t most_subsampling() const;
    size_t span(size_t queries) const;
    size_t tile_columns() const;
    size_t pixel_words() const;
    size_t planes() const;
    size_t column_words(size_t rows) const;
    uint64_t greatest_byte_distance() const;

    PatchSearchProblem _problem;
    PatchSearchTuning _tuning;
    Arithmetic _arithmetic;
    std::optional<SharedTile> _shared;
    std::optional<RowTile> _row;
    /** Queries along the side of a work-item's square. */
    size_t _side{1};
};
} // namespace clstat_v1
} // namespace arm_compute
