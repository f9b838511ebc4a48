#include "tools/clstat/input/Regions.h"

#include "tools/clstat/Mapping.h"
#include "tools/clstat/output/Text.h"
#include "utils/OpenImage.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
std::vector<int32_t> read_labels(io::ImageReader &image)
{
    const io::ImageLayout &layout = image.layout();
    if (layout.frames != 1 || layout.channels != 1)
    {
        throw io::FileError(image.name(), "it has " + counted(layout.frames, "frame") + " of " +
                                              counted(layout.channels, "channel") +
                                              ", but labels must be one grey image");
    }
    std::vector<uint8_t> values(layout.frame_bytes());
    image.read_frame(0, values.data());
    const io::SampleType type = io::SampleType::of(layout.data_type);
    std::vector<int32_t> labels(layout.frame_values());
    for (size_t i = 0; i < labels.size(); ++i)
    {
        const double label = type.value_at(values.data(), i);
        if (label != std::trunc(label) || label >= CLRegions::max_regions)
        {
            throw io::FileError(image.name(), "the label at (" + std::to_string(i % layout.width) + ", " +
                                                  std::to_string(i / layout.width) + ") is " +
                                                  Value::real(label).text() + "; labels must be whole numbers below " +
                                                  std::to_string(CLRegions::max_regions));
        }
        labels[i] = static_cast<int32_t>(std::max(label, -1.0));
    }
    return labels;
}
} // namespace

Regions::Regions(CLRuntimeContext &context, const RegionOptions &options, const InputOptions &input)
    : _context(context), _options(options), _input(input)
{
    if (options.labels)
    {
        const auto image = io::open_image(io::InputFile(*options.labels), input.read);
        _file_layout = image->layout();
        _file_labels = read_labels(*image);
    }
}

bool Regions::is_given() const
{
    return _options.is_given();
}

Record Regions::field(size_t region) const
{
    return is_given() ? Record{{"region", Value::count(region)}} : Record();
}

void Regions::check_against(const std::string &name, const io::ImageLayout &layout) const
{
    if (_options.labels && (_file_layout.width != layout.width || _file_layout.height != layout.height))
    {
        throw io::FileError(name, "the labels " + *_options.labels + " are " +
                                      size_text(_file_layout.width, _file_layout.height) + " but the image is " +
                                      size_text(layout.width, layout.height) + "; they must have the same size");
    }
    const ImageRegion part = _input.region.value_or(ImageRegion{0, 0, layout.width, layout.height});
    if (const auto &grid = _options.grid; grid && (grid->columns > part.width || grid->rows > part.height))
    {
        throw io::FileError(name, "--grid is " + size_text(grid->columns, grid->rows) + " but " +
                                      (_input.region ? "--roi" : "the image") + " is only " +
                                      size_text(part.width, part.height) + "; a tile needs at least a pixel");
    }
}

std::vector<int32_t> Regions::labels_within(const ImageRegion &part)
{
    std::vector<int32_t> labels(part.width * part.height);
    if (_options.labels)
    {
        for (size_t y = 0; y < part.height; ++y)
        {
            std::copy_n(&_file_labels[(part.y + y) * _file_layout.width + part.x], part.width, &labels[y * part.width]);
        }
        return labels;
    }

    CLTensor made(&_context);
    if (std::optional<Rings> rings = _options.rings)
    {
        rings->x -= static_cast<double>(part.x);
        rings->y -= static_cast<double>(part.y);
        make_ring_labels(&made, part.width, part.height, *rings);
    }
    else
    {
        make_tile_labels(&made, part.width, part.height, _options.grid.value());
    }
    const Mapping mapping(made);
    std::memcpy(labels.data(), made.buffer(), labels.size() * sizeof(int32_t));
    return labels;
}

const CLRegions &Regions::labelled(size_t width, size_t height, bool cut)
{
    const ImageRegion part = _input.region.value_or(ImageRegion{0, 0, width, height});
    const ImageRegion place = cut ? ImageRegion{0, 0, part.width, part.height} : part;
    const TensorShape shape(cut ? part.width : width, cut ? part.height : height);
    if (_labelled && _labelled->width() == shape[0] && _labelled->height() == shape[1])
    {
        return *_labelled;
    }

    const std::vector<int32_t> within = labels_within(part);
    CLTensor labels(&_context);
    labels.allocator()->init(TensorInfo(shape, 1, DataType::S32));
    labels.allocator()->allocate();
    {
        const Mapping mapping(labels);
        std::memset(labels.buffer(), -1, labels.info()->total_size());
        for (size_t y = 0; y < place.height; ++y)
        {
            std::memcpy(labels.buffer() + ((place.y + y) * shape[0] + place.x) * sizeof(int32_t),
                        &within[y * place.width], place.width * sizeof(int32_t));
        }
    }

    // The same regions are listed whatever part of them --roi leaves.
    size_t count = _options.rings ? _options.rings->count : 0;
    if (_options.labels)
    {
        count = static_cast<size_t>(std::max(*std::max_element(_file_labels.begin(), _file_labels.end()), 0)) + 1;
    }
    return _labelled.emplace(&labels, _options.grid ? std::nullopt : std::optional(count), &_context);
}
} // namespace clstat::cli
