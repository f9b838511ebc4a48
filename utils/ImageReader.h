#pragma once

#include "arm_compute/core/Types.h"
#include "utils/Description.h"
#include "utils/InputFile.h"
#include "utils/ReadOptions.h"
#include "utils/SampleType.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
/** Consecutive positions on an axis. */
struct Span
{
    size_t first{0};
    size_t count{1};

    size_t end() const
    {
        return first + count;
    }

    friend bool operator==(const Span &a, const Span &b)
    {
        return a.first == b.first && a.count == b.count;
    }
};

/** @p rows of so many bytes each, in blocks that take little memory. */
std::vector<Span> blocks_of(Span rows, size_t row_bytes);

/** Whether a 64-bit integer that no double holds can be read as the nearest one, because nothing will use it. It gets
 *  the value's index among those that are being read, and that double.
 */
using MayRound = std::function<bool(size_t index, double value)>;

/** What a file holds: frames of one size, each of interleaved channels. No size is 0. */
struct ImageLayout
{
    size_t width{1};
    size_t height{1};
    size_t channels{1};
    size_t frames{1};
    /** The last channel is opacity. */
    bool has_alpha{false};

    /** The type of the values in the file. */
    SampleType sample_type{};
    /** The type that they are delivered as, without loss. */
    arm_compute::DataType data_type{arm_compute::DataType::U8};

    /** What ImageReader::description() gives as its axes, unless a reader overrides that. */
    std::vector<ArrayAxis> axes{};

    /** Opening the file costs next to nothing, and any rows cost no more than their own bytes. */
    bool is_seekable{false};

    size_t frame_values() const
    {
        return width * height * channels;
    }
    size_t row_bytes() const;
    size_t frame_bytes() const;

    /** "640x480 with 3 channels of uint8" */
    std::string describe() const;
};

/** An open image file. Opening checks the header against the file's size; pixels are decoded when asked for. */
class ImageReader
{
public:
    /** That a guess by shape takes for channels. A reader may deliver any number. */
    static constexpr size_t max_channels = 4;
    static constexpr uint64_t max_frame_bytes = uint64_t{64} << 30U;
    /** Of what must be decoded in one piece: a row, or a compressed strip, tile or frame. */
    static constexpr uint64_t max_unit_bytes = uint64_t{2} << 30U;

    ImageReader(const ImageReader &) = delete;
    ImageReader &operator=(const ImageReader &) = delete;
    virtual ~ImageReader() = default;

    const std::string &name() const;
    const ImageLayout &layout() const;
    /** This one has only the layout's axes. An override starts from it. */
    virtual Description description() const;

    /** Writes dense rows from the top down, in the host's byte order. Throws a FileError.
     *
     * Any order works. The file's own is the fastest.
     */
    void read_rows(size_t frame, Span rows, uint8_t *destination, const MayRound &may_round = {});
    void read_frame(size_t frame, uint8_t *destination);

    /** Writes a byte for each value of those rows, non-zero where the file's own mask says that it is bad. */
    virtual void read_bad_flags(size_t frame, Span rows, uint8_t *destination);

    /** For a file that was costly to unpack. */
    void mark_unseekable();

protected:
    explicit ImageReader(InputFile file);

    const InputFile &file() const;

    /** Each reader's constructor ends with this. It applies the limits, and chooses the data type. */
    void set_layout(const ImageLayout &layout);

    /** Refuses to decode more than max_unit_bytes in one piece. @p unit is as "a tile". */
    void check_unit(const std::string &unit, uint64_t bytes) const;

    /** The sizes and axes of an array whose size has been checked against the file's. Refuses one without values.
     *
     * The axes end with rows and columns, and perhaps channels. An array of fewer than two lacks the first of those.
     */
    ImageLayout layout_of_axes(std::vector<ArrayAxis> axes) const;
    /** The same, if the file does not name its axes. */
    ImageLayout name_axes(const std::vector<uint64_t> &shape, AxisOrder order) const;

private:
    /** Writes values of the layout's sample type. */
    virtual void decode(size_t frame, Span rows, uint8_t *destination) = 0;

    /** Calls @p take with some 64-bit integers at a time, and their number. */
    template <typename Take>
    void decode_wide(size_t frame, Span rows, const Take &take);

    InputFile _file;
    ImageLayout _layout;
};
} // namespace clstat::io
