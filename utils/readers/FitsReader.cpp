#include "utils/Bytes.h"
#include "utils/readers/FitsChecks.h"
#include "utils/readers/FitsHeaders.h"
#include "utils/readers/Readers.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <array>
#include <limits>
#include <mutex>
#include <set>
#include <utility>

namespace clstat::io
{
namespace
{
using Kind = SampleType::Kind;

/** Not every build of CFITSIO may be called from two threads at once. */
std::recursive_mutex library_mutex;

/** "2", "SCI", "SCI,2", "SCI,*" or "*". Without any of those, the first image. */
struct Choice
{
    std::optional<int> number{};
    /** In lower case; empty for any. */
    std::string name{};
    std::optional<long long> version{};
    bool takes_all{false};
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

/** One header with its image. */
struct Image
{
    /** From 1, as CFITSIO counts. */
    int number;
    std::vector<uint64_t> shape;
    SampleType stored;
    double scale;
    double zero;
    std::optional<long long> blank;
    /** Only of a compressed image that was chosen. */
    std::optional<FitsTiles> tiles;

    bool is_scaled() const
    {
        return scale != 1 || zero != 0;
    }

    /** FITS stores the other sign's integers by moving them half their range. */
    bool changes_sign() const
    {
        return stored.is_integer() && !blank && scale == 1 && zero == (stored.bytes == 1 ? -128 : -stored.lowest());
    }

    SampleType type() const
    {
        if (changes_sign())
        {
            return {stored.kind == Kind::Signed ? Kind::Unsigned : Kind::Signed, stored.bytes};
        }
        return stored.is_integer() && (is_scaled() || blank) ? SampleType{Kind::Float, stored.bytes <= 2 ? 4U : 8U}
                                                             : stored;
    }
};

/** Rounds after each step, as astropy does. */
template <typename Real>
void scale_values(const Image &image, const uint8_t *stored, size_t count, uint8_t *destination)
{
    for (size_t i = 0; i < count; ++i)
    {
        const double value = image.stored.value_at(stored, i);
        const bool is_blank = image.blank && value == static_cast<double>(*image.blank);
        store(destination, i,
              is_blank ? std::numeric_limits<Real>::quiet_NaN()
                       : static_cast<Real>(value) * static_cast<Real>(image.scale) + static_cast<Real>(image.zero));
    }
}

class FitsReader final : public ImageReader
{
public:
    FitsReader(InputFile input, const ReadOptions &options) : ImageReader(std::move(input))
    {
        const std::lock_guard lock(library_mutex);
        const Choice choice = parse_choice(file(), options.part);
        // This call takes the name as it is. The usual one would find URLs and programs in it.
        fitsfile *fits = nullptr;
        int status = 0;
        fits_open_diskfile(&fits, file().plain_path().c_str(), READONLY, &status);
        _fits.reset(fits);
        check(status);
        find_images(choice, options.part);

        ImageLayout layout = layout_of(_images[0], options.axis_order);
        _frames_in_image = layout.frames;
        for (const Image &image : _images)
        {
            const ImageLayout own = layout_of(image, options.axis_order);
            if (own.describe() != layout.describe() || own.frames != layout.frames)
            {
                file().fail("extension " + std::to_string(image.number - 1) + " is " + shape_text(image.shape) +
                            " of " + image.type().name() + " but extension " + std::to_string(_images[0].number - 1) +
                            " is " + shape_text(_images[0].shape) + " of " + layout.sample_type.name() +
                            "; all frames must have one size and type");
            }
            layout.is_seekable = layout.is_seekable && own.is_seekable;
        }
        if (_images.size() > 1)
        {
            layout.frames *= _images.size();
            layout.axes.insert(layout.axes.begin(), {AxisName::None, _images.size()});
        }
        set_layout(layout);
    }

    /** The image's own cards, and those of the primary header that they do not replace. */
    Description description() const override
    {
        const std::lock_guard lock(library_mutex);
        Description all = ImageReader::description();
        all.cards = cards_of(_images[0].number);
        std::set<std::string> keywords;
        for (const std::string &card : all.cards)
        {
            keywords.insert(keyword_of(card));
        }
        bool is_kept = true;
        for (const std::string &card : _images[0].number > 1 ? cards_of(1) : std::vector<std::string>())
        {
            const std::string keyword = keyword_of(card);
            is_kept = keyword == "CONTINUE" ? is_kept
                                            : keyword.empty() || keyword == "COMMENT" || keyword == "HISTORY" ||
                                                  keywords.count(keyword) == 0;
            all.cards.insert(all.cards.end(), is_kept ? 1 : 0, card);
        }
        return all;
    }

private:
    struct Closer
    {
        void operator()(fitsfile *fits) const
        {
            const std::lock_guard lock(library_mutex);
            int status = 0;
            fits_close_file(fits, &status);
        }
    };

    static std::string keyword_of(const std::string &card)
    {
        return trimmed(card.substr(0, card.rfind("HIERARCH", 0) == 0 ? card.find('=') : 8));
    }

