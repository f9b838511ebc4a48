#include "tools/clstat/input/Regions.h"

#include "arm_compute/core/Utils.h"
#include "tools/clstat/Mapping.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
size_t tile_start(size_t tile, size_t tiles, size_t size)
{
    return static_cast<size_t>(uint64_t{tile} * size / tiles);
}

size_t tile_at(size_t position, size_t tiles, size_t size)
{
    return static_cast<size_t>(((uint64_t{position} + 1) * tiles - 1) / size);
}

/** For the rectangle of @p box. The default radius is that of the whole stack. */
Rings moved(Rings rings, const Stack &stack, const Box &box)
{
    const ImageRegion &part = stack.region();
    rings.x -= static_cast<double>(part.x);
    rings.y -= static_cast<double>(part.y);
    const auto farthest = [](double centre, size_t size)
    {
        return std::max(std::abs(centre), std::abs(static_cast<double>(size - 1) - centre));
    };
    if (!rings.radius && box.area() != stack.box().area())
    {
        rings.radius = std::hypot(farthest(rings.x, part.width), farthest(rings.y, part.height));
    }
    rings.x -= static_cast<double>(box.x.first);
    rings.y -= static_cast<double>(box.y.first);
    return rings;
}
} // namespace

Regions::Regions(CLRuntimeContext &context, const RegionOptions &options, const InputOptions &input)
    : _context(context), _options(options), _input(input)
{
    _count = options.grid ? options.grid->columns * options.grid->rows : (options.rings ? options.rings->count : 1);
    if (!options.labels)
    {
        return;
    }
    FrameOptions own = companion_options(*options.labels, input);
    own.read.as_indices = true;
    _file.emplace(std::vector{*options.labels}, own);
    _file->report_bad_values("making no region of", "");
    const io::ImageLayout &layout = _file->layout();
    if (layout.frames != 1 || layout.channels != 1)
    {
        throw io::FileError(_file->name(), "it has " + io::counted(layout.frames, "frame") + " of " +
                                               io::counted(layout.channels, "channel") +
                                               ", but labels must be one grey image");
    }
    for (const io::Span &rows : io::blocks_of({0, layout.height}, layout.row_bytes()))
    {
        const std::vector<int32_t> labels = read_labels(rows);
        _count =
            std::max(_count, static_cast<size_t>(std::max(*std::max_element(labels.begin(), labels.end()), 0)) + 1);
    }
}

std::vector<int32_t> Regions::read_labels(io::Span rows)
{
    const io::ImageLayout &layout = _file->layout();
    std::vector<uint8_t> values(rows.count * layout.row_bytes());
    std::vector<uint8_t> good(rows.count * layout.width);
    _file->read({0, rows}, values.data(), good.data());
    const io::SampleType type = io::SampleType::of(layout.data_type);
    std::vector<int32_t> labels(rows.count * layout.width);
    for (size_t i = 0; i < labels.size(); ++i)
    {
        const double label = good[i] != 0 ? type.value_at(values.data(), i) : -1;
        if (label != std::trunc(label) || label >= CLRegions::max_regions)
        {
            throw io::FileError(_file->name(), "the label at (" + std::to_string(i % layout.width) + ", " +
                                                   std::to_string(rows.first + i / layout.width) + ") is " +
                                                   Value::real(label).text() + "; labels must be whole numbers below " +
                                                   std::to_string(CLRegions::max_regions));
        }
        labels[i] = static_cast<int32_t>(std::max(label, -1.0));
    }
    return labels;
}

bool Regions::is_given() const
{
    return _options.is_given();
}

size_t Regions::count() const
{
    return _count;
}

Record Regions::field(size_t region) const
{
    return is_given() ? Record{{"region", Value::count(region)}} : Record();
}

