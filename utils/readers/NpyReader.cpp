#include "utils/Bytes.h"
#include "utils/readers/NpyHeader.h"
#include "utils/readers/Readers.h"
#include "utils/Shape.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
class NpyReader final : public ImageReader
{
public:
    NpyReader(InputFile input, NpyHeader header, const ReadOptions &options)
        : ImageReader(std::move(input)), _header(std::move(header))
    {
        file().require(_header.data_offset, saturating_product({count_values(_header.shape), value_size()}));
        ImageLayout layout = name_axes(_header.shape, options.axis_order);
        layout.sample_type = _header.sample_type;
        layout.is_seekable = !_header.fortran_order;
        set_layout(layout);
    }

private:
    size_t value_size() const
    {
        return _header.sample_type.bytes;
    }

    /** The number of a frame that Fortran order, in which the first axis varies fastest, gives this @p number. */
    uint64_t frame_in_c_order(uint64_t number) const
    {
        uint64_t frame = 0;
        for (size_t axis = 0, frames = 1; frames < layout().frames; ++axis)
        {
            const uint64_t size = _header.shape[axis];
            frame = frame * size + number / frames % size;
            frames *= static_cast<size_t>(size);
        }
        return frame;
    }

    /** In Fortran order each row is spread over the whole file. So it is turned once, a block at a time. */
    ScratchFile in_c_order() const
    {
        constexpr size_t block_bytes = size_t{16} << 20U;
        const ImageLayout &sizes = layout();
        const size_t row_values = sizes.width * sizes.channels;
        const size_t row_bytes = row_values * value_size();
        // The file is a matrix with a row for each value of an image row, and a column for each row of each frame.
        const uint64_t all_rows = uint64_t{sizes.frames} * sizes.height;
        const auto block_rows = static_cast<size_t>(std::clamp<uint64_t>(block_bytes / row_bytes, 1, all_rows));
        std::vector<uint8_t> block(block_rows * row_bytes);
        std::vector<uint8_t> run(block_rows * value_size());
        ScratchFile turned(name(), all_rows * row_bytes);
        for (uint64_t first = 0; first < all_rows; first += block_rows)
        {
            const auto count = static_cast<size_t>(std::min<uint64_t>(block_rows, all_rows - first));
            for (size_t i = 0; i < row_values; ++i)
            {
                file().read(_header.data_offset + (i * all_rows + first) * value_size(), run.data(),
                            count * value_size());
                const size_t place = i % sizes.width * sizes.channels + i / sizes.width;
                for (size_t row = 0; row < count; ++row)
                {
                    std::memcpy(&block[row * row_bytes + place * value_size()], &run[row * value_size()], value_size());
                }
            }
            for (uint64_t row = first; row < first + count; ++row)
            {
                turned.write((frame_in_c_order(row % sizes.frames) * sizes.height + row / sizes.frames) * row_bytes,
                             &block[(row - first) * row_bytes], row_bytes);
            }
        }
        return turned;
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        const size_t row_values = layout().width * layout().channels;
        const uint64_t offset = (uint64_t{frame} * layout().height + rows.first) * row_values * value_size();
        const size_t count = rows.count * row_values;
        if (_header.fortran_order && !_turned)
        {
            _turned.emplace(name(), in_c_order());
        }
        (_turned ? *_turned : file())
            .read((_turned ? 0 : _header.data_offset) + offset, destination, count * value_size());
        if (_header.swapped)
        {
            swap_byte_order(destination, count, value_size());
        }
        if (_header.sample_type.kind == SampleType::Kind::Bool)
        {
            // NumPy takes any non-zero byte for True; Pillow's 1-bit images give 255.
            std::transform(destination, destination + count, destination, [](uint8_t byte) { return byte != 0; });
        }
    }

    NpyHeader _header;
    std::optional<InputFile> _turned;
};
} // namespace

std::unique_ptr<ImageReader> open_array(InputFile file, const NpyHeader &header, const ReadOptions &options)
{
    return std::make_unique<NpyReader>(std::move(file), header, options);
}

std::unique_ptr<ImageReader> open_npy(InputFile file, const ReadOptions &options)
{
    const NpyHeader header = read_npy_header(file);
    return open_array(std::move(file), header, options);
}
} // namespace clstat::io
