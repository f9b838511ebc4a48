#pragma once

#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/output/ResultFiles.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** An integer extremum or quantile cannot be NaN where its files have only bad values, and the library's 0 would pass
 *  for a measurement. This puts one of the files' bad values there.
 */
class EmptyLines
{
public:
    EmptyLines(const FrameSequence &input, std::string output, io::Quantity quantity, io::SampleType type);

    /** Whether the result is such a one. */
    bool need_counts() const;

    /** Marks the results of the lines whose uint32 @p counts are 0. There may be several results for each line. */
    void mark(std::vector<uint8_t> &results, const uint8_t *counts, size_t lines);
    /** Takes NaN for an empty line, which any other integer result has as 0. */
    void mark(std::vector<double> &results);

    /** Tells the user and the result's header of them. */
    void finish(ResultArray &result) const;

private:
    std::string _output;
    io::SampleType _type;
    bool _need_counts;
    std::optional<double> _mark;
    uint64_t _marked{0};
};
} // namespace clstat::cli
