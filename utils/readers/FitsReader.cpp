#include "utils/Derivation.h"
#include "utils/fits/AxisNames.h"
#include "utils/fits/WorldCoordinates.h"
#include "utils/readers/FitsImage.h"
#include "utils/readers/Readers.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <map>
#include <set>
#include <utility>

namespace clstat::io
{
namespace
{
/** "2", "SCI", "SCI,2", "SCI,*" or "*". Without any of those, the first image. */
struct Choice
{
    std::optional<int> number{};
    /** In lower case; empty for any. */
    std::string name{};
    std::optional<long long> version{};
    bool takes_all{false};

    bool matches(const FitsUnit &unit) const
    {
        return (name.empty() || name == unit.name() || (unit.number == 0 && name == "primary")) &&
               number.value_or(unit.number) == unit.number && version.value_or(unit.version()) == unit.version();
    }
};

Choice parse_choice(const InputFile &file, const std::optional<std::string> &text)
{
    Choice choice;
    if (!text)
    {
        return choice;
    }
    const std::vector<std::string> parts = split(*text, ',');
    choice.number = parts.size() == 1 ? to_integer<int>(parts[0]) : std::nullopt;
    choice.name = choice.number || parts[0] == "*" ? "" : lower_case(parts[0]);
    choice.version = parts.size() == 2 ? to_integer<long long>(parts[1]) : std::nullopt;
    choice.takes_all = parts.back() == "*";
    if (parts[0].empty() || parts.size() > 2 || (parts.size() == 2 && !choice.version && !choice.takes_all))
    {
        file.fail("the brackets must hold an extension's number or name, as in [2], [SCI], [SCI,2] or [SCI,*]");
    }
    return choice;
}

/** The cards of the primary header that an extension's do not replace. Of a primary image, not those on its pixels. */
void inherit(fits::Header &header, fits::Header primary)
{
    if (!primary.sizes().empty())
    {
        fits::AxisMoves moves;
        for (size_t number = 1; number <= fits::max_axes; ++number)
        {
            moves.axes[number].fate = fits::AxisMove::Fate::Lost;
        }
        fits::move_axes(primary, moves);
        primary.erase({"BUNIT", "SATURATE"});
    }
    primary.erase({"NAXIS#", "EXTNAME", "EXTVER"});
    std::set<std::string> own;
    for (const fits::Card &card : header.cards)
    {
        own.insert(card.keyword());
    }
    for (const char *commentary : {"", "COMMENT", "HISTORY"})
    {
        own.erase(commentary);
    }
    primary.erase_if([&own](const fits::Card &card) { return own.count(card.keyword()) != 0; });
    header.cards.insert(header.cards.end(), primary.cards.begin(), primary.cards.end());
}

class FitsReader final : public ImageReader
{
public:
    FitsReader(InputFile input, const ReadOptions &options) : ImageReader(std::move(input)), _order(options.axis_order)
    {
        find_images(parse_choice(file(), options.part), options.part);
        const FitsImage &first = _images[0];
        ImageLayout layout = layout_of(first, first.header());
        layout.sample_type = first.type();
        layout.is_seekable = true;
        _frames_in_image = layout.frames;
        for (const FitsImage &image : _images)
        {
            if (image.shape() != first.shape() || image.type() != first.type())
            {
                file().fail(describe(image) + " but " + describe(first) + "; all frames must have one size and type");
            }
            layout.is_seekable = layout.is_seekable && image.unit().is_plain_image();
        }
        if (_images.size() > 1)
        {
            layout.frames *= _images.size();
            layout.axes.insert(layout.axes.begin(), {AxisName::None, _images.size()});
        }
        set_layout(layout);
        for (const std::vector<FitsImage> *images : {&_images, &_masks})
        {
            for (size_t image = 0; !options.omits_notices && image < images->size(); ++image)
            {
                const std::vector<std::string> flaws = (*images)[image].flaws();
                _notices.insert(_notices.end(), flaws.begin(), flaws.end());
            }
        }
    }

    Description description() const override
    {
        Description all = description_of(_images[0]);
        all.axes.insert(all.axes.begin(), _images.size() > 1 ? 1 : 0, ArrayAxis());
        for (size_t image = 1; image < _images.size(); ++image)
        {
            append(all, description_of(_images[image]));
        }
        if (!_masks.empty())
        {
            all.bad.has_flags = true;
            all.bad.source = "the MASK extension";
        }
        all.notices = _notices;
        return all;
    }

    void read_bad_flags(size_t frame, Span rows, uint8_t *destination) override
    {
        const auto mask = _mask_of_image.find(frame / _frames_in_image);
        mask == _mask_of_image.end() ? ImageReader::read_bad_flags(frame, rows, destination)
                                     : read(_masks[mask->second], frame, rows, destination);
    }

private:
    static std::string describe(const FitsImage &image)
    {
        return "extension " + std::to_string(image.unit().number) + " is " + shape_text(image.shape()) + " of " +
               image.type().name();
    }

