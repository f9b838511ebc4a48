#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "tests/validation/reference/Order.h"

#include <array>
#include <vector>

namespace arm_compute::test::reference
{
/** The selected values of one line, in the order of their positions. */
struct Line
{
    size_t channel{0};
    std::vector<double> values;
    std::vector<size_t> positions;
    /** Where each value is in a dense tensor of the region's shape. */
    std::vector<size_t> places;
};

/** The lines along @p axes, which must not be negative, in the order of a dense output. */
inline std::vector<Line> lines_of(const Operands &operands, const ReductionScope &scope, const std::vector<int> &axes)
{
    const HostTensor &input = *operands.input;
    const ImageRegion region = scope.region.value_or(ImageRegion{0, 0, input.width(), input.height()});
    const std::array<size_t, 4> corner{region.x, region.y, 0, 0};
    const std::array<size_t, 4> sizes{region.width, region.height, input.shape()[2], input.shape()[3]};
    std::array<bool, 4> is_reduced{};
    for (const int axis : axes)
    {
        is_reduced.at(static_cast<size_t>(axis)) = true;
    }
    const size_t channels = input.num_channels();
    size_t count = channels;
    for (size_t i = 0; i < sizes.size(); ++i)
    {
        count *= is_reduced[i] ? 1 : sizes[i];
    }

    std::vector<Line> lines(count);
    for (size_t channel = 0; channel < channels; ++channel)
    {
        for (const size_t index : selected_indices(operands, scope, std::nullopt, channel))
        {
            // Each of these is a number and the weight of its next digit.
            std::array<size_t, 2> line{channel, channels};
            std::array<size_t, 2> place = line;
            std::array<size_t, 2> position{0, 1};
            size_t pixel = index / channels;
            for (size_t i = 0; i < sizes.size(); ++i)
            {
                for (auto *number : {is_reduced[i] ? &position : &line, &place})
                {
                    *number = {(*number)[0] + (pixel % input.shape()[i] - corner[i]) * (*number)[1],
                               (*number)[1] * sizes[i]};
                }
                pixel /= input.shape()[i];
            }
            Line &found = lines.at(line[0]);
            found.channel = channel;
            found.values.push_back(input[index]);
            found.positions.push_back(position[0]);
            found.places.push_back(place[0]);
        }
    }
    return lines;
}

/** The exact statistics of some values of @p type. Locations have the index in x. */
inline SetStatistics statistics_of(const std::vector<double> &values, DataType type, unsigned int ddof = 0)
{
    StatisticsInfo info;
    info.ddof = ddof;
    const HostTensor row = row_of(type, values);
    return statistics({&row}, info).total.channels[0];
}
} // namespace arm_compute::test::reference
