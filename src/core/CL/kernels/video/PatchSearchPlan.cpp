#include "src/core/CL/kernels/video/PatchSearchPlan.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t strip_columns = device::STRIP;
// Beyond this step a shared tile pays only if its patches overlap by half.
constexpr size_t short_step = 8;
constexpr size_t min_shared_rows = 4;
// Fewer steps than this are not worth a work-item's start and end.
constexpr uint64_t min_steps = 32;
// Work-items that keep a mobile GPU busy.
constexpr uint64_t enough_items = 4096;

size_t power_of_two_within(size_t value)
{
    size_t power = 1;
    while (2 * power <= value)
    {
        power *= 2;
    }
    return power;
}
} // namespace

PatchSearchPlan::PatchSearchPlan(const PatchSearchProblem &problem, const CLDeviceDescription &device,
                                 const PatchSearchTuning &tuning, size_t max_group)
    : _problem(problem), _tuning(tuning), _arithmetic(arithmetic_for(problem, device))
{
    _tuning.list_bytes = std::min(tuning.list_bytes, device.max_allocation_size);
    _tuning.lanes.group = static_cast<unsigned>(std::min<size_t>(tuning.lanes.group, max_group));
    const size_t step = problem.info.step;
    if (!problem.has_flow_per_query && step <= problem.info.patch_width)
    {
        _side = std::clamp<size_t>(tuning.lanes.pixels / step, 1, std::max(tuning.lanes.queries, 1U));
        if (tuning.tiles.narrow_group != 0 && (step <= short_step || 2 * step <= problem.info.patch_width))
        {
            _shared = fit_shared_tile(device.local_memory_size, max_group);
        }
    }
    if (!_shared && tuning.lanes.queries == 0)
    {
        _row = fit_row_tile();
    }
}

PatchSearchPlan::Arithmetic PatchSearchPlan::arithmetic_for(const PatchSearchProblem &problem,
                                                            const CLDeviceDescription &device)
{
    const size_t bytes = data_size_from_type(problem.data_type);
    // Halves are made from floats, which would lose the small differences of wider types.
    if (problem.info.half_precision && device.fp16 && (bytes <= 2 || problem.data_type == DataType::F32))
    {
        return Arithmetic::Halves;
    }
    if (is_data_type_float(problem.data_type))
    {
        return Arithmetic::Floats;
    }
    return bytes == 1 ? Arithmetic::Bytes : (bytes == 2 ? Arithmetic::Shorts : Arithmetic::Words);
}

std::optional<PatchSearchPlan::SharedTile> PatchSearchPlan::fit_shared_tile(uint64_t local_memory,
                                                                            size_t max_group) const
{
    const PatchSearchTuning::Tiles &wish = _tuning.tiles;
    const size_t patch = _problem.info.patch_width;
    const size_t step = _problem.info.step;
    const size_t wished_group = 8 * patch <= wish.narrow_group ? wish.narrow_group : wish.wide_group;

    SharedTile tile{};
    tile.group = std::min(wished_group, max_group / strip_columns * strip_columns);
    if (4 * patch > 3 * tile.group)
    {
        return std::nullopt;
    }
    tile.columns = (tile.group - patch) / step + 1;
    tile.batch = std::min<size_t>(wish.batch, tile.group);
    if (tag_bits() != 0)
    {
        tile.batch = std::min(tile.batch, (size_t{1} << tag_bits()) - 1);
    }

    const size_t cost_bytes = match_bytes() / 2;
    const size_t queue_bytes = _problem.info.best ? wish.queue * (cost_bytes + 8) : 0;
    const size_t other_bytes = 16 * tile.batch + queue_bytes + 64;
    // A sliding column takes registers too, and beside a narrow patch, half the rows waste little.
    const size_t height = may_slide() && has_narrow_patch() ? wish.height / 2 : wish.height;
    tile.rows = std::max(power_of_two_within(height / step), min_shared_rows);
    for (; tile.rows >= min_shared_rows; tile.rows /= 2)
    {
        const size_t segments = tile.group / tile.rows;
        tile.segment = divide_up(tile.columns, segments);
        while (tile.segment * step % 4 != 0)
        {
            ++tile.segment;
        }
        // An odd number of vectors between rows spreads their reads over all the banks.
        tile.pitch = 4 * (divide_up(std::max(span(ceil_to_multiple(tile.columns, tile.segment)), tile.group), 4) | 1);
        if (tile.rows * tile.pitch * cost_bytes + other_bytes <= local_memory)
        {
            tile.holds_own = column_words(tile.rows) <= wish.held_words;
            return tile;
        }
    }
    return std::nullopt;
}