    void find_images(const Choice &choice, const std::optional<std::string> &brackets)
    {
        std::string present;
        std::optional<FitsUnit> unit = FitsUnit::first(file());
        _primary = unit->header;
        for (; unit; unit = unit->next(file()))
        {
            if (FitsImage::shape_of(file(), *unit).empty())
            {
                continue;
            }
            const std::string name = unit->header.value("EXTNAME");
            present += (present.empty() ? "[" : ", [") +
                       (name.empty() ? std::to_string(unit->number) : name + "," + std::to_string(unit->version())) +
                       "]";
            // A mask is no frame.
            const bool is_mask = take_mask(*unit, choice.matches(*unit) && choice.name == "mask");
            if (choice.matches(*unit) && !is_mask)
            {
                _images.emplace_back(file(), *unit, _library);
                _unmasked.insert(_unmasked.end(), unit->name() == "mask" ? 0 : 1, _images.size() - 1);
            }
            if (!_images.empty() && !choice.takes_all)
            {
                find_mask_after(std::move(*unit));
                return;
            }
        }
        if (_images.empty())
        {
            file().fail(present.empty() ? "the FITS file holds no image"
                                        : "there is no image [" + brackets.value_or("") + "]; the file has " + present);
        }
    }

    /** Damage to the other extensions leaves this image whole. */
    void find_mask_after(std::optional<FitsUnit> unit)
    {
        while (unit && !_unmasked.empty())
        {
            const int number = unit->number;
            try
            {
                unit = unit->next(file());
            }
            catch (const FileError &)
            {
                _notices.push_back(
                    "the file is damaged or truncated after " +
                    (number == 0 ? "its primary image" : "the header of extension " + std::to_string(number)) +
                    ", so any MASK there is not applied");
                return;
            }
            if (unit)
            {
                take_mask(*unit, false);
            }
        }
    }

    /** CCDData writes a MASK of bytes after its image. Wider ones have bits with other meanings, such as "a star". */
    bool take_mask(const FitsUnit &unit, bool is_wanted_itself)
    {
        if (unit.name() != "mask" || is_wanted_itself)
        {
            return false;
        }
        const std::vector<uint64_t> shape = FitsImage::shape_of(file(), unit);
        const auto others = std::partition(_unmasked.begin(), _unmasked.end(),
                                           [&](size_t image) {
                                               return _images[image].shape() == shape &&
                                                      _images[image].unit().version() == unit.version();
                                           });
        if (others == _unmasked.begin())
        {
            return false;
        }
        FitsImage mask(file(), unit, _library);
        if (mask.type() == SampleType{SampleType::Kind::Unsigned, 1})
        {
            std::for_each(_unmasked.begin(), others, [this](size_t image) { _mask_of_image[image] = _masks.size(); });
            _masks.push_back(std::move(mask));
        }
        else if (_notices.empty())
        {
            _notices.push_back("passing over a MASK of " + mask.type().name() +
                               ", which may not mean bad values; --exclude with [" + std::to_string(unit.number) +
                               "] after the file's name applies it");
        }
        _unmasked.erase(_unmasked.begin(), others);
        return true;
    }

    /** What the user says of an axis goes before what the header does. */
    ImageLayout layout_of(const FitsImage &image, const fits::Header &header) const
    {
        const size_t rank = image.shape().size();
        const bool is_interleaved =
            fits::name_of_axis(header, 1) == AxisName::Channel && image.shape().back() <= max_channels;
        const AxisOrder own_order = is_interleaved ? AxisOrder::ChannelsLast : AxisOrder::Planes;
        ImageLayout layout = name_axes(image.shape(), _order == AxisOrder::Guess ? own_order : _order);
        const std::vector<std::optional<AxisScale>> scales = fits::linear_scales(header, rank);
        std::set<AxisName> taken;
        for (const ArrayAxis &axis : layout.axes)
        {
            taken.insert(axis.name);
        }
        for (size_t number = 1; number <= rank; ++number)
        {
            ArrayAxis &axis = layout.axes[rank - number];
            axis.scale = scales[number - 1];
            const AxisName name = fits::name_of_axis(header, number);
            const bool is_in_plane = axis.name == AxisName::Row || axis.name == AxisName::Column;
            if (is_in_plane && (name == AxisName::Time || name == AxisName::Depth))
            {
                axis.given_name = name;
            }
            axis.name = axis.name == AxisName::None && taken.insert(name).second ? name : axis.name;
        }
        return layout;
    }

    Description description_of(const FitsImage &image) const
    {
        fits::Header header = image.header();
        if (image.unit().number > 0)
        {
            inherit(header, _primary);
        }
        Description own{layout_of(image, header).axes};
        own.unit = header.value("BUNIT");
        own.cards = header.texts();
        return own;
    }

    void read(FitsImage &image, size_t frame, Span rows, uint8_t *destination)
    {
        const size_t row_values = layout().width * layout().channels;
        image.read((uint64_t{frame % _frames_in_image} * layout().height + rows.first) * row_values,
                   rows.count * row_values, destination);
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        read(_images[frame / _frames_in_image], frame, rows, destination);
    }

    AxisOrder _order;
    std::shared_ptr<Cfitsio> _library;
    fits::Header _primary;
    std::vector<FitsImage> _images;
    size_t _frames_in_image{1};
    std::vector<FitsImage> _masks;
    std::map<size_t, size_t> _mask_of_image;
    /** The images whose mask may be yet to come. */
    std::vector<size_t> _unmasked;
    std::vector<std::string> _notices;
};
} // namespace

std::unique_ptr<ImageReader> open_fits(InputFile file, const ReadOptions &options)
{
    return std::make_unique<FitsReader>(std::move(file), options);
}
} // namespace clstat::io
