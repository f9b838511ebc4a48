#include "utils/readers/VideoReader.h"

#include "utils/Bytes.h"
#include "utils/readers/Animation.h"
#include "utils/readers/ChosenParts.h"
#include "utils/readers/Readers.h"
#include "utils/readers/VideoSurvey.h"
#include "utils/StreamTags.h"
#include "utils/Words.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
VideoSource source_of(const InputFile &file, const char *decoder)
{
    VideoSource source{file};
    if (decoder != nullptr)
    {
        const AVCodec *const codec = FFmpeg::get(file.name()).avcodec_find_decoder_by_name(decoder);
        source.codec = codec != nullptr
                           ? codec->id
                           : throw FileError(file.name(), std::string("this FFmpeg cannot decode ") + decoder);
    }
    source.most_pixels = VideoDemuxer::most_pixels_of(source);
    return source;
}

/** The frames of one or several of a file's video streams, one stream after another. */
class VideoReader final : public ImageReader
{
public:
    VideoReader(InputFile input, const ReadOptions &options, const UnusualPicture &picture)
        : ImageReader(std::move(input)), _av(FFmpeg::get(name())), _source(source_of(file(), picture.decoder))
    {
        _described.orientation = picture.orientation;
        size_t frames = 0;
        for (const int stream : choose_streams(options.part))
        {
            frames += add_track(stream, frames, options.as_indices);
        }
        ImageLayout layout = _tracks[0].pixels.layout();
        layout.frames = frames;
        check_unit("a frame",
                   saturating_product({layout.width, layout.height, layout.channels, layout.sample_type.bytes}));
        layout.axes = _described.axes = axes_in_time(layout, _described.video.timing);
        set_layout(layout);
    }

    Description description() const override
    {
        return _described;
    }

private:
    struct Track
    {
        int stream;
        size_t first_frame;
        VideoPixels pixels;
    };

    std::vector<int> choose_streams(const std::optional<std::string> &part)
    {
        VideoDemuxer demuxer(_source);
        // Some containers list no streams before their packets.
        if ((demuxer.container().ctx_flags & AVFMTCTX_NOHEADER) != 0 || demuxer.is("mpegts"))
        {
            demuxer.probe();
        }
        const std::vector<const AVStream *> videos = demuxer.videos();
        if (!part)
        {
            const AVStream *const main = demuxer.main_video();
            if (videos.size() > 1)
            {
                _described.notices.push_back(
                    "taking video stream " +
                    std::to_string(std::find(videos.begin(), videos.end(), main) - videos.begin()) + " of its " +
                    std::to_string(videos.size()) + "; a number in brackets after the name chooses another");
            }
            return {main->index};
        }
        std::vector<std::string> titles;
        for (const AVStream *const video : videos)
        {
            const AVDictionaryEntry *const title = _av.av_dict_get(video->metadata, "title", nullptr, 0);
            titles.emplace_back(title != nullptr ? title->value : "");
        }
        std::vector<int> streams;
        for (const size_t chosen : chosen_parts(file(), *part, titles, "video stream"))
        {
            streams.push_back(videos[chosen]->index);
        }
        return streams;
    }

    void note_omissions(const ExrOmissions &omitted)
    {
        if (omitted.mistakes_green)
        {
            file().fail("this EXR has a channel Y beside its colours, and FFmpeg reads neither; save one or the other");
        }
        if (const size_t count = omitted.channels.size())
        {
            _described.notices.push_back("passing over " + counted(count, "channel") + " that FFmpeg does not read" +
                                         (count > 1 ? ", such as " : ": ") + omitted.channels[0].substr(0, 255));
        }
        if (omitted.has_more_parts)
        {
            _described.notices.emplace_back("it is an EXR of several parts, of which only the first is read");
        }
    }

    /** Returns the number of its frames. */
    size_t add_track(int stream, size_t first_frame, bool as_indices)
    {
        _decoder.reset();
        const VideoSurvey survey = survey_video(_source, stream, _decoder);
        const VideoPixels &pixels =
            _tracks.emplace_back(Track{stream, first_frame, {file(), *_decoder, survey.use, as_indices}}).pixels;
        if (_decoder->has_skipped())
        {
            _described.notices.emplace_back("it was cut out of a longer video, so it is read from its first key frame");
        }
        note_omissions(_decoder->omissions());
        Description own;
        Description &described = first_frame == 0 ? _described : own;
        read_stream_tags(_av, _decoder->stream(), _decoder->latest(), described);
        if (first_frame == 0)
        {
            _described.video.timing = survey.timing;
            _described.video.colour.bits = pixels.bits();
            if (const std::optional<std::string> mosaic = pixels.mosaic())
            {
                _described.notices.push_back("its Bayer mosaic (" + *mosaic + ") is read as one channel");
            }
            return survey.frames;
        }
        const VideoPixels &first = _tracks[0].pixels;
        if (pixels.layout().describe() != first.layout().describe() || pixels.bits() != first.bits() ||
            own.orientation != _described.orientation)
        {
            file().fail("its video streams differ in size, type or orientation, so they cannot be frames of one; "
                        "choose one by its number");
        }
        _described.video.timing.append(first_frame, survey.timing, survey.frames);
        return survey.frames;
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        Track &track = *std::prev(std::partition_point(
            _tracks.begin(), _tracks.end(), [frame](const Track &other) { return other.first_frame <= frame; }));
        const size_t count = frame - track.first_frame + 1;
        // It is put back only if all goes well.
        std::unique_ptr<VideoDecoder> decoder = std::move(_decoder);
        if (!decoder || decoder->stream().index != track.stream || decoder->count() > count)
        {
            decoder.reset();
            decoder = std::make_unique<VideoDecoder>(_source, track.stream);
        }
        while (decoder->count() < count)
        {
            if (!decoder->next())
            {
                file().fail("the file is truncated or damaged: only " +
                            std::to_string(track.first_frame + decoder->count()) + " of its " +
                            counted(layout().frames, "frame") + " can be decoded");
            }
        }
        track.pixels.deliver(*decoder, rows, destination);
        _decoder = std::move(decoder);
    }

    const FFmpeg &_av;
    VideoSource _source;
    Description _described;
    std::vector<Track> _tracks;
    std::unique_ptr<VideoDecoder> _decoder;
};
} // namespace

std::unique_ptr<ImageReader> open_with_ffmpeg(const InputFile &file, const ReadOptions &options,
                                              const UnusualPicture &picture)
{
    return std::make_unique<VideoReader>(file, options, picture);
}

std::unique_ptr<ImageReader> open_video(InputFile file, const ReadOptions &options)
{
    return std::make_unique<VideoReader>(std::move(file), options, UnusualPicture());
}

std::unique_ptr<ImageReader> open_tga(InputFile file, const ReadOptions &options)
{
    return std::make_unique<VideoReader>(std::move(file), options, UnusualPicture{"a TGA", "targa"});
}
} // namespace clstat::io
