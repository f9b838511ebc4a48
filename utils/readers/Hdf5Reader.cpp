#include "utils/Bytes.h"
#include "utils/readers/Hdf5Choice.h"
#include "utils/readers/Hdf5Frames.h"
#include "utils/readers/Hdf5Meaning.h"
#include "utils/readers/Parts.h"
#include "utils/readers/Readers.h"
#include "utils/Words.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
using namespace hdf5;

Dataset dataset_at(const Object &root, const std::string &path)
{
    std::optional<Dataset> dataset = Dataset::of(root.find(path));
    return dataset ? std::move(*dataset)
                   : throw Error(path + " is not a dataset of bool, integers, float16, float32 or float64");
}

/** Gives the library's failures the file's name. */
template <typename Work>
auto naming(const InputFile &file, const Work &work)
{
    try
    {
        return work();
    }
    catch (const Error &error)
    {
        file.fail("cannot read the HDF5 file: " + without_controls(error.what()));
    }
}

class Hdf5Reader final : public ImageReader
{
public:
    Hdf5Reader(const InputFile &input, const ReadOptions &options) : ImageReader(input), _root(Object::root_of(input))
    {
        const Choice choice = choose_datasets(_root, options.part);
        const Dataset first = dataset_at(_root, choice.paths[0]);
        _meaning = meaning_of(_root, first);
        Description &description = _meaning.description;
        if (choice.notice)
        {
            description.notices.push_back(*choice.notice);
        }
        std::vector<ArrayAxis> axes = arrange_axes(options.axis_order, choice.paths.size() == 1);
        _has_channels = axes.size() >= 3 && axes.back().name == AxisName::Channel;
        const bool has_frames = axes.size() > (_has_channels ? 3 : 2);
        const uint64_t length = add_parts(choice.paths, first, has_frames);
        if (_parts.size() > 1)
        {
            axes.insert(axes.begin(), has_frames ? 0 : 1, ArrayAxis());
            axes[0] = {axes[0].name, length};
        }
        ImageLayout layout = layout_of_axes(std::move(axes));
        layout.sample_type = first.type();
        layout.is_seekable = _parts.size() == 1 && _frames->storage().chunk().empty() && _root.linked_files().empty();
        if (_meaning.pixel_mask)
        {
            const Sizes &shape = _meaning.pixel_mask->shape();
            const uint64_t planes = hdf5::count_values(Sizes(shape.begin(), shape.end() - 2));
            if (_has_channels || (planes != 1 && planes != layout.frames))
            {
                throw Error("the mask " + _meaning.pixel_mask->describe() + " does not fit " + first.describe());
            }
            _mask.emplace(_root, *_meaning.pixel_mask, false, name());
            _is_mask_shared = planes == 1;
        }
        set_layout(layout);
    }

    Description description() const override
    {
        Description all = _meaning.description;
        all.axes = layout().axes;
        return all;
    }

    void read_bad_flags(size_t frame, Span rows, uint8_t *destination) override
    {
        naming(file(),
               [&]
               {
                   const auto [own, own_rows] = find(frame, rows);
                   _frames->flag_gaps(own, own_rows, destination);
                   if (_mask)
                   {
                       const uint8_t *const flags = &mask_of(_is_mask_shared ? 0 : frame)[rows.first * layout().width];
                       std::transform(flags, flags + rows.count * layout().width, destination, destination,
                                      std::bit_or<>());
                   }
               });
    }

private:
    struct Part
    {
        std::string path;
        uint64_t first_frame;
    };

