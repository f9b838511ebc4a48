#pragma once

#include "utils/ImageReader.h"
#include "utils/OutputFile.h"
#include "utils/SampleType.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
/** The least and the greatest of some finite values. */
struct ValueSpan
{
    double lowest{std::numeric_limits<double>::infinity()};
    double highest{-std::numeric_limits<double>::infinity()};

    /** Passes over what is not finite. */
    void include(double value);
    void include(const SampleType &type, const uint8_t *values, size_t count);
};

struct ArrayLayout;

/** A further array in the same file. */
struct Extension
{
    using Take = std::function<void(const uint8_t *values, size_t count)>;

    std::string name;
    std::shared_ptr<const ArrayLayout> array;
    /** Gives all its values, in order, once those of the first array have been written. */
    std::function<void(const Take &)> give;
};

/** What is to be written: an array whose last axis varies fastest, as NumPy's does. */
struct ArrayLayout
{
    /** Empty for a single value. */
    std::vector<uint64_t> shape;
    SampleType sample_type{};

    /** The last axis holds a pixel's channels. Image formats take the two axes before them as rows and columns. */
    bool has_channels{false};

    /** The type of the images whose scale the values share, as a mean does and a deviation does not. A format without
     *  floats rounds them to this type where it can, instead of stretching them.
     */
    std::optional<SampleType> scale_of{};

    /** The last channel comes from opacity. */
    bool has_alpha{false};

    /** The last channel comes from opacity but is none, as its deviation is. A format that would show it as opacity
     * leaves it out. */
    bool has_false_alpha{false};

    /** Of all the frames of a video, for a format without floats to map each alike. */
    std::optional<ValueSpan> shared_span{};

    /** Of the first input. */
    Description description{};
    /** Lines that say how the values came about. */
    std::vector<std::string> history{};
    /** Only for a format that holds_extensions(). */
    std::vector<Extension> extensions{};

    uint64_t values() const;

    /** The array as images, with all axes before the rows as frames. */
    ImageLayout as_images() const;
};

/** An image file being written. Nothing appears under its name before finish(). Every failure is a FileError. */
class ImageWriter
{
public:
    ImageWriter(const ImageWriter &) = delete;
    ImageWriter &operator=(const ImageWriter &) = delete;
    virtual ~ImageWriter() = default;

    const ArrayLayout &layout() const;

    /** Appends any number of values, dense and in the host's byte order. */
    void write(const void *values, size_t count);

    /** Completes the file under its temporary name. Of several that are all closed first, all appear or none. */
    void close();

    /** Gives the file its name. Where its format could not hold the values, returns a notice for the user of what it
     *  holds instead, as "NAME: ...".
     */
    [[nodiscard]] std::optional<std::string> finish();

protected:
    ImageWriter(std::string path, ArrayLayout layout);

    OutputFile &file();

private:
    virtual void encode(const uint8_t *values, size_t count) = 0;
    /** Writes whatever is left, and says how the values were converted, if they were. */
    virtual std::optional<std::string> end() = 0;

    OutputFile _file;
    ArrayLayout _layout;
    uint64_t _written{0};
    bool _is_closed{false};
    std::optional<std::string> _conversion;
};

/** For a format that takes whole rows or frames: gathers the values into @p unit_values at a time. */
class UnitWriter : public ImageWriter
{
protected:
    UnitWriter(std::string path, ArrayLayout layout, size_t unit_values);

private:
    /** The values may be changed. */
    virtual void encode_unit(std::vector<uint8_t> &values) = 0;
    void encode(const uint8_t *values, size_t count) final;

    size_t _unit_bytes;
    std::vector<uint8_t> _unit;
};
} // namespace clstat::io
