#pragma once

#include "tools/clstat/input/BadValueRule.h"
#include "tools/clstat/input/PlaneOrder.h"
#include "tools/clstat/input/TurnedFrame.h"
#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** Some rows of a frame. */
struct FrameRows
{
    size_t frame{0};
    io::Span rows{};
    /** Of a file that stores channels as planes: only this one. Without it, all are interleaved. */
    std::optional<size_t> plane{};
};

/** A file as its description says that it is meant: upright, with all channels in its pixels and its bad values known.
 */
class ShownImage
{
public:
    /** The part of a file's description that reading needs. */
    struct Meaning
    {
        std::vector<io::ArrayAxis> axes;
        io::BadValues bad;
        io::Orientation orientation;
    };

    /** Throws a FileError. Describing a file can take a pass over it, so one that was open before gets what is @p
     * known. */
    ShownImage(const std::string &name, const FrameOptions &options, const Meaning *known = nullptr);

    const Meaning &meaning() const;
    const std::string &name() const;
    /** No axis of channels counts among its frames. */
    const io::ImageLayout &layout() const;
    /** With its axes listed. It has no bad values if the options keep those. */
    const io::Description &description() const;
    /** How many stored planes make up a frame. */
    size_t planes() const;

    /** Tells the user what is taken from the file, unless another file has had the same said of it. */
    void report_notices() const;

    /** Writes dense values, and to @p good, unless that is null, a byte for each: 0 if it is bad, else 1. */
    void read(const FrameRows &part, uint8_t *values, uint8_t *good, const io::MayRound &may_round = {});

private:
    /** The values of a file, or their flags. */
    struct Layer
    {
        size_t value_bytes{1};
        std::optional<TurnedFrame> turned{};
        FrameRows turned_part{};
    };
    using ReadPlane = std::function<void(size_t plane, io::Span rows, uint8_t *destination, const io::MayRound &)>;

    void check_axes() const;
    void read_upright(Layer &layer, const ReadPlane &read_plane, const FrameRows &part, uint8_t *destination,
                      const io::MayRound &may_round);
    void read_stored(size_t value_bytes, const ReadPlane &read_plane, const FrameRows &part, uint8_t *destination,
                     const io::MayRound &may_round);

    std::unique_ptr<io::ImageReader> _reader;
    io::Description _description;
    Meaning _meaning;
    io::Orientation _turn;
    io::ImageLayout _layout;
    PlaneOrder _order;
    size_t _planes;
    BadValueRule _rule;
    /** The user has asked for values to be rounded. */
    bool _rounds_all;
    Layer _values;
    Layer _flags;
};
} // namespace clstat::cli
