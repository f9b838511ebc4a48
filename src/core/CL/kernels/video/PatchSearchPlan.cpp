#include "src/core/CL/kernels/video/PatchSearchPlan.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/Extensions.h"
#include "src/core/CL/kernels/KernelFilter.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t strip_columns = 32;
// Beyond this step a shared tile pays only if its patches overlap by half.
constexpr size_t short_step = 8;
constexpr size_t min_shared_rows = 4;
// Fewer steps than this are not worth a work-item's start and end.
constexpr uint64_t min_steps = 32;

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
    : _problem(problem), _tuning(tuning), _arithmetic(arithmetic_for(problem, device)), _device(device)
{
    _tuning.list_bytes = std::min(tuning.list_bytes, device.max_allocation_size);
    _tuning.lanes.group = static_cast<unsigned>(std::min<size_t>(tuning.lanes.group, max_group));
    const size_t step = problem.info.step;
    if (!problem.has_flow_per_query && step <= problem.info.patch_width)
    {
        _side = std::clamp<size_t>(tuning.lanes.pixels / step, 1, tuning.lanes.queries);
        if (tuning.tiles.narrow_group != 0 && (step <= short_step || 2 * step <= problem.info.patch_width))
        {
            _shared = fit_shared_tile(device.local_memory_size, max_group);
        }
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

    const size_t rank_bytes = match_bytes() / 2;
    const size_t queue_bytes = _problem.info.best ? wish.queue * (rank_bytes + 8) : 0;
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
        if (tile.rows * tile.pitch * rank_bytes + other_bytes <= local_memory)
        {
            return tile;
        }
    }
    return std::nullopt;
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
    return shares_tiles() && may_slide() && column_words() <= _tuning.tiles.held_words;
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

const char *PatchSearchPlan::search_kernel() const
{
    if (!shares_tiles())
    {
        return "search_lanes";
    }
    return slides() && !collects() ? "search_sliding" : "search_tiles";
}

const char *PatchSearchPlan::collect_kernel() const
{
    return slides() ? "collect_sliding" : "collect_matches";
}

size_t PatchSearchPlan::span(size_t queries) const
{
    return (queries - 1) * _problem.info.step + _problem.info.patch_width;
}

size_t PatchSearchPlan::tile_rows() const
{
    return _shared ? _shared->rows : _side;
}

size_t PatchSearchPlan::pixel_words() const
{
    return _problem.channels * (is_split() ? 3 : 1);
}

size_t PatchSearchPlan::planes() const
{
    return _shared && _arithmetic == Arithmetic::Bytes ? 1 : pixel_words();
}

size_t PatchSearchPlan::column_words() const
{
    const bool packs_rows = _arithmetic == Arithmetic::Bytes && _problem.channels == 1;
    return divide_up(span(tile_rows()), packs_rows ? 4 : 1) * planes();
}

size_t PatchSearchPlan::lanes() const
{
    return _arithmetic == Arithmetic::Shorts ? 4 : _tuning.lanes.count;
}

unsigned PatchSearchPlan::tag_bits() const
{
    if (_arithmetic != Arithmetic::Bytes)
    {
        return 0;
    }
    const uint64_t patch = _problem.info.patch_width;
    const uint64_t term = _problem.info.distance == PatchDistance::L1 ? 255 : 255 * 255;
    // One value above the greatest distance stands for no match.
    const uint64_t values = patch * patch * _problem.channels * term + 2;
    unsigned bits = 8;
    while (values << bits > uint64_t{1} << 32)
    {
        --bits;
    }
    return bits;
}

CLBuildOptions PatchSearchPlan::staged_options() const
{
    constexpr std::array<const char *, 5> names{"-DBYTES", "-DSHORTS", "-DWORDS", "-DFLOATS", "-DHALVES"};
    CLBuildOptions options = rank_options();
    options.add_option(names.at(static_cast<size_t>(_arithmetic)));
    options.add_option(define("CHANNELS", _problem.channels));
    options.add_option_if(shares_tiles(), "-DSTRIPS");
    return options;
}

CLBuildOptions PatchSearchPlan::stage_options() const
{
    CLBuildOptions options = staged_options();
    add_element_options(options, _problem.data_type);
    return options;
}

CLBuildOptions PatchSearchPlan::search_options() const
{
    const PatchSearchInfo &info = _problem.info;
    CLBuildOptions options = staged_options();
    options.add_option(define("PATCH", info.patch_width));
    options.add_option(define("STEP", tile_rows() == 1 ? 1 : info.step));
    options.add_option_if(info.distance == PatchDistance::L1, "-DL1");
    options.add_option_if(_device.inline_ptx, "-DINLINE_PTX");
    const bool has_whole_quads = _side == 1 || (info.patch_width % 4 == 0 && info.step % 4 == 0);
    if (uses_dot_product(_device) && _arithmetic == Arithmetic::Bytes && (_shared || has_whole_quads))
    {
        add_dot_product_options(options, _device);
    }
    if (!_shared)
    {
        options.add_option(define("TILE", _side));
        options.add_option(define("LANES", lanes()));
        return options;
    }
    options.add_option(define("GROUP", _shared->group));
    options.add_option(define("ROWS", _shared->rows));
    options.add_option(define("SEGMENT", _shared->segment));
    options.add_option(define("PITCH", _shared->pitch));
    options.add_option(define("BATCH", _shared->batch));
    options.add_option_if(slides(), define("RUN", _tuning.tiles.run));
    options.add_option(define("QUEUE", _tuning.tiles.queue));
    options.add_option_if(tag_bits() != 0, define("TAG_BITS", tag_bits()));
    options.add_option_if(column_words() <= _tuning.tiles.held_words, "-DHOLD_OWN");
    return options;
}

CLBuildOptions PatchSearchPlan::report_options() const
{
    CLBuildOptions options = rank_options();
    options.add_option_if(_arithmetic != Arithmetic::Bytes && _arithmetic != Arithmetic::Shorts, "-DFLOAT_RANKS");
    options.add_option_if(is_scaled(), "-DSCALED");
    return options;
}

CLBuildOptions PatchSearchPlan::rank_options() const
{
    CLBuildOptions options;
    options.add_option_if(_arithmetic == Arithmetic::Shorts, "-DWIDE_DISTANCES");
    options.add_option_if(is_half(), "-DHALVES");
    options.add_option_if(is_split(), "-DSPLIT");
    return options;
}

size_t PatchSearchPlan::rows_above() const
{
    return _shared ? 3 : 0;
}

uint64_t PatchSearchPlan::staged_guard() const
{
    // A tile that has one candidate inside the frame reaches at most its own size beyond it, or a window more.
    const uint64_t reach = span(tile_rows()) + 4 + (slides() ? max_window_width + 2 * _tuning.tiles.run : 0);
    return _shared ? reach * planes() * strip_columns : reach * (planes() * _problem.width + 1) + lanes();
}

uint64_t PatchSearchPlan::staged_frame() const
{
    const uint64_t width = _shared ? ceil_to_multiple(_problem.width, strip_columns) : _problem.width;
    return width * (rows_above() + _problem.height) * planes();
}

uint64_t PatchSearchPlan::staged_bytes() const
{
    const std::array<uint64_t, 5> word_bytes{_shared ? 4U : 1U, 2, 4, 4, 2};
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
    return _arithmetic == Arithmetic::Shorts ? 16 : 8;
}

size_t PatchSearchPlan::list_length() const
{
    return _problem.info.best.value_or(_problem.slots) - 1;
}

size_t PatchSearchPlan::most_thinning() const
{
    // Bytes and sparse queries have cheap distances, beside what more finds would cost.
    return _problem.info.step == 1 && _arithmetic != Arithmetic::Bytes ? _tuning.tiles.thinning : 1;
}

size_t PatchSearchPlan::dealt_parts() const
{
    const size_t candidates = _problem.slots * _problem.info.window_width * _problem.info.window_width;
    const size_t needed = std::max<size_t>(list_length(), 1) * _tuning.tiles.per_match;
    return bounding_parts() * std::clamp<size_t>(candidates / needed, 1, most_thinning());
}

size_t PatchSearchPlan::bounding_parts() const
{
    return collects() ? std::max<size_t>(16, 2 * list_length()) : 0;
}

size_t PatchSearchPlan::room_for_finds() const
{
    // Taken from the best down, that many candidates fall into enough different parts but once in 10^8 times.
    const size_t needed = most_thinning() * (5 * list_length() / 2 + 24);
    return collects() ? divide_up(needed * _tuning.tiles.room_percent, 100) : 0;
}

size_t PatchSearchPlan::band_rows() const
{
    const size_t entries = std::max<size_t>(list_length() + std::max(bounding_parts(), room_for_finds()), 1);
    const uint64_t fitting = _tuning.list_bytes / (uint64_t{entries} * match_bytes() * _problem.columns);
    const uint64_t bands = divide_up(_problem.rows, std::max<uint64_t>(fitting / tile_rows(), 1) * tile_rows());
    return std::min<size_t>(ceil_to_multiple(divide_up(_problem.rows, bands), tile_rows()), _problem.rows);
}

std::vector<PatchSearchPlan::Launch> PatchSearchPlan::launches(Sweep sweep, size_t rows, size_t slots,
                                                               size_t parts) const
{
    const uint64_t window = _problem.info.window_width;
    const uint64_t frames = _problem.info.best ? slots : 1;
    const uint64_t height = span(tile_rows());
    const uint64_t tiles =
        divide_up(_problem.columns, _shared ? _shared->columns : _side) * divide_up(rows, tile_rows());

    uint64_t steps = 0;
    uint64_t step_work = 0;
    uint64_t step_loops = 0;
    if (sweep == Sweep::Sliding)
    {
        steps = window;
        step_work = _shared->group * height * window;
        step_loops = 2 * window * (collects() ? _shared->segment : 1);
    }
    else if (_shared)
    {
        steps = divide_up(frames * window * window, collects() ? dealt_parts() : 1);
        step_work = _shared->group * height * pixel_words();
        step_loops = 2 * _shared->segment;
    }
    else
    {
        const uint64_t insertion = _problem.info.best.value_or(1) + 1;
        steps = frames * window * divide_up(window, lanes());
        step_work = height * height * lanes() * pixel_words();
        step_loops = height * height / 2 + _side * _side * (lanes() * insertion + 4);
    }

    // Short stretches of steps come first, since they keep all the tiles in flight.
    const uint64_t work = std::max<uint64_t>(_tuning.launch_work / step_work, 1);
    const uint64_t longest = std::clamp<uint64_t>(work / (tiles * parts), 1, steps);
    const uint64_t allowed = std::clamp<uint64_t>(_tuning.item_loops / step_loops, 1,
                                                  std::max(longest, sweep == Sweep::Sliding ? 1 : min_steps));
    const uint64_t stretch = divide_up(steps, divide_up(steps, allowed));
    const uint64_t parts_at_once = std::clamp<uint64_t>(work / (stretch * tiles), 1, UINT16_MAX);
    const uint64_t tiles_at_once = std::max<uint64_t>(work / stretch, 1);

    std::vector<Launch> launches;
    for (uint64_t part = 0; part < parts; part += parts_at_once)
    {
        for (uint64_t tile = 0; tile < tiles; tile += tiles_at_once)
        {
            for (uint64_t begin = 0; begin < steps; begin += stretch)
            {
                const Piece piece{static_cast<uint32_t>(tile),
                                  static_cast<uint32_t>(std::min(tiles_at_once, tiles - tile)),
                                  static_cast<uint32_t>(part), static_cast<uint32_t>(begin),
                                  static_cast<uint32_t>(std::min(begin + stretch, steps))};
                launches.push_back({piece, static_cast<size_t>(std::min<uint64_t>(parts_at_once, parts - part))});
            }
        }
    }
    return launches;
}
} // namespace clstat_v1
} // namespace arm_compute
