#include "src/core/background/Meshes.h"

#include "src/core/background/NearestBoxes.h"
#include "src/core/CheckedSize.h"
#include "src/core/Quantile.h"

#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** By Shepard's mean of the ten nearest, weighted by inverse distance. */
void fill_gaps(BackgroundMeshes &meshes)
{
    const NearestBoxes measured(meshes.background);
    for (size_t box = 0; box < meshes.background.values.size(); ++box)
    {
        if (!std::isnan(meshes.background.values[box]))
        {
            continue;
        }
        const std::vector<NearestBoxes::Entry> nearest = measured.find(box, 10);
        for (Mesh *mesh : {&meshes.background, &meshes.rms})
        {
            double sum = 0;
            double weights = 0;
            for (const auto &[square, other] : nearest)
            {
                sum += mesh->values[other] / std::sqrt(square);
                weights += 1 / std::sqrt(square);
            }
            mesh->values[box] = sum / weights;
        }
    }
}

Mesh filtered(const Mesh &mesh, const Mesh &background, const BackgroundInfo &info)
{
    Mesh result = mesh;
    std::vector<double> window;
    for (size_t i = 0; i < mesh.values.size(); ++i)
    {
        const size_t x = i % mesh.columns;
        const size_t y = i / mesh.columns;
        window.clear();
        for (size_t row = y - std::min(y, info.filter.height / 2);
             row < std::min(y + info.filter.height / 2 + 1, mesh.rows); ++row)
        {
            const double *const values = &mesh.values[row * mesh.columns];
            window.insert(window.end(), values + x - std::min(x, info.filter.width / 2),
                          values + std::min(x + info.filter.width / 2 + 1, mesh.columns));
        }
        result.values[i] =
            background.values[i] > info.filter_threshold.value_or(-INFINITY) ? median_of(window) : mesh.values[i];
    }
    return result;
}

/** Solves (c[i - 1] + 4 c[i] + c[i + 1]) / 6 = line[i] in place, where each end is its own neighbour. */
void solve_spline(double *line, size_t count, size_t stride)
{
    std::vector<double> diagonal(count, 4);
    diagonal.front() += 1;
    diagonal.back() += 1;
    line[0] *= 6;
    for (size_t i = 1; i < count; ++i)
    {
        diagonal[i] -= 1 / diagonal[i - 1];
        line[i * stride] = 6 * line[i * stride] - line[(i - 1) * stride] / diagonal[i - 1];
    }
    for (size_t i = count; i-- != 0;)
    {
        line[i * stride] = (line[i * stride] - (i + 1 < count ? line[(i + 1) * stride] : 0)) / diagonal[i];
    }
}

size_t mirrored(size_t padded, size_t count)
{
    const size_t place = (padded + 2 * count - 2) % (2 * count);
    return std::min(place, 2 * count - 1 - place);
}
} // namespace

Status validate_background_info(const BackgroundInfo &info)
{
    const auto text = [](const TileSize &size)
    {
        return std::to_string(size.width) + "x" + std::to_string(size.height);
    };
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(std::min(info.box.width, info.box.height) == 0,
                                    "the box is " + text(info.box) + "; it must have pixels");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.filter.width % 2 == 0 || info.filter.height % 2 == 0 ||
                                        std::max(info.filter.width, info.filter.height) > 99,
                                    "the filter is " + text(info.filter) + "; its sides must be odd, and at most 99");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(info.exclude_percentile >= 0 && info.exclude_percentile <= 100),
                                    "the percentile to exclude must be from 0 to 100");
    return {};
}

double background_of(double mean, double median, double deviation, BackgroundEstimator estimator)
{
    switch (estimator)
    {
        case BackgroundEstimator::Median:
            return median;
        case BackgroundEstimator::Mean:
            return mean;
        case BackgroundEstimator::Mode:
            return median + 2 * (median - mean);
        default:
            return std::fabs(mean - median) < 0.3 * deviation ? median + 1.5 * (median - mean) : median;
    }
}

BackgroundMeshes BackgroundMeshes::of(const std::vector<BackgroundBox> &boxes, size_t width, size_t height,
                                      const BackgroundInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate_background_info(info));
    const TileSize box{std::min(info.box.width, width), std::min(info.box.height, height)};
    const Mesh empty{divide_up(width, info.box.width), divide_up(height, info.box.height), box};
    ARM_COMPUTE_ERROR_ON_MSG(boxes.size() != empty.columns * empty.rows,
                             "BackgroundMeshes: the boxes are not those of an image of this size");
    BackgroundMeshes meshes{empty, empty};
    const double too_few = (1 - info.exclude_percentile / 100) * static_cast<double>(box.width * box.height);
    bool has_any_box = false;
    for (const BackgroundBox &measured : boxes)
    {
        const bool is_kept = measured.count > too_few;
        meshes.background.values.push_back(is_kept ? measured.background : NAN);
        meshes.rms.values.push_back(measured.rms);
        has_any_box = has_any_box || is_kept;
    }
    std::ostringstream cause;
    cause << "there is no background: masks and clipping take " << info.exclude_percentile
          << "% or more of every box; choose other boxes, or a higher percentile to exclude";
    ARM_COMPUTE_ERROR_ON_MSG(!has_any_box, cause.str());
    fill_gaps(meshes);
    return {filtered(meshes.background, meshes.background, info), filtered(meshes.rms, meshes.background, info)};
}

std::vector<double> spline_coefficients(const Mesh &mesh, double origin)
{
    std::vector<double> inner = mesh.values;
    for (double &value : inner)
    {
        value -= origin;
    }
    for (size_t row = 0; row < mesh.rows; ++row)
    {
        solve_spline(&inner[row * mesh.columns], mesh.columns, 1);
    }
    for (size_t column = 0; column < mesh.columns; ++column)
    {
        solve_spline(&inner[column], mesh.rows, mesh.columns);
    }
    std::vector<double> padded;
    for (size_t row = 0; row < mesh.rows + 4; ++row)
    {
        for (size_t column = 0; column < mesh.columns + 4; ++column)
        {
            padded.push_back(inner[mirrored(row, mesh.rows) * mesh.columns + mirrored(column, mesh.columns)]);
        }
    }
    return padded;
}
} // namespace clstat_v1
} // namespace arm_compute
