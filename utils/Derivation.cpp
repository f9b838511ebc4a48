#include "utils/Derivation.h"

#include "utils/fits/DeriveHeader.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace clstat::io
{
namespace
{
using Kind = AxisChange::Kind;

auto find_axis(std::vector<ArrayAxis> &axes, AxisName name)
{
    return std::find_if(axes.begin(), axes.end(), [name](const ArrayAxis &axis) { return axis.name == name; });
}

ArrayAxis changed(ArrayAxis axis, const AxisChange &change)
{
    axis.size = change.kind == Kind::Tiled ? change.tiles : change.count;
    if (axis.scale)
    {
        const Sampling sampling = sampling_of(change);
        axis.scale->origin += sampling.start * axis.scale->step;
        axis.scale->step *= sampling.spacing;
    }
    return axis;
}

std::vector<ArrayAxis> derive_axes(const std::vector<ArrayAxis> &axes, const std::vector<AxisChange> &changes)
{
    const auto added = std::count_if(changes.begin(), changes.end(),
                                     [](const AxisChange &change) { return change.kind == Kind::Added; });
    if (changes.size() - static_cast<size_t>(added) != axes.size())
    {
        throw std::logic_error("an operation must say what becomes of each axis of its input");
    }
    std::vector<ArrayAxis> result;
    auto axis = axes.begin();
    for (const AxisChange &change : changes)
    {
        const ArrayAxis own = change.kind == Kind::Added ? ArrayAxis() : *axis++;
        result.insert(result.end(), change.kind == Kind::Reduced ? 0 : 1, changed(own, change));
    }
    return result;
}

VideoTags derive_video(const Description &input, const Operation &operation)
{
    VideoTags tags = input.video;
    auto axis = input.axes.begin();
    for (const AxisChange &change : operation.axes)
    {
        const AxisName name = change.kind == Kind::Added ? AxisName::None : axis++->name;
        const double spacing = sampling_of(change).spacing;
        tags.pixel_aspect *= name == AxisName::Column ? spacing : (name == AxisName::Row ? 1 / spacing : 1);
        if (name == AxisName::Channel && change.kind != Kind::Kept)
        {
            // Grey that is made of RGB does not have the range of the YUV before that.
            tags.colour.is_full_range.reset();
        }
        if (name == AxisName::Time)
        {
            tags.timing =
                change.kind == Kind::Kept ? tags.timing.sliced(change.first, change.count, change.step) : Timing();
        }
    }
    const Quantity quantity = operation.quantity;
    const bool is_light = quantity == Quantity::Values || quantity == Quantity::Mean || quantity == Quantity::Rank;
    tags.colour = is_light && !operation.is_offset && !operation.is_scaled ? tags.colour : ColourTags();
    return tags;
}

/** Of a result that still has its rows and columns. */
void resample(Georeference &geo, const std::vector<ArrayAxis> &axes, const std::vector<AxisChange> &changes)
{
    auto axis = axes.begin();
    for (const AxisChange &change : changes)
    {
        const AxisName name = change.kind == Kind::Added ? AxisName::None : axis++->name;
        if (name == AxisName::Row || name == AxisName::Column)
        {
            const Sampling sampling = sampling_of(change);
            geo.resample(name == AxisName::Row ? Georeference::Rows : Georeference::Columns, sampling.start,
                         sampling.spacing);
        }
    }
}

void reverse(ArrayAxis &axis, std::optional<Georeference> &geo)
{
    if (geo)
    {
        geo->resample(axis.name == AxisName::Row ? Georeference::Rows : Georeference::Columns,
                      static_cast<double>(axis.size - 1), -1);
    }
    if (axis.scale)
    {
        axis.scale->origin += static_cast<double>(axis.size - 1) * axis.scale->step;
        axis.scale->step = -axis.scale->step;
    }
}

/** Each file of a time series may count its own time from 0. */
bool continues(const ArrayAxis &axis, const ArrayAxis &next)
{
    if (!axis.scale || !next.scale || axis.scale->step != next.scale->step || axis.scale->unit != next.scale->unit)
    {
        return false;
    }
    const double end = axis.scale->origin + static_cast<double>(axis.size) * axis.scale->step;
    return next.scale->origin == end || (axis.name == AxisName::Time && next.scale->origin == 0);
}

bool agree(const AxisScale &a, const AxisScale &b)
{
    const double pixel = std::abs(a.step);
    return a.unit == b.unit && std::abs(a.step - b.step) <= 1e-6 * pixel &&
           std::abs(a.origin - b.origin) <= 1e-3 * pixel;
}

/** Inputs with other coordinates, or of other places on a map, leave a stack without those. FITS cards stay. */
void keep_shared_places(Description &stack, const Description &next)
{
    const bool is_elsewhere = !(stack.geo == next.geo);
    stack.geo = is_elsewhere ? Georeference() : stack.geo;
    for (size_t i = 1; i < stack.axes.size() && i <= next.axes.size(); ++i)
    {
        std::optional<AxisScale> &scale = stack.axes[stack.axes.size() - i].scale;
        const std::optional<AxisScale> &other = next.axes[next.axes.size() - i].scale;
        const bool differs = scale && other && !agree(*scale, *other);
        scale = is_elsewhere || differs ? std::nullopt : scale;
    }
}
} // namespace

Sampling sampling_of(const AxisChange &change)
{
    const auto first = static_cast<double>(change.first);
    const auto step = static_cast<double>(change.step);
    if (change.kind == Kind::Kept)
    {
        return {first, step};
    }
    const double width =
        static_cast<double>(change.count) / static_cast<double>(change.kind == Kind::Tiled ? change.tiles : 1);
    return {first + (width - 1) / 2 * step, width * step};
}

Operation Operation::keeping(const Description &input)
{
    Operation operation;
    for (const ArrayAxis &axis : input.axes)
    {
        operation.axes.push_back({Kind::Kept, 0, axis.size});
    }
    return operation;
}

bool Operation::keeps_unit() const
{
    return !is_scaled && quantity != Quantity::Count && quantity != Quantity::Flags && quantity != Quantity::Index;
}

Description derive(const Description &input, const Operation &operation)
{
    Description result = input;
    result.axes = derive_axes(input.axes, operation.axes);
    result.video = derive_video(input, operation);
    result.bad = {};
    result.notices.clear();
    result.unit = operation.keeps_unit() ? input.unit : "";
    fits::derive_header(input, operation, result);
    for (ArrayAxis &axis : result.axes)
    {
        // A FITS header has the file's own names already.
        axis.name = input.cards.empty() ? axis.own_name() : axis.name;
        axis.given_name.reset();
    }
    const bool is_picture = find_axis(result.axes, AxisName::Row) != result.axes.end() &&
                            find_axis(result.axes, AxisName::Column) != result.axes.end();
    result.orientation = is_picture ? input.orientation : Orientation::TopLeft;
    result.geo = is_picture ? input.geo : std::nullopt;
    if (result.geo)
    {
        resample(*result.geo, input.axes, operation.axes);
    }
    return result;
}

Description turned(Description stored)
{
    const auto rows = find_axis(stored.axes, AxisName::Row);
    const auto columns = find_axis(stored.axes, AxisName::Column);
    const Orientation way = std::exchange(stored.orientation, Orientation::TopLeft);
    if (rows == stored.axes.end() || columns == stored.axes.end())
    {
        return stored;
    }
    using O = Orientation;
    if (way == O::BottomRight || way == O::BottomLeft || way == O::RightTop || way == O::RightBottom)
    {
        reverse(*rows, stored.geo);
    }
    if (way == O::TopRight || way == O::BottomRight || way == O::RightBottom || way == O::LeftBottom)
    {
        reverse(*columns, stored.geo);
    }
    if (way >= O::LeftTop)
    {
        std::swap(rows->size, columns->size);
        std::swap(rows->scale, columns->scale);
        if (stored.geo)
        {
            stored.geo->transpose();
        }
        stored.video.pixel_aspect = stored.video.pixel_aspect > 0 ? 1 / stored.video.pixel_aspect : 0;
    }
    return stored;
}

void append(Description &stack, const Description &next)
{
    fits::append_header(stack, next);
    ArrayAxis &axis = stack.axes.at(0);
    const ArrayAxis more = next.axes.size() < stack.axes.size() ? ArrayAxis() : next.axes[0];
    axis.scale = continues(axis, more) ? axis.scale : std::nullopt;
    stack.video.timing.append(axis.size, next.video.timing, more.size);
    stack.video.colour.bits = stack.video.colour.bits == next.video.colour.bits ? next.video.colour.bits : 0;
    axis.size += more.size;
    stack.unit = stack.unit == next.unit ? stack.unit : "";
    stack.orientation = stack.orientation == next.orientation ? stack.orientation : Orientation::TopLeft;
    keep_shared_places(stack, next);
}

ArrayLayout array_of(Description description)
{
    ArrayLayout array;
    for (const ArrayAxis &axis : description.axes)
    {
        array.shape.push_back(axis.size);
        array.has_channels = axis.name == AxisName::Channel;
    }
    array.description = std::move(description);
    return array;
}
} // namespace clstat::io
