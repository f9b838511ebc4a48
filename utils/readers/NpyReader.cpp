#include "utils/Bytes.h"
#include "utils/readers/NpyHeader.h"
#include "utils/readers/Readers.h"
#include "utils/readers/WideIntegers.h"
#include "utils/Shape.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
using arm_compute::DataType;

constexpr size_t max_channels = 4;

class NpyReader final : public ImageReader
{
public:
    NpyReader(InputFile input, const ReadOptions &options)
        : ImageReader(std::move(input)), _header(read_npy_header(file()))
    {
        check_shape();
        ImageLayout layout = name_axes(options.axis_order);
        layout.shape = _header.shape;
        layout.sample_type = _header.sample_type;
        layout.data_type = is_wide() ? narrowest_type(options.wide_integers_as_f64) : layout.sample_type.data_type();
        set_layout(layout);
    }

private:
    bool is_wide() const
    {
        return _header.sample_type.is_integer() && value_size() == sizeof(uint64_t);
    }

    size_t value_size() const
    {
        return _header.sample_type.bytes;
    }

    uint64_t total_values() const
    {
        return count_values(_header.shape);
    }

    [[noreturn]] void refuse_shape(const std::string &cause) const
    {
        file().fail("the array of shape " + shape_text(_header.shape) + " " + cause);
    }

    void check_shape() const
    {
        if (_header.shape.size() > 4)
        {
            refuse_shape("has " + std::to_string(_header.shape.size()) + " dimensions; at most 4 can be read");
        }
        if (total_values() == 0)
        {
            refuse_shape("holds no values; an image needs at least one");
        }
        file().require(_header.data_offset, saturating_product({total_values(), value_size()}));
        if (total_values() > std::numeric_limits<size_t>::max() / value_size())
        {
            refuse_shape("is more than this machine can address");
        }
    }

    /** Axes that the array lacks have length 1, which leaves the order of its values as it is. */
    ImageLayout name_axes(AxisOrder order) const
    {
        std::vector<size_t> sizes(_header.shape.begin(), _header.shape.end());
        if (sizes.size() == 3 && order == AxisOrder::Guess)
        {
            order = sizes.back() <= max_channels ? AxisOrder::ChannelsLast : AxisOrder::FramesFirst;
        }
        if (sizes.size() < 3 || (sizes.size() == 3 && order == AxisOrder::FramesFirst))
        {
            sizes.push_back(1);
        }
        sizes.insert(sizes.begin(), 4 - sizes.size(), 1);

        ImageLayout layout;
        layout.frames = sizes[0];
        layout.height = sizes[1];
        layout.width = sizes[2];
        layout.channels = sizes[3];
        if (layout.channels > max_channels)
        {
            refuse_shape("has " + std::to_string(layout.channels) + " channels on its last axis; at most " +
                         std::to_string(max_channels) + " can be read");
        }
        return layout;
    }

    DataType narrowest_type(bool as_f64) const
    {
        constexpr uint64_t block_values = 65536;
        WideIntegerNarrower narrower(file(), _header.sample_type);
        std::vector<uint8_t> block(block_values * value_size());
        const uint64_t total = total_values();
        for (uint64_t first = 0; first < total; first += block_values)
        {
            const auto count = static_cast<size_t>(std::min(block_values, total - first));
            read_values(first, count, block.data());
            narrower.examine(block.data(), count);
        }
        return as_f64 ? DataType::F64 : narrower.narrowest_type();
    }

    /** Reads values in the order that they have in the file. */
    void read_values(uint64_t first, size_t count, uint8_t *destination) const
    {
        file().read(_header.data_offset + first * value_size(), destination, count * value_size());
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

    void read_stored_frame(size_t frame, uint8_t *destination)
    {
        const ImageLayout &sizes = layout();
        if (!_header.fortran_order)
        {
            read_values(uint64_t{frame} * sizes.frame_values(), sizes.frame_values(), destination);
            return;
        }
        if (_fortran_values.empty())
        {
            std::vector<uint8_t> values(sizes.frames * sizes.frame_values() * value_size());
            read_values(0, sizes.frames * sizes.frame_values(), values.data());
            _fortran_values = std::move(values);
        }
        for (size_t y = 0; y < sizes.height; ++y)
        {
            for (size_t x = 0; x < sizes.width; ++x)
            {
                for (size_t channel = 0; channel < sizes.channels; ++channel)
                {
                    const size_t index = frame + sizes.frames * (y + sizes.height * (x + sizes.width * channel));
                    std::memcpy(destination, &_fortran_values[index * value_size()], value_size());
                    destination += value_size();
                }
            }
        }
    }

    void decode(size_t frame, uint8_t *destination) override
    {
        if (!is_wide())
        {
            read_stored_frame(frame, destination);
            return;
        }
        std::vector<uint8_t> stored(layout().frame_values() * value_size());
        read_stored_frame(frame, stored.data());
        narrow(stored.data(), _header.sample_type, layout().frame_values(), destination, layout().data_type);
    }

    NpyHeader _header;
    /** In Fortran order each frame is spread over the whole file, which is therefore kept in memory. */
    std::vector<uint8_t> _fortran_values;
};
} // namespace

std::unique_ptr<ImageReader> open_npy(InputFile file, const ReadOptions &options)
{
    return std::make_unique<NpyReader>(std::move(file), options);
}
} // namespace clstat::io
