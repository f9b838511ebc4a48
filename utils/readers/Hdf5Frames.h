#pragma once

#include "utils/ImageReader.h"
#include "utils/readers/Hdf5Dataset.h"
#include "utils/readers/Hdf5Storage.h"
#include "utils/ScratchFile.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io::hdf5
{
/** A dataset as frames of rows. Reading them in order decodes each chunk once, whatever the chunks' shape.
 *
 * It decodes a tile at a time, which is a few MiB of whole chunks, and holds only that in memory. The tiles that later
 * rows or frames still need wait in a scratch file.
 */
class Frames
{
public:
    /** If @p has_channels, the last axis is that of channels. Errors of the scratch file name @p owner. */
    Frames(Object root, Dataset dataset, bool has_channels, std::string owner);

    const Storage &storage() const;
    uint64_t tile_bytes() const;

    void read(uint64_t frame, Span rows, uint8_t *destination);
    void flag_gaps(uint64_t frame, Span rows, uint8_t *flags) const;

private:
    Box box_of(uint64_t frame, Span rows) const;
    void limit_open_sources(uint64_t frame);
    /** The tile that has this element. */
    Box tile_at(const Sizes &place) const;
    /** Some bytes of a tile, which stay until the next call. */
    const uint8_t *bytes_of(const Box &tile, uint64_t offset, size_t count);

    Object _root;
    Dataset _dataset;
    Storage _storage;
    std::string _owner;
    /** The number of the axis of rows. That of columns follows it. */
    size_t _rows;
    size_t _pixel_bytes;
    /** Empty if no chunks need keeping. */
    Sizes _tile;
    /** So many leading axes tell apart the layers: the runs of frames that share no tile with other frames. */
    size_t _layer_axes{0};
    /** The run of frames whose sources are open. */
    uint64_t _open_run{0};

    std::optional<Box> _held;
    std::vector<uint8_t> _held_values;
    /** Where the layer's earlier tiles are in the scratch file, by their first element. */
    std::map<Sizes, uint64_t> _kept;
    uint64_t _kept_bytes{0};
    std::optional<ScratchFile> _scratch;
    std::vector<uint8_t> _fetched;
};
} // namespace clstat::io::hdf5
