#include "utils/readers/Hdf5Frames.h"

#include "utils/Bytes.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clstat::io::hdf5
{
Frames::Frames(Object root, Dataset dataset, bool has_channels, std::string owner)
    : _root(std::move(root)), _dataset(std::move(dataset)), _storage(_dataset), _owner(std::move(owner)),
      _rows(std::max<size_t>(_dataset.shape().size(), 2) - (has_channels ? 3 : 2)),
      _pixel_bytes(_dataset.type().bytes * static_cast<size_t>(has_channels ? _dataset.shape().back() : 1))
{
    const Sizes &shape = _dataset.shape();
    if (_storage.chunk().size() < 2 || count_values(shape) == 0)
    {
        return;
    }
    _tile = shape;
    for (size_t axis = 0; axis < _rows + 2; ++axis)
    {
        _tile[axis] = std::min(shape[axis], _storage.chunk()[axis]);
    }
    // The library's own cache of one chunk does for bands of a frame, and saves a copy.
    if (_storage.source_count() == 0 && count_values(_tile) == _tile[_rows] * count_values(box_of(0, {}).count) &&
        _tile[_rows + 1] == shape[_rows + 1] && (!has_channels || _storage.chunk().back() >= shape.back()))
    {
        _tile.clear();
        return;
    }
    for (const size_t axis : {_rows + 1, _rows})
    {
        constexpr uint64_t wanted_bytes = uint64_t{4} << 20U;
        _tile[axis] = std::min<hsize_t>(shape[axis], _tile[axis] * std::max<uint64_t>(wanted_bytes / tile_bytes(), 1));
    }
    while (_layer_axes < _rows && _tile[_layer_axes++] == 1)
    {
    }
}

const Storage &Frames::storage() const
{
    return _storage;
}

uint64_t Frames::tile_bytes() const
{
    return saturating_product({count_values(_tile), _dataset.type().bytes});
}

Box Frames::box_of(uint64_t frame, Span rows) const
{
    Box box = _dataset.whole();
    if (box.count.size() >= 2)
    {
        box.first[_rows] = rows.first;
        box.count[_rows] = rows.count;
    }
    for (size_t axis = _rows; axis-- > 0;)
    {
        box.first[axis] = frame % box.count[axis];
        frame /= std::exchange(box.count[axis], 1);
    }
    return box;
}

Box Frames::tile_at(const Sizes &place) const
{
    Box tile{place, _tile};
    for (size_t axis = 0; axis < place.size(); ++axis)
    {
        tile.first[axis] -= place[axis] % _tile[axis];
        tile.count[axis] = std::min(_tile[axis], _dataset.shape()[axis] - tile.first[axis]);
    }
    return tile;
}

const uint8_t *Frames::bytes_of(const Box &tile, uint64_t offset, size_t count)
{
    if (const auto kept = _kept.find(tile.first); kept != _kept.end())
    {
        _fetched.resize(count);
        _scratch->read(kept->second + offset, _fetched.data(), count);
        return _fetched.data();
    }
    if (!_held || _held->first != tile.first)
    {
        const std::optional<Box> last = std::exchange(_held, std::nullopt);
        if (!last || !std::equal(&tile.first[0], &tile.first[_layer_axes], last->first.begin()))
        {
            _kept.clear();
            _kept_bytes = 0;
        }
        // A band of one frame is done with once the next is asked for.
        else if (count_values(Sizes(&last->count[0], &last->count[_rows])) > 1 ||
                 _tile[_rows + 1] < _dataset.shape()[_rows + 1])
        {
            (_scratch ? *_scratch : _scratch.emplace(_owner))
                .write(_kept_bytes, _held_values.data(), _held_values.size());
            _kept[last->first] = std::exchange(_kept_bytes, _kept_bytes + _held_values.size());
        }
        _held_values.resize(static_cast<size_t>(count_values(tile.count)) * _dataset.type().bytes);
        _dataset.read(tile, _held_values.data());
        _held = tile;
    }
    return _held_values.data() + offset;
}

/** libhdf5 keeps each source that it has read open, at half a MiB, until the virtual dataset is closed. */
void Frames::limit_open_sources(uint64_t frame)
{
    constexpr size_t most_open = 32;
    const uint64_t frames = count_values(Sizes(_dataset.shape().data(), _dataset.shape().data() + _rows));
    const uint64_t run = frame / (frames / (_storage.source_count() / most_open + 1) + 1);
    if (std::exchange(_open_run, run) != run)
    {
        _dataset.reopen(_root);
    }
}

void Frames::read(uint64_t frame, Span rows, uint8_t *destination)
{
    limit_open_sources(frame);
    const Box wanted = box_of(frame, rows);
    if (_tile.empty())
    {
        _dataset.read(wanted, destination);
        return;
    }
    const size_t columns = _rows + 1;
    const auto row_bytes = static_cast<size_t>(wanted.count[columns]) * _pixel_bytes;
    for (Sizes place = wanted.first; place[_rows] < rows.end();)
    {
        const Box tile = tile_at(place);
        const auto height =
            static_cast<size_t>(std::min<hsize_t>(tile.first[_rows] + tile.count[_rows], rows.end()) - place[_rows]);
        const auto run_bytes = static_cast<size_t>(tile.count[columns]) * _pixel_bytes;
        uint8_t *const corner = destination + (place[_rows] - rows.first) * row_bytes + place[columns] * _pixel_bytes;
        if (count_values(tile.count) * _dataset.type().bytes == uint64_t{height} * row_bytes && run_bytes == row_bytes)
        {
            // All of the tile is wanted now, as it lies.
            _dataset.read(tile, corner);
        }
        else
        {
            uint64_t first_row = 0;
            for (size_t axis = 0; axis <= _rows; ++axis)
            {
                first_row = first_row * tile.count[axis] + place[axis] - tile.first[axis];
            }
            const uint8_t *const runs = bytes_of(tile, first_row * run_bytes, height * run_bytes);
            for (size_t y = 0; y < height; ++y)
            {
                std::memcpy(corner + y * row_bytes, runs + y * run_bytes, run_bytes);
            }
        }
        place[columns] = (place[columns] + tile.count[columns]) % wanted.count[columns];
        place[_rows] += place[columns] == 0 ? height : 0;
    }
}

void Frames::flag_gaps(uint64_t frame, Span rows, uint8_t *flags) const
{
    _storage.flag_gaps(box_of(frame, rows), flags);
}
} // namespace clstat::io::hdf5
