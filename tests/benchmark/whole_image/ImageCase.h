#pragma once

#include "arm_compute/core/Selection.h"
#include "arm_compute/core/Types.h"
#include "tests/benchmark/Distribution.h"
#include "tests/benchmark/Workload.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace arm_compute::test
{
enum class Operation
{
    MeanStdDev,
    All,
    MinMax,
    L2Difference,
    InfDifference
};

/** One reduction of whole images. */
struct ImageCase
{
    Operation operation{Operation::MeanStdDev};
    DataType type{DataType::U8};
    size_t channels{1};
    size_t width{0};
    size_t height{0};
    size_t images{1};
    /** Pixels from one row to the next; at least the width. */
    size_t stride{0};
    Distribution distribution{Distribution::Uniform};
    bool masked{false};
    std::optional<ImageRegion> region{};

    bool is_difference() const
    {
        return operation == Operation::L2Difference || operation == Operation::InfDifference;
    }

    /** The pixels that are read of each image. */
    size_t pixels() const
    {
        return region ? region->width * region->height : width * height;
    }
};

/** Named quantities, such as "mean", of one channel of one image. */
using Answer = std::map<std::string, double>;

/** The range in which each quantity of a right answer lies, but for odds of about one in a billion. */
std::map<std::string, ValueRange> plausible_ranges(const ImageCase &image_case);

/** Throws unless each quantity of @p answer is in its range. @p author names who gave it. */
void check_plausible(const ImageCase &image_case, const std::string &author, const Answer &answer);

/** Such as "mean_stddev/U8x3/16384x16384/masked". */
std::string name_of(const ImageCase &image_case);

/** The case as peers' scripts read it. */
JsonObject definition_of(const ImageCase &image_case);
} // namespace arm_compute::test
