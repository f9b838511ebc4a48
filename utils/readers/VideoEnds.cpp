#include "utils/readers/VideoEnds.h"

#include "utils/readers/Fields.h"
#include "utils/Words.h"

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace clstat::io
{
namespace
{
using namespace std::string_view_literals;

void check_samples(const InputFile &file, AVStream &stream)
{
    const FFmpeg &av = FFmpeg::get(file.name());
    for (int i = 0, count = av.avformat_index_get_entries_count(&stream); i < count; ++i)
    {
        const AVIndexEntry &entry = *av.avformat_index_get_entry(&stream, i);
        file.require(static_cast<uint64_t>(entry.pos), static_cast<uint64_t>(entry.size));
    }
}

/** A long AVI is several RIFF chunks. */
void check_chunks(const InputFile &file)
{
    std::string head;
    for (uint64_t at = 0; starts_with(head = file.read_up_to(at, 8), "RIFF");)
    {
        const uint64_t size = little_endian(head, 4, 4);
        // A writer that could not go back leaves the greatest number.
        file.require(at + 8, size == UINT32_MAX ? 0 : size);
        at += 8 + size + size % 2;
    }
}

/** Ogg's last page is whole, and flagged as the last of its stream. */
bool has_last_page(const InputFile &file)
{
    constexpr uint64_t largest_page = 65307;
    constexpr size_t header_bytes = 27;
    const std::string tail = file.read_up_to(file.size() - std::min(file.size(), largest_page), largest_page);
    const size_t page = tail.rfind("OggS\0"sv);
    if (page == std::string::npos)
    {
        return false;
    }
    const size_t segments = little_endian(tail, page + header_bytes - 1, 1);
    size_t end = page + header_bytes + segments;
    for (size_t i = 0; i < segments; ++i)
    {
        end += little_endian(tail, page + header_bytes + i, 1);
    }
    return end <= tail.size() && (little_endian(tail, page + 5, 1) & 4U) != 0;
}

bool has_whole_transport_packets(const InputFile &file, AVFormatContext &container)
{
    int64_t size = 0;
    FFmpeg::get(file.name()).av_opt_get_int(&container, "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &size);
    return size <= 0 || file.size() % static_cast<uint64_t>(size) == 0;
}

/** The trailer may be missing, or have padding after it, but no part of a frame may be left. */
bool ends_as_a_gif(const InputFile &file, uint64_t last_byte)
{
    std::string rest = file.read_up_to(last_byte, file.size());
    rest.erase(rest.find_last_not_of('\0') + 1);
    return rest.empty() || rest[0] == ';' || (rest.size() > 2 && rest.substr(rest.size() - 2) == "\0;"sv);
}

/** The first partition says where the last is, if its writer could go back. */
bool has_mxf_footer(const InputFile &file)
{
    constexpr size_t key_bytes = 16;
    const std::string head = file.read_up_to(0, 64);
    const uint32_t length = big_endian(head, key_bytes, 1);
    const size_t field = key_bytes + 1 + (length > 0x80 ? length - 0x80 : 0) + 24;
    return (uint64_t{big_endian(head, field, 4)} << 32U | big_endian(head, field + 4, 4)) < file.size();
}

/** The decoders of TGA and PCX fill a last row that stops short. These add up the lengths of the runs. */
bool has_all_tga_runs(std::string_view tga)
{
    constexpr uint32_t has_runs = 8;
    const uint32_t pixel_bytes = (little_endian(tga, 16, 1) + 7) / 8;
    const uint32_t palette_bytes = little_endian(tga, 5, 2) * ((little_endian(tga, 7, 1) + 7) / 8);
    uint64_t at = 18 + little_endian(tga, 0, 1) + (tga[1] != 0 ? palette_bytes : 0);
    int64_t left = (tga[2] & has_runs) != 0 ? int64_t{little_endian(tga, 12, 2)} * little_endian(tga, 14, 2) : 0;
    while (left > 0 && at < tga.size())
    {
        const uint32_t code = little_endian(tga, at, 1);
        left -= code % 128 + 1;
        at += 1 + pixel_bytes * (code < 128 ? code + 1 : 1);
    }
    return left <= 0 && at <= tga.size();
}

bool has_all_pcx_runs(std::string_view pcx)
{
    constexpr uint32_t first_run_code = 0xc0;
    const int64_t rows = int64_t{little_endian(pcx, 10, 2)} - little_endian(pcx, 6, 2) + 1;
    int64_t left = rows * little_endian(pcx, 65, 1) * little_endian(pcx, 66, 2);
    uint64_t at = 128;
    while (left > 0 && at < pcx.size())
    {
        const uint32_t code = little_endian(pcx, at, 1);
        left -= code >= first_run_code ? code - first_run_code : 1;
        at += code >= first_run_code ? 2 : 1;
    }
    return left <= 0 && at <= pcx.size();
}

uint32_t frames_of_apng(const AVStream &stream)
{
    const std::string_view chunks = extradata_of(*stream.codecpar);
    const size_t control = chunks.find("\0\0\0\10acTL"sv);
    return control != std::string_view::npos ? big_endian(chunks, control + 8, 4) : 0;
}

bool is_whole(const VideoSource &source, const VideoDemuxer &demuxer, size_t packets, uint64_t last_byte)
{
    constexpr uint64_t ivf_frame_header = 12;
    const InputFile &file = source.file;
    const std::string head = file.read_up_to(0, 64);
    const auto all = [&file]
    {
        return file.read_up_to(0, file.size());
    };
    // clang-format off
    const std::initializer_list<std::pair<const char *, std::function<bool()>>> checks{
        {"apng",         [&] { return packets >= frames_of_apng(demuxer.stream()); }},
        {"dv",           [&] { return last_byte == file.size(); }},
        {"gif",          [&] { return ends_as_a_gif(file, last_byte); }},
        {"image2pipe",   [&] { return source.codec != AV_CODEC_ID_TARGA || has_all_tga_runs(all()); }},
        {"ivf",          [&] { return last_byte + ivf_frame_header == file.size(); }},
        {"mpegts",       [&] { return has_whole_transport_packets(file, demuxer.container()); }},
        {"mxf",          [&] { return has_mxf_footer(file); }},
        {"nut",          [&] { return !VideoDemuxer::ends_within_a_packet(source, demuxer.stream().index); }},
        {"ogg",          [&] { return has_last_page(file); }},
        {"pcx_pipe",     [&] { return has_all_pcx_runs(all()); }},
        {"qoi_pipe",     [&] { return last_byte >= 8 && file.read_up_to(last_byte - 8, 8) == "\0\0\0\0\0\0\0\1"sv; }},
        {"ser",          [&] { return packets >= little_endian(head, 38, 4); }},
        {"sunrast_pipe", [&] { return uint64_t{32} + big_endian(head, 16, 4) + big_endian(head, 28, 4) <= file.size(); }},
        {"yuv4mpegpipe", [&] { return last_byte == file.size(); }}};
    // clang-format on
    return std::all_of(checks.begin(), checks.end(),
                       [&](const auto &check) { return !demuxer.is(check.first) || check.second(); });
}
} // namespace

void check_end(const VideoSource &source, const VideoDemuxer &demuxer, size_t packets, uint64_t last_byte)
{
    if (demuxer.is("mov"))
    {
        check_samples(source.file, demuxer.stream());
    }
    if (demuxer.is("avi"))
    {
        check_chunks(source.file);
    }
    if (!is_whole(source, demuxer, packets, last_byte))
    {
        source.file.fail("the file is truncated" + (packets > 1 ? ": it ends after " + counted(packets, "frame") : ""));
    }
}
} // namespace clstat::io
