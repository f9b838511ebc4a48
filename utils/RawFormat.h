#pragma once

#include "arm_compute/core/CameraFormats.h"
#include "utils/SampleType.h"

#include <cstdint>
#include <optional>
#include <string>

namespace clstat::io
{
/** The layout of a camera's dump: frames that follow one another, without any header. */
struct RawFormat
{
    /** What is taken from NV12, which has rows of luma followed by half as many of interleaved chroma. */
    enum class Nv12
    {
        Luma,
        Chroma,
        Rgb
    };

    uint32_t width{1};
    uint32_t height{1};
    size_t channels{1};
    bool has_alpha{false};
    SampleType type{};
    bool is_big_endian{false};
    std::optional<Nv12> nv12{};
    /** Only its luma is taken. */
    bool is_yuyv{false};
    /** Its quads are taken as pixels of R, Gr, Gb and B. */
    std::optional<arm_compute::BayerFormat> bayer{};
    /** Bytes from one row to the next. */
    uint64_t stride{1};
    /** Bytes before the first frame. */
    uint64_t offset{0};

    /** Of "WxH,TYPE[,STRIDE[,OFFSET]]". Throws std::invalid_argument with what is needed instead. */
    static RawFormat parse(const std::string &text);

    /** Without the padding. */
    uint64_t row_bytes() const;
    /** With the padding. */
    uint64_t frame_bytes() const;
    /** In a file of this size; 0 unless it ends with a whole frame, whose last row may lack its padding. */
    uint64_t frames_in(uint64_t file_size) const;
};
} // namespace clstat::io
