#pragma once

#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace clstat::cli
{
/** The files of --mask and --exclude, as the one U8 mask that the library takes. */
class Mask
{
public:
    /** Opens whichever of the two files @p options names. */
    explicit Mask(const InputOptions &options);

    bool is_given() const;
    bool is_per_frame() const;

    /** Throws a FileError unless each file has the size of @p image, and either one frame or as many as it. */
    void check_against(const io::ImageReader &image) const;
    /** Likewise for frames that messages call @p name. */
    void check_against(const std::string &name, const io::ImageLayout &wanted) const;

    /** Writes one byte for each pixel of @p frame: 1 to take it, else 0. */
    void read_frame(size_t frame, uint8_t *destination);

private:
    struct Source
    {
        std::unique_ptr<io::ImageReader> image;
        /** Non-zero means a bad pixel. */
        bool excludes;
        /** Of the frame last read, or of the only one. */
        std::vector<uint8_t> nonzero;
    };

    std::vector<Source> _sources;
};
} // namespace clstat::cli
