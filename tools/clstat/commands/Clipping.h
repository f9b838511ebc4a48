#pragma once

#include "arm_compute/core/SigmaClipResult.h"
#include "tools/clstat/output/ClipReport.h"
#include "tools/clstat/output/Preview.h"
#include "tools/clstat/output/ResultFiles.h"
#include "tools/clstat/stream/PieceLoader.h"

#include <array>
#include <optional>

namespace clstat::cli
{
/** What the ways of clipping share: the device, and the files that they write. */
class Clipping
{
public:
    /** The mean, median, deviation, count, and lower and upper bound. */
    static constexpr size_t numbers = 6;
    static constexpr size_t mean_at = 0;
    static constexpr size_t count_at = 3;

    Clipping(const ClipOptions &given, Stack &input, bool fits_noise = false);

    /** Starts the files, for results with these @p axes. Throws a FileError if one could not be written.
     *
     * @param is_exact The results are doubles and 64-bit counts, and not of the types that they have along axes.
     */
    void start_files(const ArrayAxes &axes, bool is_exact, bool previews_result = false);

    /** For each of the numbers, the file that takes it; null if none does. */
    const std::array<ResultArray *, numbers> &arrays() const;
    /** Takes the numbers of the channels of one line or frame. */
    void put(const Box &place, const std::vector<ClipNumbers> &channels);

    bool wants_rejected() const;
    /** Null if no file takes the flags. */
    ResultArray *rejected() const;
    /** Takes dense flags. */
    void put_rejected(const Box &box, const uint8_t *flags);
    void put_rejected(const Box &box, arm_compute::CLTensor &flags);

    void write_files();

    const ClipOptions &options;
    Stack &stack;
    const arm_compute::SigmaClipInfo info;
    arm_compute::CLRuntimeContext context;
    const Budget budget;
    PieceLoader loader;
    std::optional<Preview> preview;

private:
    ResultFiles _files;
    std::array<ResultArray *, numbers> _arrays{};
    ResultArray *_rejected{nullptr};
};

// Each writes the files that the options name, and prints the results.
void clip_lines(Clipping &clipping, const Reduction &reduced);
/** All frames together, or each on its own. */
void clip_whole(Clipping &clipping, const Reduction &reduced);
void clip_regions(Clipping &clipping);

ClipNumbers numbers_of(const arm_compute::ClippedChannel &left);

/** Clips a set that does not fit the device, marks what is rejected, and returns the numbers of its channels. */
std::vector<ClipNumbers> clip_large_set(Clipping &clipping, const Box &set, bool splits_pixels);
} // namespace clstat::cli