    /** The last axes are rows and columns, and perhaps channels, whatever the file calls them. */
    std::vector<ArrayAxis> arrange_axes(AxisOrder order, bool is_alone)
    {
        const std::vector<ArrayAxis> &named = _meaning.description.axes;
        const bool is_told = order != AxisOrder::Guess;
        if (!is_told && !named.empty() && named.back().name == AxisName::Channel)
        {
            order = AxisOrder::ChannelsLast;
        }
        else if (!is_told && (_meaning.pixel_mask || (!named.empty() && named.back().name != AxisName::None) ||
                              has_axis(named, AxisName::Channel)))
        {
            order = AxisOrder::Planes;
        }
        std::vector<ArrayAxis> axes = name_axes(io::shape_of(named), order).axes;
        // Profiles of several channels, as a reduction leaves them, have no rows.
        if (!is_told && is_alone && !_meaning.pixel_mask && axes.size() >= 2 && axes.back().name == AxisName::Column)
        {
            const size_t last = axes.size() - 1;
            if (named[last].name == AxisName::Channel || named[last - 1].name == AxisName::Channel)
            {
                axes[last - 1].name = named[last].name == AxisName::Channel ? AxisName::Column : AxisName::Channel;
                axes[last].name = named[last].name == AxisName::Channel ? AxisName::Channel : AxisName::Column;
            }
        }
        bool is_renamed = false;
        for (size_t i = 0; i < axes.size(); ++i)
        {
            const AxisName own = named[i].name;
            axes[i].scale = named[i].scale;
            axes[i].name = axes[i].name == AxisName::None && !has_axis(axes, own) ? own : axes[i].name;
            const bool differs = !is_told && own != AxisName::None && own != axes[i].name;
            axes[i].given_name = differs ? std::optional(own) : std::nullopt;
            is_renamed = is_renamed || differs;
        }
        if (is_renamed)
        {
            _meaning.description.notices.emplace_back(
                "its axes do not end with y and x, so the last ones are taken as rows and columns; "
                "--axis takes the file's own names");
        }
        return axes;
    }

    static bool has_axis(const std::vector<ArrayAxis> &axes, AxisName name)
    {
        return std::any_of(axes.begin(), axes.end(), [name](const ArrayAxis &axis) { return axis.name == name; });
    }

    /** Checks all the datasets, and returns the length of the axis along which they follow one another. */
    uint64_t add_parts(const std::vector<std::string> &paths, const Dataset &first, bool has_frames)
    {
        const Sizes shared(first.shape().begin() + (has_frames ? 1 : 0), first.shape().end());
        const uint64_t inner_frames =
            has_frames ? hdf5::count_values(Sizes(shared.begin(), shared.end() - (_has_channels ? 3 : 2))) : 1;
        Description &description = _meaning.description;
        uint64_t length = 0;
        uint64_t unwritten = 0;
        bool has_gaps = false;
        for (const std::string &path : paths)
        {
            const Dataset dataset = _parts.empty() ? first : dataset_at(_root, path);
            const Sizes &shape = dataset.shape();
            if (dataset.type() != first.type() || shape.size() != first.shape().size() ||
                !std::equal(shared.rbegin(), shared.rend(), shape.rbegin()) ||
                (!_parts.empty() && !have_same_bad_values(_root, first, dataset)))
            {
                throw Error("datasets must agree in size, type and bad values to be frames; these are " +
                            list_parts({first.describe(), dataset.describe()}));
            }
            _parts.push_back({path, length * inner_frames});
            _frames.emplace(_root, dataset, _has_channels, name());
            _open_part = _parts.size() - 1;
            check_unit("a row of chunks", _frames->tile_bytes());
            unwritten += _frames->storage().unwritten_chunks();
            has_gaps = has_gaps || _frames->storage().has_gaps();
            if (__builtin_add_overflow(length, has_frames ? shape[0] : 1, &length))
            {
                throw Error("the header claims 2^64 frames or more");
            }
        }
        if (has_gaps)
        {
            description.bad.has_flags = true;
            add_source(description.bad, "the gaps between the virtual dataset's sources");
        }
        if (unwritten > 0)
        {
            description.notices.push_back("taking the fill value for " + counted(unwritten, "chunk") +
                                          " never written");
        }
        return length;
    }

