#include "utils/readers/VideoSurvey.h"

#include "utils/readers/CodecHeaders.h"
#include "utils/readers/VideoEnds.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
/** When each frame starts, in any order, and how long the latest lasts. */
struct Schedule
{
    std::vector<int64_t> starts;
    int64_t latest{INT64_MIN};
    int64_t last_duration{0};

    void add(int64_t start, int64_t duration)
    {
        starts.push_back(start);
        last_duration = start >= latest ? duration : last_duration;
        latest = std::max(latest, start);
    }
};

/** Whether each packet of such a stream is a frame, provided that none refers to one before the first. */
bool has_a_packet_a_frame(const AVCodecParameters &stream)
{
    static const std::set regular{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1,
                                  AV_CODEC_ID_FFV1};
    return regular.count(stream.codec_id) != 0 && stream.field_order <= AV_FIELD_PROGRESSIVE;
}

Timing timing_of(const FFmpeg &av, const VideoDemuxer &demuxer, Schedule schedule, int64_t end)
{
    if (demuxer.holds_stills())
    {
        return {};
    }
    const AVRational guess = av.av_guess_frame_rate(&demuxer.container(), &demuxer.stream(), nullptr);
    const double rate = guess.num > 0 && guess.den > 0 ? av_q2d(guess) : 0;
    const double ticks_per_second = av_q2d(av_inv_q(demuxer.stream().time_base));
    std::vector<int64_t> &ticks = schedule.starts;
    std::sort(ticks.begin(), ticks.end());
    // A missing time is the least of all numbers.
    constexpr int64_t farthest = int64_t{1} << 61U;
    if (ticks.size() < 2 || ticks.front() < -farthest || ticks.back() > farthest)
    {
        return {rate};
    }
    const bool has_duration = schedule.last_duration > 0 && schedule.last_duration < farthest;
    const int64_t duration = has_duration ? schedule.last_duration : ticks.back() - ticks[ticks.size() - 2];
    ticks.push_back(end > ticks.back() ? end : ticks.back() + duration);
    return Timing::of(ticks, ticks_per_second, rate);
}

/** Matroska and AVI say how long the last frame lasts only through the length of all. */
int64_t end_of(const VideoDemuxer &demuxer)
{
    const AVFormatContext &container = demuxer.container();
    if (demuxer.is("matroska") && container.nb_streams == 1 && container.duration > 0 &&
        container.duration_estimation_method == AVFMT_DURATION_FROM_STREAM)
    {
        const double ticks =
            static_cast<double>(container.duration) / AV_TIME_BASE / av_q2d(demuxer.stream().time_base);
        return std::llround(std::min(ticks, 1e18));
    }
    return demuxer.is("avi") ? demuxer.stream().nb_frames : INT64_MIN;
}
} // namespace

VideoSurvey survey_video(const VideoSource &source, int index, std::unique_ptr<VideoDecoder> &first)
{
    const FFmpeg &av = FFmpeg::get(source.file.name());
    VideoDemuxer demuxer(source, index);
    const AVCodecParameters &stream = *demuxer.stream().codecpar;
    bool is_regular = has_a_packet_a_frame(stream);
    std::optional<int64_t> first_time;
    Schedule schedule;
    uint64_t last_byte = 0;
    while (const AVPacket *const packet = demuxer.next())
    {
        is_regular = is_regular && packet->pts != AV_NOPTS_VALUE &&
                     (first_time ? packet->pts >= *first_time
                                 : (packet->flags & AV_PKT_FLAG_KEY) != 0 && !opens_a_gop(*packet, stream));
        first_time = first_time.value_or(packet->pts);
        if ((packet->flags & AV_PKT_FLAG_DISCARD) == 0)
        {
            schedule.add(packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts, packet->duration);
        }
        last_byte =
            (demuxer.holds_stills() ? last_byte : static_cast<uint64_t>(packet->pos)) + bytes_of(*packet).size();
    }
    check_end(source, demuxer, schedule.starts.size(), last_byte);

    first = std::make_unique<VideoDecoder>(source, index);
    if (!first->next())
    {
        source.file.fail("the video has no frame; it may be truncated");
    }
    VideoSurvey survey;
    survey.use.include(*first);
    const AVCodecDescriptor *const codec = av.avcodec_descriptor_get(stream.codec_id);
    is_regular = is_regular || demuxer.holds_stills() || (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
    // Counting packets is quick. Where some may give no frame, or half of one, all are decoded instead.
    if (!is_regular || (survey.use.is_open && schedule.starts.size() > 1))
    {
        std::vector<int64_t> starts;
        for (VideoDecoder decoder(source, index); decoder.next();)
        {
            starts.push_back(decoder.latest().best_effort_timestamp);
            survey.use.is_open ? survey.use.include(decoder) : void();
        }
        // Frames that a decoder holds back to the end may come without times.
        const bool are_all_timed = std::count(starts.begin(), starts.end(), AV_NOPTS_VALUE) == 0;
        schedule.starts = are_all_timed || starts.size() != schedule.starts.size() ? starts : schedule.starts;
    }
    survey.frames = schedule.starts.size();
    survey.timing = timing_of(av, demuxer, std::move(schedule), end_of(demuxer));
    return survey;
}
} // namespace clstat::io