std::optional<PatchSearchPlan::RowTile> PatchSearchPlan::fit_row_tile() const
{
    // The kernel finds its way within a window by offsets of 32 bits.
    constexpr uint64_t lanes = device::ROW_LANES;
    if ((uint64_t{_problem.width} + lanes) * pixel_words() * sizeof(uint32_t) * (max_window_width + 1) > INT32_MAX)
    {
        return std::nullopt;
    }

    const PatchSearchInfo &info = _problem.info;
    const size_t length = std::max(info.best.value_or(0), 2U) - 1;
    // Sums of several queries are rounded twice a line and once a word, and the bound on their error allows so many.
    const size_t roundings = (2 * _problem.channels + 1) * info.patch_width;
    const bool is_precise = has_exact_sums() || roundings <= (is_half() ? 64 : 160);
    const bool may_share = !_problem.has_flow_per_query && lanes % info.step == 0 && info.patch_width >= lanes;
    const size_t fitting = is_split() ? 1 : (has_wide_costs() ? lanes / 2 : lanes);

    RowTile tile{};
    tile.columns = is_precise && may_share ? std::min<size_t>(lanes / info.step, fitting) : 1;
    // A few lengths serve every K, so that a new one seldom compiles.
    const size_t keys = length == 1 ? 1 : length | 7U;
    const uint64_t tags = std::min(UINT32_MAX / (greatest_byte_distance() + 1), most_tags);
    const uint64_t candidates = uint64_t{info.best ? _problem.slots : 1} * info.window_width * info.window_width;
    // Lists in registers are worth half of the queries, but not more.
    const size_t keyed_columns = std::min<size_t>(tile.columns, _tuning.lanes.keys / keys);
    if (_arithmetic == Arithmetic::Bytes && candidates <= tags && 2 * keyed_columns >= tile.columns)
    {
        tile.columns = keyed_columns;
        tile.keys = keys;
        tile.tags = static_cast<size_t>(tags);
    }
    tile.has_aligned_queries = tile.columns * info.step % lanes == 0;
    return tile;
}

const PatchSearchProblem &PatchSearchPlan::problem() const
{
    return _problem;
}

const PatchSearchTuning &PatchSearchPlan::tuning() const
{
    return _tuning;
}

PatchSearchPlan::Arithmetic PatchSearchPlan::arithmetic() const
{
    return _arithmetic;
}

const std::optional<PatchSearchPlan::SharedTile> &PatchSearchPlan::shared_tile() const
{
    return _shared;
}

const std::optional<PatchSearchPlan::RowTile> &PatchSearchPlan::row_tile() const
{
    return _row;
}

bool PatchSearchPlan::shares_tiles() const
{
    return _shared.has_value();
}

bool PatchSearchPlan::collects() const
{
    return shares_tiles() && _problem.info.best.has_value();
}

bool PatchSearchPlan::has_narrow_patch() const
{
    return 2 * _problem.info.patch_width < _tuning.tiles.height;
}

bool PatchSearchPlan::may_slide() const
{
    const PatchSearchInfo &info = _problem.info;
    const bool has_words = _arithmetic == Arithmetic::Floats || _arithmetic == Arithmetic::Words;
    // Both passes for the K best must have one tile, and the first loses more in a low one than the second gains.
    const bool pays = !info.best || !has_narrow_patch();
    return _tuning.tiles.run != 0 && pays && has_words && info.step == 1 && pixel_words() == 1;
}

bool PatchSearchPlan::slides() const
{
    return shares_tiles() && may_slide() && _shared->holds_own;
}

bool PatchSearchPlan::has_exact_sums() const
{
    return _arithmetic == Arithmetic::Bytes || _arithmetic == Arithmetic::Shorts;
}

bool PatchSearchPlan::has_wide_costs() const
{
    return _arithmetic == Arithmetic::Shorts;
}

bool PatchSearchPlan::is_packed() const
{
    return _arithmetic == Arithmetic::Bytes && (_shared || (_row && _tuning.lanes.packs_bytes));
}

bool PatchSearchPlan::is_half() const
{
    return _arithmetic == Arithmetic::Halves;
}

bool PatchSearchPlan::is_scaled() const
{
    return _arithmetic == Arithmetic::Floats && _problem.data_type != DataType::F16;
}

bool PatchSearchPlan::is_split() const
{
    return _problem.data_type == DataType::F64;
}

size_t PatchSearchPlan::group_size() const
{
    return _shared ? _shared->group : _tuning.lanes.group;
}

size_t PatchSearchPlan::span(size_t queries) const
{
    return (queries - 1) * _problem.info.step + _problem.info.patch_width;
}

size_t PatchSearchPlan::tile_rows() const
{
    return _shared ? _shared->rows : _side;
}

size_t PatchSearchPlan::tile_columns() const
{
    return _shared ? _shared->columns : (_row ? _row->columns : _side);
}

