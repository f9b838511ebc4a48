#include "tools/clstat/output/ResultFiles.h"

#include "tools/clstat/output/Progress.h"
#include "tools/clstat/Strided.h"
#include "utils/CreateImage.h"
#include "utils/fits/Header.h"

#include <algorithm>
#include <utility>

namespace clstat::cli
{
namespace
{
constexpr size_t block_bytes = size_t{1} << 20U;
} // namespace

ResultArray::ResultArray(const std::string &path, const ArrayAxes::Stored &stored, const Box &extent,
                         uint64_t most_in_memory)
    : _output(path, stored.array, stored.numbers), _type(stored.array.sample_type), _extent(extent),
      _repetitions(stored.array.values() / extent.values()), _order(stored.order), _interleaved(stored.interleaved),
      _values(path, stored.array.values() * _type.bytes, most_in_memory)
{
}

uint64_t ResultArray::offset_of(uint64_t frame, size_t channel, uint64_t pixel) const
{
    return ((frame * _extent.channels.count + channel) * _extent.area() + pixel) * _type.bytes;
}

void ResultArray::put(const Box &box, const uint8_t *values)
{
    store(box, values);
    if (_copy != nullptr)
    {
        _copy->store(box, values);
    }
}

void ResultArray::store(const Box &box, const uint8_t *values)
{
    const size_t channels = box.channels.count;
    const size_t row_bytes = box.x.count * _type.bytes;
    const size_t run = box.x == _extent.x ? std::clamp<size_t>(block_bytes / row_bytes, 1, box.y.count) : 1;
    std::vector<uint8_t> plane(channels > 1 ? run * row_bytes : 0);
    for (uint64_t i = 0; i < _repetitions * box.frames.count; ++i)
    {
        const uint64_t frame = i / box.frames.count * _extent.frames.count + box.frames.first + i % box.frames.count;
        for (size_t y = box.y.first; y < box.y.end(); y += run)
        {
            const size_t count = std::min(run, box.y.end() - y) * box.x.count;
            for (size_t channel = 0; channel < channels; ++channel)
            {
                channels > 1 ? gather(values + channel * _type.bytes, channels, plane.data(), count, _type.bytes)
                             : void();
                _values.write(
                    offset_of(frame, box.channels.first + channel, uint64_t{y} * _extent.x.count + box.x.first),
                    channels > 1 ? plane.data() : values, count * _type.bytes);
            }
            values += count * channels * _type.bytes;
        }
    }
}

void ResultArray::put(const Box &box, const std::vector<double> &values)
{
    std::vector<uint8_t> bytes(values.size() * _type.bytes);
    for (size_t i = 0; i < values.size(); ++i)
    {
        _type.store_at(bytes.data(), i, values[i]);
    }
    put(box, bytes.data());
}

void ResultArray::mark_as_bad(double value)
{
    _output.mark_as_bad(value);
}

void ResultArray::set_unit_if_none(const std::string &unit)
{
    io::Description &description = _output.array().description;
    io::fits::Header header(description.cards);
    if (description.unit.empty() && header.value("BUNIT").empty())
    {
        header.set(io::fits::Card::of("BUNIT", io::fits::in_quotes(unit)));
        description.cards = header.texts();
    }
}

void ResultArray::copy_to(ResultArray *other)
{
    _copy = other;
}

void ResultArray::for_each_block(const std::function<void(const uint8_t *, size_t)> &take) const
{
    const auto run =
        static_cast<size_t>(std::clamp<uint64_t>(block_bytes / _type.bytes / _interleaved, 1, _extent.area()));
    std::vector<uint8_t> plane(run * _type.bytes);
    std::vector<uint8_t> pixels(_interleaved > 1 ? plane.size() * _interleaved : 0);
    for (size_t index = 0; index < _order.count(); ++index)
    {
        const PlaneOrder::Place place = _order.place_of(index);
        for (uint64_t pixel = 0; pixel < _extent.area(); pixel += run)
        {
            const auto count = static_cast<size_t>(std::min<uint64_t>(run, _extent.area() - pixel));
            for (size_t channel = 0; channel < _interleaved; ++channel)
            {
                _values.read(offset_of(place.frame, place.channel + channel, pixel), plane.data(), count * _type.bytes);
                _interleaved > 1
                    ? scatter(plane.data(), &pixels[channel * _type.bytes], _interleaved, count, _type.bytes)
                    : void();
            }
            take(_interleaved > 1 ? pixels.data() : plane.data(), count * _interleaved);
        }
    }
}

void ResultArray::write()
{
    if (_output.maps_frames_apart())
    {
        io::ValueSpan span;
        for_each_block([&](const uint8_t *values, size_t count) { span.include(_type, values, count); });
        _output.share_span(span);
    }
    Progress progress("writing", _values.size() / _type.bytes);
    for_each_block(
        [&](const uint8_t *values, size_t count)
        {
            _output.write(values, count);
            progress.advance(count);
        });
    _output.close();
}

ResultFiles::ResultFiles(io::SampleType input, io::Operation operation, std::vector<std::string> history,
                         uint64_t memory_limit)
    : _input(input), _operation(std::move(operation)), _history(std::move(history)),
      _most_in_memory(std::max<uint64_t>(memory_limit / 32, uint64_t{1} << 20U))
{
}

ResultArray *ResultFiles::add(const std::optional<std::string> &path, const ArrayAxes &axes, io::Quantity quantity,
                              io::SampleType type)
{
    using io::Quantity;
    if (!path)
    {
        return nullptr;
    }
    io::Operation operation = _operation;
    operation.quantity = quantity;
    operation.is_weighted = operation.is_weighted && quantity == Quantity::Mean;
    ArrayAxes::Stored stored = axes.stored(operation, io::holds_only_levels(*path));
    // Such results make a picture of the same brightness.
    const bool keeps_scale = !operation.is_offset && !operation.is_scaled &&
                             (quantity == Quantity::Values || quantity == Quantity::Mean ||
                              quantity == Quantity::Rank || quantity == Quantity::Bound);
    io::ArrayLayout &array = stored.array;
    array.sample_type = type;
    array.scale_of = keeps_scale ? std::optional(_input) : std::nullopt;
    array.has_false_alpha = array.has_alpha && !keeps_scale;
    array.history = _history;
    return &_results.emplace_back(*path, stored, axes.extent(), _most_in_memory);
}

ResultArray *ResultFiles::add_extension(ResultArray &first, const std::string &name, const ArrayAxes &axes,
                                        io::SampleType type, std::vector<std::string> cards)
{
    ArrayAxes::Stored stored = axes.stored(_operation, false);
    stored.array.sample_type = type;
    stored.array.description = {stored.array.description.axes};
    stored.array.description.cards = std::move(cards);
    ResultArray &extension = _extensions.emplace_back(first._output.paths()[0], stored, axes.extent(), _most_in_memory);
    first._output.array().extensions.push_back({name, std::make_shared<const io::ArrayLayout>(stored.array),
                                                [&extension](const io::Extension::Take &take)
                                                {
                                                    extension.for_each_block(take);
                                                }});
    return &extension;
}

void ResultFiles::check(const std::vector<std::string> &inputs, std::vector<std::string> more) const
{
    for (const ResultArray &result : _results)
    {
        more.insert(more.end(), result._output.paths().begin(), result._output.paths().end());
    }
    io::check_outputs(more, inputs);
    for (const ResultArray &result : _results)
    {
        result._output.check_format();
    }
}

void ResultFiles::write()
{
    for (ResultArray &result : _results)
    {
        result.write();
    }
    for (ResultArray &result : _results)
    {
        result._output.finish();
    }
}
} // namespace clstat::cli