    void check(int status) const
    {
        if (status == 0)
        {
            return;
        }
        std::array<char, FLEN_STATUS> text{};
        fits_get_errstatus(status, text.data());
        fits_clear_errmsg();
        const bool is_cut = status == END_OF_FILE || status == READ_ERROR || status == NO_END;
        file().fail(std::string("cannot decode the FITS file: ") + (is_cut ? "it is truncated" : text.data()));
    }

    template <typename T>
    std::optional<T> key(const std::string &name, int type) const
    {
        T value{};
        int status = 0;
        fits_read_key(_fits.get(), type, name.c_str(), &value, nullptr, &status);
        const bool is_absent = status == KEY_NO_EXIST || status == VALUE_UNDEFINED;
        check(is_absent ? 0 : status);
        return is_absent ? std::nullopt : std::optional(value);
    }

    std::optional<long long> integer_key(const std::string &name) const
    {
        std::array<char, FLEN_CARD> card{};
        int status = 0;
        fits_read_record(_fits.get(), 0, card.data(), &status);
        if (fits_read_card(_fits.get(), name.c_str(), card.data(), &status) == 0)
        {
            check_fits_integer(file(), card.data());
        }
        // A search starts after the last card that was read, and a keyword may be there twice.
        status = 0;
        fits_read_record(_fits.get(), 0, card.data(), &status);
        return key<long long>(name, TLONGLONG);
    }

    std::string text_key(const std::string &name) const
    {
        return key<std::array<char, FLEN_VALUE>>(name, TSTRING).value_or(std::array<char, FLEN_VALUE>()).data();
    }

    /** Of the current header. */
    bool is_compressed() const
    {
        int status = 0;
        const bool answer = fits_is_compressed_image(_fits.get(), &status) != 0;
        check(status);
        return answer;
    }

    /** False after the last header. What follows that may be anything but the start of another. */
    bool move_to(int number, uint64_t start) const
    {
        if (number > 1 && file().read_up_to(start, 8) != "XTENSION")
        {
            file().require(0, start);
            return false;
        }
        check_fits_header(file(), start);
        int status = 0;
        fits_movabs_hdu(_fits.get(), number, nullptr, &status);
        check(status);
        return true;
    }

    void find_images(const Choice &choice, const std::optional<std::string> &brackets)
    {
        std::string present;
        uint64_t next = 0;
        for (int number = 1; (choice.takes_all || _images.empty()) && move_to(number, next); ++number)
        {
            LONGLONG header = 0;
            LONGLONG data = 0;
            LONGLONG end = 0;
            int status = 0;
            fits_get_hduaddrll(_fits.get(), &header, &data, &end, &status);
            check(status == 0 && end <= header ? BAD_NAXES : status);
            next = static_cast<uint64_t>(end);
            std::optional<Image> image = describe_image(number);
            if (!image)
            {
                continue;
            }
            const std::string name = text_key("EXTNAME");
            const long long version = integer_key("EXTVER").value_or(1);
            present += (present.empty() ? "[" : ", [") +
                       (name.empty() ? std::to_string(number - 1) : name + "," + std::to_string(version)) + "]";
            const bool has_name =
                choice.name.empty() || choice.name == lower_case(name) || (number == 1 && choice.name == "primary");
            if (has_name && choice.number.value_or(number - 1) == number - 1 &&
                choice.version.value_or(version) == version)
            {
                if (is_compressed())
                {
                    image->tiles = describe_tiles(*image, static_cast<uint64_t>(data));
                }
                else
                {
                    file().require(static_cast<uint64_t>(data),
                                   saturating_product({count_values(image->shape), image->stored.bytes}));
                }
                _images.push_back(*image);
                // Some programs leave out the padding at the end.
                next = std::min(next, file().size());
            }
        }
        if (_images.empty())
        {
            file().fail(present.empty() ? "the FITS file holds no image"
                                        : "there is no image [" + brackets.value_or("") + "]; the file has " + present);
        }
    }

    /** Of the current header; nothing for a table, or for a header without data. */
    std::optional<Image> describe_image(int number) const
    {
        int status = 0;
        int kind = 0;
        fits_get_hdu_type(_fits.get(), &kind, &status);
        if (kind != IMAGE_HDU)
        {
            return std::nullopt;
        }
        int bits = 0;
        int rank = 0;
        std::array<LONGLONG, 99> sizes{};
        fits_get_img_paramll(_fits.get(), sizes.size(), &bits, &rank, sizes.data(), &status);
        Image image{};
        image.number = number;
        check(status);
        image.shape.assign(sizes.rend() - std::clamp<int>(rank, 0, sizes.size()), sizes.rend());
        if (image.shape.empty() || count_values(image.shape) == 0)
        {
            return std::nullopt;
        }
        image.stored = {bits < 0 ? Kind::Float : (bits == 8 ? Kind::Unsigned : Kind::Signed),
                        static_cast<size_t>(std::abs(bits) / 8)};
        check(std::set{8, 16, 32, 64, -32, -64}.count(bits) == 0 ? BAD_BITPIX : 0);
        image.scale = key<double>("BSCALE", TDOUBLE).value_or(1);
        image.zero = key<double>("BZERO", TDOUBLE).value_or(0);
        image.blank = bits > 0 ? integer_key("BLANK") : std::nullopt;
        return image;
    }