size_t PatchSearchPlan::pixel_words() const
{
    return _problem.channels * (is_split() ? 3 : 1);
}

size_t PatchSearchPlan::planes() const
{
    return is_packed() ? 1 : pixel_words();
}

size_t PatchSearchPlan::column_words(size_t rows) const
{
    return _arithmetic == Arithmetic::Bytes ? divide_up(span(rows), _problem.channels == 1 ? 4 : 1)
                                            : span(rows) * pixel_words();
}

size_t PatchSearchPlan::lanes() const
{
    return _row || has_wide_costs() ? size_t{device::ROW_LANES} : _tuning.lanes.count;
}

uint64_t PatchSearchPlan::greatest_byte_distance() const
{
    const uint64_t patch = _problem.info.patch_width;
    return patch * patch * _problem.channels * (_problem.info.distance == PatchDistance::L1 ? 255 : 255 * 255);
}

unsigned PatchSearchPlan::tag_bits() const
{
    if (_arithmetic != Arithmetic::Bytes)
    {
        return 0;
    }
    // One value above the greatest distance stands for no match.
    const uint64_t values = greatest_byte_distance() + 2;
    unsigned bits = 8;
    while (values << bits > uint64_t{1} << 32)
    {
        --bits;
    }
    return bits;
}

size_t PatchSearchPlan::rows_above() const
{
    return _shared ? device::ROWS_ABOVE : 0;
}

uint64_t PatchSearchPlan::staged_guard() const
{
    // A tile that has one candidate inside the frame reaches at most its own size beyond it, or a window more.
    const uint64_t reach = span(tile_rows()) + 4 + (slides() ? max_window_width + 2 * _tuning.tiles.run : 0);
    if (_shared)
    {
        return reach * planes() * strip_columns;
    }
    const uint64_t guard = reach * (planes() * staged_pitch() + 1) + lanes();
    // Rows of queries start at an aligned word.
    return _row ? ceil_to_multiple(guard + _problem.region.x, lanes()) - _problem.region.x : guard;
}

uint64_t PatchSearchPlan::staged_pitch() const
{
    return ceil_to_multiple(_problem.width, _shared ? strip_columns : (_row ? lanes() : 1));
}

uint64_t PatchSearchPlan::staged_frame() const
{
    return staged_pitch() * (rows_above() + _problem.height) * planes();
}

uint64_t PatchSearchPlan::staged_bytes() const
{
    const std::array<uint64_t, 5> word_bytes{is_packed() ? 4U : 1U, 2, 4, 4, 2};
    return (2 * staged_guard() + _problem.slots * staged_frame()) * word_bytes.at(static_cast<size_t>(_arithmetic));
}

float PatchSearchPlan::largest_half_difference() const
{
    // Half of the greatest half-precision value leaves room for all the roundings of a sum.
    const auto terms = static_cast<float>(_problem.channels * _problem.info.patch_width * _problem.info.patch_width);
    const float term = 32768 / terms;
    return _problem.info.distance == PatchDistance::L1 ? term : std::sqrt(term);
}

size_t PatchSearchPlan::match_bytes() const
{
    return has_wide_costs() ? 16 : 8;
}

size_t PatchSearchPlan::list_length() const
{
    return _problem.info.best.value_or(_problem.slots) - 1;
}

size_t PatchSearchPlan::list_columns() const
{
    return _row ? ceil_to_multiple(_problem.columns, _row->columns) : _problem.columns;
}

size_t PatchSearchPlan::most_subsampling() const
{
    // Bytes and sparse queries have cheap distances, beside what more hits would cost.
    return _problem.info.step == 1 && _arithmetic != Arithmetic::Bytes ? _tuning.tiles.subsampling : 1;
}

size_t PatchSearchPlan::candidate_parts() const
{
    const size_t candidates = _problem.slots * _problem.info.window_width * _problem.info.window_width;
    const size_t needed = std::max<size_t>(list_length(), 1) * _tuning.tiles.per_match;
    return bounding_parts() * std::clamp<size_t>(candidates / needed, 1, most_subsampling());
}

size_t PatchSearchPlan::bounding_parts() const
{
    return collects() ? std::max<size_t>(16, 2 * list_length()) : 0;
}

size_t PatchSearchPlan::room_for_hits() const
{
    // Taken from the best down, that many candidates fall into enough different parts but once in 10^8 times.
    const size_t needed = most_subsampling() * (5 * list_length() / 2 + 24);
    return collects() ? divide_up(needed * _tuning.tiles.room_percent, 100) : 0;
}