void Regions::check_against(const Stack &stack) const
{
    using io::size_text;
    const io::ImageLayout &whole = stack.whole_layout();
    if (_file && (_file->layout().width != whole.width || _file->layout().height != whole.height))
    {
        throw io::FileError(stack.name(), "the labels " + _file->name() + " are " +
                                              size_text(_file->layout().width, _file->layout().height) +
                                              " but the image is " + size_text(whole.width, whole.height) +
                                              "; they must have the same size");
    }
    const ImageRegion &part = stack.region();
    if (const auto &grid = _options.grid; grid && (grid->columns > part.width || grid->rows > part.height))
    {
        throw io::FileError(stack.name(), "--grid is " + size_text(grid->columns, grid->rows) + " but " +
                                              (_input.region ? "--roi" : "the image") + " is only " +
                                              size_text(part.width, part.height) + "; a tile needs at least a pixel");
    }
}

Cost Regions::cost(const Stack &stack, uint64_t result_bytes, bool needs_labels) const
{
    Cost cost;
    cost.frame = _count * stack.layout().channels * result_bytes;
    if (_options.labels || _options.rings || (_options.grid && needs_labels))
    {
        // The library groups the labels on the host, keeps the pixels' places, and copies values and mask by them.
        cost.pixel = 20;
        cost.value = static_cast<double>(data_size_from_type(stack.layout().data_type) + 1);
    }
    return cost;
}

Plan Regions::unsplit(const Budget &budget, Stack &stack, const Box &whole, const Cost &cost) const
{
    const Reduction frame{{Axis::X, Axis::Y}};
    if (std::optional<Plan> plan = budget.plan(stack, whole, frame, cost))
    {
        return *plan;
    }
    if (!_options.grid)
    {
        budget.refuse(stack, "the regions of one frame");
    }
    Plan plan{&stack, whole, {}};
    for (size_t index = whole.frames.first; index < whole.frames.end(); ++index)
    {
        for (size_t row = 0; row < _options.grid->rows; ++row)
        {
            const size_t top = tile_start(row, _options.grid->rows, whole.y.count);
            const size_t bottom = tile_start(row + 1, _options.grid->rows, whole.y.count);
            plan.boxes.push_back(whole.with(Axis::Frame, {index, 1}).with(Axis::Y, {top, bottom - top}));
            if (!budget.holds_two(plan, plan.boxes.back(), cost))
            {
                budget.refuse(stack, "one row of tiles");
            }
        }
    }
    return plan;
}

void Regions::write_labels(const Stack &stack, const Box &box, int32_t *destination)
{
    const ImageRegion &part = stack.region();
    if (const auto &grid = _options.grid)
    {
        for (size_t y = box.y.first; y < box.y.end(); ++y)
        {
            for (size_t x = box.x.first; x < box.x.end(); ++x)
            {
                *destination++ = static_cast<int32_t>(tile_at(y, grid->rows, part.height) * grid->columns +
                                                      tile_at(x, grid->columns, part.width));
            }
        }
        return;
    }
    for (const io::Span &rows : io::blocks_of({part.y + box.y.first, box.y.count}, _file->layout().row_bytes()))
    {
        const std::vector<int32_t> labels = read_labels(rows);
        for (size_t y = 0; y < rows.count; ++y)
        {
            destination =
                std::copy_n(&labels[y * _file->layout().width + part.x + box.x.first], box.x.count, destination);
        }
    }
}

CLRegions Regions::make(const Stack &stack, const Box &box)
{
    if (_options.rings)
    {
        return CLRegions::rings(box.x.count, box.y.count, moved(*_options.rings, stack, box), &_context);
    }
    if (_options.grid && box.area() == stack.box().area())
    {
        return CLRegions::tiles(box.x.count, box.y.count, *_options.grid, &_context);
    }
    CLTensor labels(&_context);
    labels.allocator()->init(TensorInfo(TensorShape(box.x.count, box.y.count), 1, DataType::S32));
    labels.allocator()->allocate();
    {
        const Mapping mapping(labels);
        write_labels(stack, box, reinterpret_cast<int32_t *>(labels.buffer()));
    }
    return CLRegions(&labels, _count, &_context);
}

const CLRegions &Regions::labelled(const Stack &stack, const Box &box)
{
    const Reduction others{{Axis::Channel, Axis::Frame}};
    const std::pair part(stack.box().without(others), box.without(others));
    if (_labelled_part != part)
    {
        _labelled_part.reset();
        _labelled.reset();
        _labelled = make(stack, box);
        _labelled_part = part;
    }
    return *_labelled;
}
} // namespace clstat::cli
