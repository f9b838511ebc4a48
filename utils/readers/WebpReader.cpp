#include "utils/Bytes.h"
#include "utils/readers/Animation.h"
#include "utils/readers/Exif.h"
#include "utils/readers/Fields.h"
#include "utils/readers/Readers.h"
#include "utils/Words.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
// A canvas may be mostly blank, and this much costs little to try.
constexpr uint64_t pixels_always_allowed = uint64_t{1} << 24U;

/** A still is an animation of one frame to libwebp, which puts each frame together on a canvas of RGBA. */
class WebpReader final : public ImageReader
{
public:
    explicit WebpReader(InputFile input) : ImageReader(std::move(input))
    {
        const uint64_t size = uint64_t{8} + little_endian(file().read_up_to(4, 4), 0, 4);
        file().require(0, size);
        _bytes = file().read_up_to(0, size);
        _data = {reinterpret_cast<const uint8_t *>(_bytes.data()), _bytes.size()};
        const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&_data), WebPDemuxDelete);
        check(chunks != nullptr);
        ImageLayout layout;
        layout.width = WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_WIDTH);
        layout.height = WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_HEIGHT);
        layout.frames = WebPDemuxGetI(chunks.get(), WEBP_FF_FRAME_COUNT);
        check_unit("a frame", saturating_product({layout.width, layout.height, 4}));
        survey_frames(*chunks, layout);
        if (WebPChunkIterator exif{}; WebPDemuxGetChunk(chunks.get(), "EXIF", 1, &exif) != 0)
        {
            _described.orientation =
                exif_orientation({reinterpret_cast<const char *>(exif.chunk.bytes), exif.chunk.size});
        }
        // Encoders leave holes in a frame for the last to show through, so only the canvas tells of transparency.
        if ((WebPDemuxGetI(chunks.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0)
        {
            layout.has_alpha = shows_through(layout);
        }
        layout.channels = layout.has_alpha ? 4 : 3;
        layout.axes = _described.axes = axes_in_time(layout, _described.video.timing);
        set_layout(layout);
    }

    Description description() const override
    {
        return _described;
    }

private:
    void check(bool is_well) const
    {
        if (!is_well)
        {
            file().fail("cannot decode the WebP: the file is truncated or damaged");
        }
    }

    /** Finds the timing and whether there is an alpha plane, and refuses a size that the bytes do not bear out. */
    void survey_frames(const WebPDemuxer &chunks, ImageLayout &layout)
    {
        WebPIterator frame{};
        check(WebPDemuxGetFrame(&chunks, 1, &frame) != 0);
        layout.has_alpha = frame.has_alpha != 0;
        WebPIterator largest = frame;
        std::vector<int64_t> milliseconds{0};
        do
        {
            milliseconds.push_back(milliseconds.back() + frame.duration);
            largest = area_of(frame) > area_of(largest) ? frame : largest;
        } while (WebPDemuxNextFrame(&frame) != 0);
        _described.video.timing = layout.frames > 1 ? Timing::of(milliseconds, 1000, 0) : Timing();

        const uint64_t canvas = uint64_t{layout.width} * layout.height;
        const bool is_plausible = canvas <= pixels_always_allowed + 64 * uint64_t{largest.fragment.size};
        if (!is_plausible && (canvas > pixels_always_allowed + 4 * area_of(largest) || !reaches_last_row(largest)))
        {
            file().fail("the file is truncated or damaged: its header claims more pixels than its bytes can hold");
        }
    }

    static uint64_t area_of(const WebPIterator &frame)
    {
        return static_cast<uint64_t>(frame.width) * static_cast<uint64_t>(frame.height);
    }

    /** Without loss, a flat picture takes no bits, so only decoding tells. That uses memory as far as the codes go. */
    static bool reaches_last_row(const WebPIterator &frame)
    {
        WebPDecoderConfig config{};
        WebPInitDecoderConfig(&config);
        config.options.use_cropping = 1;
        config.options.crop_top = frame.height - 1;
        config.options.crop_width = config.options.crop_height = 1;
        const VP8StatusCode status = WebPDecode(frame.fragment.bytes, frame.fragment.size, &config);
        WebPFreeDecBuffer(&config.output);
        return status == VP8_STATUS_OK;
    }

    bool shows_through(const ImageLayout &layout)
    {
        for (size_t frame = 0; frame < layout.frames; ++frame)
        {
            const uint8_t *const canvas = canvas_of(frame);
            for (size_t i = 0; i < layout.width * layout.height; ++i)
            {
                if (canvas[4 * i + 3] != UINT8_MAX)
                {
                    return true;
                }
            }
        }
        return false;
    }

    const uint8_t *canvas_of(size_t frame)
    {
        // It is put back only if all goes well.
        Decoder decoder = std::move(_decoder);
        if (!decoder || _decoded > frame + 1)
        {
            decoder.reset();
            decoder.reset(WebPAnimDecoderNew(&_data, nullptr));
            check(decoder != nullptr);
            _decoded = 0;
        }
        for (int end_time = 0; _decoded <= frame; ++_decoded)
        {
            check(WebPAnimDecoderGetNext(decoder.get(), &_canvas, &end_time) != 0);
        }
        _decoder = std::move(decoder);
        return _canvas;
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        const uint8_t *pixel = canvas_of(frame) + rows.first * layout().width * 4;
        const size_t count = rows.count * layout().width;
        if (layout().has_alpha)
        {
            std::copy_n(pixel, 4 * count, destination);
            return;
        }
        for (size_t i = 0; i < count; ++i, pixel += 4, destination += 3)
        {
            std::memcpy(destination, pixel, 3);
        }
    }

    using Decoder = std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)>;

    std::string _bytes;
    WebPData _data{};
    Description _described;
    Decoder _decoder{nullptr, WebPAnimDecoderDelete};
    size_t _decoded{0};
    uint8_t *_canvas{nullptr};
};
} // namespace

std::unique_ptr<ImageReader> open_webp(InputFile file, const ReadOptions & /*options*/)
{
    return std::make_unique<WebpReader>(std::move(file));
}
} // namespace clstat::io
