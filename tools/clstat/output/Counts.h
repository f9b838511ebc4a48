#pragma once

#include "arm_compute/core/HistogramResult.h"
#include "tools/clstat/Options.h"
#include "tools/clstat/output/Chart.h"
#include "tools/clstat/output/RecordPrinter.h"

#include <cstdint>
#include <vector>

namespace clstat::cli
{
/** The histograms of one frame, or of several together. */
struct Counts
{
    /** Takes the next channel. */
    void add(const arm_compute::ChannelHistogram &channel);

    std::vector<double> edges;
    std::vector<std::vector<uint64_t>> channels;
};

/** For a picture. Bins narrower than 1 leave gaps between integers, so each integer gets the count of its bin. */
Counts without_gaps(const Counts &counts);

/** Where one bin holds nearly all of a channel's values, as on a detector, a linear scale would hide the others. */
Panel panel_of(const Counts &counts);

/** @p label starts each row of a table. Where the counts go to a file, a table only says what the bins are. */
void print_counts(RecordPrinter &printer, const HistOptions &options, const Record &label, const Counts &counts);
} // namespace clstat::cli
