#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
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
    /** As Piece in cl_kernels/video/job.h. */
    struct Piece
    {
        uint32_t first_tile;
        uint32_t tiles;
        uint32_t first_part;
        uint32_t begin;
        uint32_t end;
    };

    struct Launch
    {
        Piece piece;
        size_t parts;
    };

    /** How a kernel goes through the candidates. */
    enum class Sweep
    {
        InTieOrder,
        Sliding
    };

    /** Of Scale in cl_kernels/video/scale.h. */
    static constexpr size_t scale_bytes = sizeof(uint32_t) * (2 + 2 * 272);

    /** The kernels' own limit on a work-group is @p max_group. */
    PatchSearchPlan(const PatchSearchProblem &problem, const CLDeviceDescription &device,
                    const PatchSearchTuning &tuning, size_t max_group);

    /** Whether work-groups share tiles through local memory. */
    bool shares_tiles() const;
    /** Whether the K best are bounded, collected and sorted, as cl_kernels/patch_search_collect.cl does. */
    bool collects() const;
    /** Whether columns slide down the window, as in cl_kernels/video/sliding.h. The pass for the bounds never does. */
    bool slides() const;
    bool is_half() const;
    /** Whether the frames are brought into a float's range, as cl_kernels/patch_scale.cl does. */
    bool is_scaled() const;
    /** Whether each value is staged as three floats. */
    bool is_split() const;
    size_t group_size() const;

    /** The kernel that fills the lists, or when collecting, finds the winners that give the bounds. */
    const char *search_kernel() const;
    const char *collect_kernel() const;

    CLBuildOptions stage_options() const;
    CLBuildOptions search_options() const;
    CLBuildOptions report_options() const;

    /** Staged rows above each frame. */
    size_t rows_above() const;
    /** In words of the staged frames. */
    uint64_t staged_guard() const;
    uint64_t staged_frame() const;
    uint64_t staged_bytes() const;
    /** The most that scaled values may differ by in half precision. */
    float largest_half_difference() const;

    size_t match_bytes() const;
    /** Entries of each query's final list. */
    size_t list_length() const;
    /** When collecting: the parts that candidates are dealt to, those that give the bound, and the room for finds. */
    size_t dealt_parts() const;
    size_t bounding_parts() const;
    size_t room_for_finds() const;
    /** Rows of queries that are searched together. */
    size_t band_rows() const;

    /** The launches that cover @p parts of a band of @p rows, when @p slots frames are in reach. */
    std::vector<Launch> launches(Sweep sweep, size_t rows, size_t slots, size_t parts) const;

private:
    enum class Arithmetic
    {
        Bytes,
        Shorts,
        Words,
        Floats,
        Halves
    };

    /** See cl_kernels/video/tile.h. */
    struct SharedTile
    {
        size_t group;
        size_t rows;
        size_t columns;
        size_t segment;
        size_t pitch;
        size_t batch;
    };

    static Arithmetic arithmetic_for(const PatchSearchProblem &problem, const CLDeviceDescription &device);
    std::optional<SharedTile> fit_shared_tile(uint64_t local_memory, size_t max_group) const;
    bool has_narrow_patch() const;
    bool may_slide() const;
    size_t most_thinning() const;
    CLBuildOptions rank_options() const;
    CLBuildOptions staged_options() const;
    size_t span(size_t queries) const;
    size_t tile_rows() const;
    size_t pixel_words() const;
    size_t planes() const;
    size_t column_words() const;
    size_t lanes() const;
    unsigned tag_bits() const;

    PatchSearchProblem _problem;
    PatchSearchTuning _tuning;
    Arithmetic _arithmetic;
    CLDeviceDescription _device;
    std::optional<SharedTile> _shared;
    /** Queries along the side of a work-item's own tile. */
    size_t _side{1};
};
} // namespace clstat_v1
} // namespace arm_compute