    FitsTiles describe_tiles(const Image &image, uint64_t data) const
    {
        const auto size = [this](const std::string &name, long long otherwise)
        {
            return static_cast<uint64_t>(integer_key(name).value_or(otherwise));
        };
        const uint64_t table = saturating_product({size("NAXIS1", 0), size("NAXIS2", 0)});
        file().require(data, table);
        file().require(data + table, size("PCOUNT", 0));
        std::vector<uint64_t> tile_sizes;
        for (size_t axis = 1; axis <= image.shape.size(); ++axis)
        {
            tile_sizes.push_back(
                size("ZTILE" + std::to_string(axis), axis == 1 ? static_cast<long long>(image.shape.back()) : 1));
        }
        // CFITSIO works on a tile in values of up to 8 bytes.
        check_unit("a tile", saturating_product({count_values(tile_sizes), sizeof(double)}));
        check_fits_heap(file(), _fits.get(), size("PCOUNT", 0));
        return {{image.shape.rbegin(), image.shape.rend()}, tile_sizes};
    }

    /** All axes beyond the image's two are frames, unless the user says that one is that of channels. */
    ImageLayout layout_of(const Image &image, AxisOrder order) const
    {
        ImageLayout layout = name_axes(image.shape, order == AxisOrder::Guess ? AxisOrder::Planes : order);
        layout.sample_type = image.type();
        layout.is_seekable = !image.tiles;
        return layout;
    }

    /** Without those that describe the table in which a compressed image lies. */
    std::vector<std::string> cards_of(int number) const
    {
        int count = 0;
        int status = 0;
        fits_movabs_hdu(_fits.get(), number, nullptr, &status);
        fits_get_hdrspace(_fits.get(), &count, nullptr, &status);
        check(status);
        const bool is_in_table = is_compressed();
        std::vector<std::string> cards;
        for (int i = 1; i <= count && status == 0; ++i)
        {
            std::array<char, FLEN_CARD> card{};
            fits_read_record(_fits.get(), i, card.data(), &status);
            const int kind = is_in_table ? fits_get_keyclass(card.data()) : TYP_USER_KEY;
            cards.insert(cards.end(), kind == TYP_CMPRS_KEY || kind == TYP_STRUC_KEY ? 0 : 1, card.data());
        }
        check(status);
        return cards;
    }

    void read_stored(Image &image, uint64_t first, size_t count, uint8_t *destination) const
    {
        const std::lock_guard lock(library_mutex);
        const size_t bytes = image.stored.bytes;
        const int integer = bytes == 1 ? TBYTE : (bytes == 2 ? TSHORT : (bytes == 4 ? TINT : TLONGLONG));
        const int type = image.stored.is_integer() ? integer : (bytes == 4 ? TFLOAT : TDOUBLE);
        // Only compressed floats need a value for the undefined ones. Elsewhere it would replace infinities too.
        auto single = std::numeric_limits<float>::quiet_NaN();
        auto wide = std::numeric_limits<double>::quiet_NaN();
        void *const undefined = type == TFLOAT ? static_cast<void *>(&single) : &wide;
        int any_undefined = 0;
        int status = 0;
        fits_movabs_hdu(_fits.get(), image.number, nullptr, &status);
        check(status);
        if (image.tiles && count > 0)
        {
            image.tiles->check(file(), _fits.get(), first, first + count - 1);
        }
        const bool is_quantised = image.tiles && !image.stored.is_integer() && _fits->Fptr->cn_zscale != 0;
        fits_set_bscale(_fits.get(), 1, 0, &status);
        fits_read_img(_fits.get(), type, static_cast<LONGLONG>(first) + 1, static_cast<LONGLONG>(count),
                      is_quantised ? undefined : nullptr, destination, &any_undefined, &status);
        check(status);
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        Image &image = _images[frame / _frames_in_image];
        const size_t row_values = layout().width * layout().channels;
        const uint64_t first = (uint64_t{frame % _frames_in_image} * layout().height + rows.first) * row_values;
        const size_t count = rows.count * row_values;
        if (image.changes_sign() || (!image.is_scaled() && !image.blank))
        {
            read_stored(image, first, count, destination);
            flip_top_bits(destination, image.changes_sign() ? count : 0, image.stored.bytes);
            return;
        }
        std::vector<uint8_t> stored(count * image.stored.bytes);
        read_stored(image, first, count, stored.data());
        (layout().sample_type.bytes == sizeof(float) ? scale_values<float> : scale_values<double>)(image, stored.data(),
                                                                                                   count, destination);
    }

    std::unique_ptr<fitsfile, Closer> _fits;
    std::vector<Image> _images;
    size_t _frames_in_image{1};
};
} // namespace

std::unique_ptr<ImageReader> open_fits(InputFile file, const ReadOptions &options)
{
    return std::make_unique<FitsReader>(std::move(file), options);
}
} // namespace clstat::io