size_t PatchSearchPlan::band_rows() const
{
    const size_t entries = std::max<size_t>(list_length() + std::max(bounding_parts(), room_for_hits()), 1);
    const uint64_t fitting = _tuning.list_bytes / (uint64_t{entries} * match_bytes() * list_columns());
    const uint64_t bands = divide_up(_problem.rows, std::max<uint64_t>(fitting / tile_rows(), 1) * tile_rows());
    return std::min<size_t>(ceil_to_multiple(divide_up(_problem.rows, bands), tile_rows()), _problem.rows);
}

void PatchSearchPlan::list_launches(Traversal traversal, size_t rows, size_t slots, size_t parts,
                                    std::vector<Launch> &launches) const
{
    const uint64_t window = _problem.info.window_width;
    const uint64_t frames = _problem.info.best ? slots : 1;
    const uint64_t height = span(tile_rows());
    const uint64_t tiles = divide_up(_problem.columns, tile_columns()) * divide_up(rows, tile_rows());

    uint64_t steps = 0;
    uint64_t step_work = 0;
    uint64_t step_loops = 0;
    // Aligned lanes may start left of the window.
    const uint64_t end_column = window + (_row ? lanes() - 1 : 0);
    uint64_t columns_at_once = end_column;
    if (traversal == Traversal::Sliding)
    {
        steps = window;
        step_work = _shared->group * height * window;
        step_loops = 2 * window * (collects() ? _shared->segment : 1);
    }
    else if (traversal == Traversal::InTieOrder)
    {
        steps = divide_up(frames * window * window, collects() ? candidate_parts() : 1);
        step_work = _shared->group * height * pixel_words();
        step_loops = 2 * _shared->segment;
    }
    else
    {
        const uint64_t insertion = _problem.info.best.value_or(1) + 1;
        const uint64_t lines = is_packed() ? column_words(1) : height * pixel_words();
        // A driver need not unroll the loops along a line.
        const uint64_t sum_loops = _row ? lines * (span(tile_columns()) + 2 * lanes()) : height * height / 2;
        const uint64_t loops = sum_loops + tile_rows() * tile_columns() * (lanes() * insertion + 4);
        const uint64_t across = std::clamp<uint64_t>(_tuning.item_loops / loops, 1, divide_up(end_column, lanes()));
        columns_at_once = across * lanes();
        steps = window;
        step_work = columns_at_once * span(tile_columns()) * lines;
        step_loops = across * loops;
    }

    // Short stretches of steps come first, since they keep all the tiles in flight. But each loads its lists again.
    const bool shares_lists = traversal == Traversal::ByRows && _problem.info.best;
    const uint64_t all_tiles = shares_lists ? tiles : tiles * parts;
    const uint64_t work = std::max<uint64_t>(_tuning.launch_work / step_work, 1);
    const uint64_t longest =
        std::clamp<uint64_t>(work / (_row ? std::min(all_tiles, enough_items) : all_tiles), 1, steps);
    const uint64_t allowed = std::clamp<uint64_t>(
        _tuning.item_loops / step_loops, 1, std::max(longest, traversal == Traversal::InTieOrder ? min_steps : 1));
    const uint64_t stretch = divide_up(steps, divide_up(steps, allowed));
    const uint64_t parts_at_once = std::clamp<uint64_t>(work / (stretch * tiles), 1, shares_lists ? 1 : UINT16_MAX);
    const uint64_t tiles_at_once = std::max<uint64_t>(work / stretch, 1);

    launches.clear();
    for (uint64_t part = 0; part < parts; part += parts_at_once)
    {
        for (uint64_t tile = 0; tile < tiles; tile += tiles_at_once)
        {
            for (uint64_t begin = 0; begin < steps; begin += stretch)
            {
                for (uint64_t column = 0; column < end_column; column += columns_at_once)
                {
                    device::PatchLaunch launch{};
                    launch.first_tile = static_cast<uint32_t>(tile);
                    launch.tiles = static_cast<uint32_t>(std::min(tiles_at_once, tiles - tile));
                    launch.first_part = static_cast<uint32_t>(part);
                    launch.begin = static_cast<uint32_t>(begin);
                    launch.end = static_cast<uint32_t>(std::min(begin + stretch, steps));
                    launch.first_column = static_cast<int32_t>(column);
                    launch.end_column = static_cast<int32_t>(std::min(column + columns_at_once, end_column));
                    const bool ends_part = launch.end == steps && column + columns_at_once >= end_column;
                    launch.starts_lists = begin == 0 && column == 0 && (!shares_lists || part == 0) ? 1 : 0;
                    launch.ends_lists = ends_part && (!shares_lists || part + 1 == parts) ? 1 : 0;
                    launches.push_back({launch, static_cast<size_t>(std::min<uint64_t>(parts_at_once, parts - part))});
                }
            }
        }
    }
}
} // namespace clstat_v1
} // namespace arm_compute
