#pragma once

#include "arm_compute/core/Types.h"
#include "utils/InputFile.h"
#include "utils/SampleType.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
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

    /** The axes as they are stored, if the file holds an array. */
    std::optional<std::vector<uint64_t>> shape{};

    size_t frame_values() const
    {
        return width * height * channels;
    }
    size_t frame_bytes() const;
};

/** An open image file. Opening checks the header against the file's size; pixels are decoded when asked for. */
class ImageReader
{
public:
    ImageReader(const ImageReader &) = delete;
    ImageReader &operator=(const ImageReader &) = delete;
    virtual ~ImageReader() = default;

    const std::string &name() const;
    const ImageLayout &layout() const;

    /** Writes a frame's frame_bytes(): dense rows from the top down, in the host's byte order. Throws a FileError. */
    void read_frame(size_t frame, uint8_t *destination);

protected:
    explicit ImageReader(InputFile file);

    const InputFile &file() const;

    /** Each reader's constructor calls this. Refuses frames that this machine cannot address. */
    void set_layout(const ImageLayout &layout);

private:
    virtual void decode(size_t frame, uint8_t *destination) = 0;

    InputFile _file;
    ImageLayout _layout;
};
} // namespace clstat::io