    /** Opens the dataset that has these rows, and returns their place in it. */
    std::pair<uint64_t, Span> find(size_t frame, Span rows)
    {
        if (const std::vector<ArrayAxis> &axes = layout().axes; axes.size() >= 2 && !has_axis(axes, AxisName::Row))
        {
            const auto height = static_cast<size_t>(axes[axes.size() - 2].size);
            return {frame / height, axes.back().name == AxisName::Channel ? Span{0, height} : Span{frame % height, 1}};
        }
        const auto after = std::partition_point(_parts.begin(), _parts.end(),
                                                [frame](const Part &part) { return part.first_frame <= frame; });
        const auto index = static_cast<size_t>(after - _parts.begin()) - 1;
        if (!_frames || index != _open_part)
        {
            _frames.emplace(_root, dataset_at(_root, _parts[index].path), _has_channels, name());
            _open_part = index;
        }
        return {frame - _parts[index].first_frame, rows};
    }

    /** A byte for each pixel. */
    const std::vector<uint8_t> &mask_of(size_t frame)
    {
        if (_masked_frame != frame)
        {
            _masked_frame.reset();
            const size_t width = layout().width;
            const size_t size = _meaning.pixel_mask->type().bytes;
            const size_t low_bytes = std::min<size_t>(size, 2);
            _mask_flags.resize(width * layout().height);
            std::vector<uint8_t> block;
            for (const Span &rows : blocks_of({0, layout().height}, width * size))
            {
                block.resize(rows.count * width * size);
                _mask->read(frame, rows, block.data());
                const uint8_t *low = block.data() + (host_is_little_endian ? 0 : size - low_bytes);
                for (size_t i = rows.first * width; i < rows.end() * width; ++i, low += size)
                {
                    _mask_flags[i] = (low[0] | low[low_bytes - 1]) != 0 ? 1 : 0;
                }
            }
            _masked_frame = frame;
        }
        return _mask_flags;
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        naming(file(),
               [&]
               {
                   const auto [own, own_rows] = find(frame, rows);
                   _frames->read(own, own_rows, destination);
               });
    }

    Object _root;
    Meaning _meaning;
    bool _has_channels{false};
    std::vector<Part> _parts;
    size_t _open_part{0};
    std::optional<Frames> _frames;

    std::optional<Frames> _mask;
    bool _is_mask_shared{true};
    std::optional<size_t> _masked_frame;
    std::vector<uint8_t> _mask_flags;
};
} // namespace

std::unique_ptr<ImageReader> open_hdf5(InputFile file, const ReadOptions &options)
{
    const InputFile input = std::move(file);
    return naming(input, [&] { return std::make_unique<Hdf5Reader>(input, options); });
}

bool hdf5_holds_image(const InputFile &file)
{
    try
    {
        return has_image(Object::root_of(file));
    }
    catch (const Error &)
    {
        // A damaged frame must not be passed over.
        return true;
    }
}

LinkedFiles files_linked_from_hdf5(const InputFile &file, const std::optional<std::string> &part)
{
    // The search for the datasets follows links that reading them does not.
    std::optional<Object> searched;
    std::optional<Object> read;
    try
    {
        searched = Object::root_of(file);
        const std::vector<std::string> paths = choose_datasets(*searched, part).paths;
        read = Object::root_of(file);
        for (const std::string &path : paths)
        {
            const Storage storage(dataset_at(*read, path));
        }
        if (const std::optional<Dataset> mask = meaning_of(*searched, dataset_at(*searched, paths[0])).pixel_mask)
        {
            const Storage storage(*mask);
        }
    }
    catch (const Error &)
    {
        // Reading the file will say what is wrong with it.
    }
    const auto files_of = [](const std::optional<Object> &root)
    {
        return root ? std::vector(root->linked_files().begin(), root->linked_files().end())
                    : std::vector<std::string>();
    };
    return {files_of(read), files_of(searched)};
}
} // namespace clstat::io
