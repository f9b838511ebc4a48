#pragma once

#include "utils/FFmpeg.h"
#include "utils/ImageReader.h"
#include "utils/readers/VideoDecoder.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

namespace clstat::io
{
/** Which channels the frames of a video need, where its pixel format has more than the file means. */
struct ChannelUse
{
    /** Whether a later frame could still change the answer. */
    bool is_open{true};
    bool has_colour{false};
    bool has_alpha{false};

    void include(const VideoDecoder &decoder);
};

/** Turns a decoder's frames into dense rows. Grey, mosaics and RGB of 8 bits or more keep their stored values. */
class VideoPixels
{
public:
    /** For frames like the decoder's latest. */
    VideoPixels(const InputFile &file, const VideoDecoder &decoder, ChannelUse use, bool as_indices);

    /** Of one frame. */
    const ImageLayout &layout() const;
    /** As ColourTags::bits. */
    int bits() const;
    /** As "rggb", for a Bayer mosaic. */
    std::optional<std::string> mosaic() const;

    /** Of the decoder's latest frame. Throws if that is unlike the first. */
    void deliver(const VideoDecoder &decoder, Span rows, uint8_t *destination);

private:
    enum class Route
    {
        Stored,
        Palette,
        Converted
    };

    struct Plan
    {
        Route route{Route::Stored};
        ImageLayout layout{};
        /** Where the values are. A mosaic's are those of grey. */
        const AVPixFmtDescriptor *pixels{nullptr};
        /** Of the values, which the decoder may have moved to the top of more. */
        int bits{8};
        int shift{0};
    };

    Plan plan_for(const VideoDecoder &decoder) const;
    void copy_stored(const Plan &plan, const AVFrame &frame, Span rows, uint8_t *destination) const;
    void look_up(const Plan &plan, const AVFrame &frame, Span rows, uint8_t *destination) const;
    void convert(const VideoDecoder &decoder, Span rows, uint8_t *destination);
    void run_converter(const AVFrame &frame, AVPixelFormat to, uint8_t *const *planes, const int *strides);

    const FFmpeg &_av;
    const InputFile &_file;
    ChannelUse _use;
    bool _as_indices;
    std::string _format_name;
    Plan _first;
    std::tuple<int, AVColorSpace, bool> _converts_from{};
    FFmpeg::Owned<SwsContext> _converter;
    FFmpeg::Owned<AVFrame> _converted;
    /** The decoder's count for the frame that is in there. */
    size_t _converted_count{0};
};
} // namespace clstat::io
