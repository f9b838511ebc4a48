#pragma once

#include "tools/clstat/input/Box.h"
#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/input/MaskFit.h"
#include "tools/clstat/Options.h"

#include <cstddef>
#include <cstdint>
#include <optional>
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
    std::vector<std::string> files() const;

    /** For each of the files. Throws a FileError if one does not fit. */
    std::vector<MaskFit> fit(const FrameSequence &input, const std::optional<SequencePlace> &place) const;

    /** Writes one byte for each pixel in a rectangle of one of the input's planes: 1 to take it, else 0. */
    void read(const std::vector<MaskFit> &fits, PlaneOrder::Place plane, io::Span columns, io::Span rows,
              uint8_t *destination);

private:
    struct Source
    {
        FrameSequence frames;
        /** Non-zero means a bad pixel. */
        bool excludes;
        /** What was read last, and whether its pixels are non-zero. */
        std::optional<Box> kept;
        std::vector<uint8_t> nonzero;
    };

    std::vector<Source> _sources;
};
} // namespace clstat::cli
