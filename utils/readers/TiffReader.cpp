#include "utils/readers/Readers.h"
#include "utils/readers/TiffGeo.h"
#include "utils/readers/TiffPage.h"
#include "utils/readers/TiffSeries.h"
#include "utils/readers/TiffValues.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace clstat::io
{
namespace
{
using namespace tiff;

struct OpenPage
{
    OpenPage(const Directory &directory, const PageRun &run, double fill, bool as_shown)
        : page(directory, fill, run.lsm_start), conversion(conversion_of(directory, page, as_shown))
    {
        if (run.mask != 0)
        {
            mask.emplace(Directory(directory.file(), run.mask), 0, std::nullopt);
        }
    }

    ImageLayout layout() const
    {
        ImageLayout sizes{page.form().width, page.form().height, page.form().samples};
        sizes.sample_type = conversion.type;
        return sizes;
    }

    Page page;
    Conversion conversion;
    std::optional<Page> mask;
};

/** Some rows of one plane of a page. */
struct Piece
{
    OpenPage &source;
    uint64_t plane;
    Span rows;
    /** Of an image that follows the page's own: how many bytes further on it is. */
    uint64_t shift;
};

class TiffReader final : public ImageReader
{
public:
    TiffReader(InputFile input, const ReadOptions &options)
        : ImageReader(std::move(input)), _file(file()), _as_shown(options.as_shown)
    {
        Contents contents(file());
        const Series series = choose_series(contents, options);
        _runs = series.find_pages();
        const Directory first = directory_of(_runs[0]);
        const std::optional<double> no_data = no_data_value(first);
        _fill = no_data.value_or(0);
        _description.notices = contents.notices;

        ImageLayout layout = layout_of_axes(series.axes);
        layout.sample_type = open(0).conversion.type;
        layout.is_seekable = check_pages(layout);
        const std::vector<double> extras =
            first.is_whole(TIFFTAG_EXTRASAMPLES) ? first.numbers(TIFFTAG_EXTRASAMPLES) : std::vector<double>();
        layout.has_alpha = _form.samples > 1 && !extras.empty() && extras.back() != EXTRASAMPLE_UNSPECIFIED &&
                           (layout.channels > 1 || options.axis_order != AxisOrder::FramesFirst);
        describe(first, layout, no_data);
        set_layout(layout);
    }

    Description description() const override
    {
        return _description;
    }

    void read_bad_flags(size_t frame, Span rows, uint8_t *destination) override
    {
        std::vector<uint8_t> row;
        for_each_piece(frame, rows,
                       [&](const Piece &piece)
                       {
                           const size_t values = size_t{_form.width} * _form.channels();
                           std::optional<Page> &mask = piece.source.mask;
                           std::fill_n(destination, piece.rows.count * values, uint8_t{0});
                           for (size_t y = piece.rows.first; y < piece.rows.end(); ++y, destination += values)
                           {
                               if (mask)
                               {
                                   // One sample of the mask may serve all the channels.
                                   const size_t served = _form.channels() / mask->form().channels();
                                   row.resize(mask->row_bytes());
                                   mask->read(piece.plane % mask->form().planes(), {y, 1}, row.data());
                                   for (size_t i = 0; i < values; ++i)
                                   {
                                       destination[i] = row[i / served] == 0 ? 1 : 0;
                                   }
                               }
                           }
                       });
    }

private:
    Directory directory_of(const PageRun &run) const
    {
        return {run.path ? File(InputFile(*run.path)) : _file, run.directory};
    }

    /** A few stay open, since the channels of one picture may be read in turns. */
    OpenPage &open(size_t run)
    {
        if (_open.count(run) == 0)
        {
            _open.erase(_open.begin(), _open.size() < max_channels ? _open.begin() : _open.end());
            _open.try_emplace(run, directory_of(_runs[run]), _runs[run], _fill, _as_shown);
        }
        return _open.at(run);
    }

    /** Holds all pages against the first and against their files. Returns whether all are seekable. */
    bool check_pages(const ImageLayout &layout)
    {
        _form = open(0).page.form();
        const std::string expected = open(0).layout().describe();
        bool is_seekable = true;
        uint64_t absent = 0;
        uint64_t images = 0;
        for (size_t run = 0; run < _runs.size(); ++run)
        {
            const OpenPage &source = open(run);
            const PageForm &form = source.page.form();
            if (source.layout().describe() != expected || form.planes() != _form.planes() ||
                form.channels() != _form.channels())
            {
                file().fail("page " + std::to_string(run) + " is " + source.layout().describe() + " but page 0 is " +
                            expected + "; all frames must have one size and type");
            }
            check_unit("a strip, or a row of tiles,", source.page.band_bytes());
            if (source.mask)
            {
                check_mask(*source.mask);
            }
            is_seekable = is_seekable && source.page.is_seekable() && (!source.mask || source.mask->is_seekable());
            absent += source.page.absent_blocks();
            _first_images.push_back(images);
            images += _runs[run].images;
        }
        const uint64_t row_values = uint64_t{_form.width} * _form.channels();
        if (saturating_product({images, _form.planes(), _form.height, row_values}) !=
                count_values(shape_of(layout.axes)) ||
            saturating_product({layout.width, layout.channels}) % row_values != 0)
        {
            file().fail("its description calls for an array of shape " + shape_text(shape_of(layout.axes)) +
                        ", but it has " + counted(images, "page") + " of " + expected);
        }
        if (absent > 0)
        {
            _description.notices.push_back("it leaves out " + std::to_string(absent) +
                                           " of its tiles or strips, which are read as " +
                                           (_fill == 0 ? "0" : "its no-data value"));
        }
        return is_seekable;
    }

    void check_mask(const Page &mask)
    {
        const PageForm &form = mask.form();
        if (mask.type().bytes != 1 || (form.channels() != 1 && form.channels() != _form.channels()))
        {
            _file.damaged("the samples of a mask page do not match those of its image");
        }
        check_unit("a mask's strip, or row of tiles,", mask.band_bytes());
        _description.bad.has_flags = true;
    }

    void describe(const Directory &first, const ImageLayout &layout, std::optional<double> no_data)
    {
        _description.axes = layout.axes;
        _description.has_planar_bands = _form.is_planar;
        const uint32_t way = first.is_whole(TIFFTAG_ORIENTATION) ? first.integer(TIFFTAG_ORIENTATION, 0) : 0;
        const bool rows_are_stored = layout.width == _form.width && layout.height == _form.height;
        if (rows_are_stored)
        {
            const bool is_valid = way >= ORIENTATION_TOPLEFT && way <= ORIENTATION_LEFTBOT;
            _description.orientation = is_valid ? static_cast<Orientation>(way) : Orientation::TopLeft;
            read_georeference(first, _description);
        }
        const Conversion &conversion = open(0).conversion;
        _description.notices.insert(_description.notices.end(), conversion.notice.empty() ? 0 : 1, conversion.notice);

        BadValues &bad = _description.bad;
        bad.values = no_data && !conversion.apply ? no_data_values(*no_data, layout.sample_type) : bad.values;
        bad.source = std::string(bad.values.empty() ? "" : "the no-data tag") +
                     (!bad.values.empty() && bad.has_flags ? " and " : "") + (bad.has_flags ? "the mask page" : "");
    }

    /** A row of the array may be several of a page, where tifffile stored channels as if they were columns. */
    template <typename Visit>
    void for_each_piece(size_t frame, Span rows, const Visit &visit)
    {
        const uint64_t factor = uint64_t{layout().width} * layout().channels / _form.width / _form.channels();
        uint64_t row = (uint64_t{frame} * layout().height + rows.first) * factor;
        for (const uint64_t end = row + rows.count * factor; row < end;)
        {
            const uint64_t plane = row / _form.height;
            const uint64_t image = plane / _form.planes();
            const auto run = static_cast<size_t>(std::upper_bound(_first_images.begin(), _first_images.end(), image) -
                                                 _first_images.begin() - 1);
            OpenPage &source = open(run);
            const auto y = static_cast<size_t>(row % _form.height);
            const Span some{y, static_cast<size_t>(std::min<uint64_t>(end - row, _form.height - y))};
            const uint64_t later = image - _first_images[run];
            visit({source, plane % _form.planes(), some, later != 0 ? later * source.page.extent().value().second : 0});
            row += some.count;
        }
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        std::vector<uint8_t> samples;
        for_each_piece(frame, rows,
                       [&](const Piece &piece)
                       {
                           Page &page = piece.source.page;
                           const Conversion &conversion = piece.source.conversion;
                           for (const Span &some : blocks_of(piece.rows, page.row_bytes()))
                           {
                               const size_t count = some.count * _form.width * _form.channels();
                               samples.resize(conversion.apply ? some.count * page.row_bytes() : 0);
                               page.read(piece.plane, some, conversion.apply ? samples.data() : destination,
                                         piece.shift);
                               if (conversion.apply)
                               {
                                   conversion.apply(samples.data(), count, destination);
                               }
                               destination += count * conversion.type.bytes;
                           }
                       });
    }

    File _file;
    bool _as_shown;
    double _fill{0};
    std::vector<PageRun> _runs;
    /** For each run, how many images come before it. */
    std::vector<uint64_t> _first_images;
    PageForm _form;
    std::map<size_t, OpenPage> _open;
    Description _description;
};
} // namespace

std::unique_ptr<ImageReader> open_tiff(InputFile file, const ReadOptions &options)
{
    return std::make_unique<TiffReader>(std::move(file), options);
}

LinkedFiles files_linked_from_tiff(const InputFile &file, const ReadOptions &options)
{
    try
    {
        // Most TIFFs are not worth listing the pages of.
        const File whole(file);
        if (!ome_xml(Directory(whole, whole.first_directory()).texts(TIFFTAG_IMAGEDESCRIPTION)))
        {
            return {};
        }
        Contents contents(file);
        std::set<std::string> paths;
        for (const PageRun &run : choose_series(contents, options).find_pages())
        {
            if (run.path)
            {
                paths.insert(*run.path);
            }
        }
        return {{paths.begin(), paths.end()}, contents.describing_files};
    }
    catch (const FileError &)
    {
        // Reading it will report that.
        return {};
    }
}
} // namespace clstat::io
