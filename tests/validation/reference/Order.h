#pragma once

#include "arm_compute/core/HistogramInfo.h"
#include "arm_compute/core/QuantilesInfo.h"
#include "arm_compute/core/SigmaClipInfo.h"
#include "tests/validation/reference/Statistics.h"

#include <cstdint>
#include <vector>

namespace arm_compute::test::reference
{
/** The indices in the input of one channel's selected values: of one image, or of all if @p image is empty. */
std::vector<size_t> selected_indices(const Operands &operands, const ReductionScope &scope, std::optional<size_t> image,
                                     size_t channel);

/** The values at those indices. */
std::vector<double> selected_values(const Operands &operands, const ReductionScope &scope, std::optional<size_t> image,
                                    size_t channel);

/** As numpy.quantile, but for its NaNs and overflows next to the ends of a double's range. */
double quantile(std::vector<double> values, double q, QuantileMethod method);

/** Halfway between the middle values, rounded once. */
double median(std::vector<double> values);

/** The exact median of the exact distances from the exact median. */
Bracket mad(const std::vector<double> &values);

/** The edges that numpy.histogram gives these values as float64, leaving out those that are not finite. */
std::vector<double> bin_edges(const std::vector<double> &values, const HistogramInfo &info);

/** The values in each bin, of which the last alone holds its upper edge. */
std::vector<uint64_t> bin_counts(const std::vector<double> &values, const std::vector<double> &edges);

struct Clipping
{
    std::vector<bool> rejected;
    /** The last bounds lie within these. */
    Bracket lower;
    Bracket upper;
    /** False if a value was beyond a bound by so little that the contract lets it stay. */
    bool is_certain{true};
};

/** Clips finite values in exact arithmetic. */
Clipping sigma_clip(const std::vector<double> &values, const SigmaClipInfo &info);
} // namespace arm_compute::test::reference
