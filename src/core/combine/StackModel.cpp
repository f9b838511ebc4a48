#include "src/core/combine/CombineRules.h"
#include "src/core/combine/NoiseFit.h"
#include "src/core/Quantile.h"

#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
double mean_of(const std::vector<double> &numbers)
{
    return std::accumulate(numbers.begin(), numbers.end(), 0.0) / static_cast<double>(numbers.size());
}

bool uses_medians(const FrameCorrection &correction)
{
    return correction.offset.is_median || correction.scale.is_median || correction.weight.is_median;
}

class Fit
{
public:
    Fit(const StackSample &sample, size_t frames, const CombineInfo &info) : _frames(frames), _info(info)
    {
        const size_t size = sample_record_size(frames);
        ARM_COMPUTE_ERROR_ON_MSG(sample.size() % size != 0,
                                 "StackModel: the sample is not of " + std::to_string(frames) + " frames");
        double flat_sum = 0;
        double flat_count = 0;
        for (size_t at = 0; at < sample.size(); at += size)
        {
            if (sample[at] == band_mark)
            {
                flat_sum += sample[at + 1];
                flat_count += sample[at + 2];
            }
            else if (!std::isnan(sample[at + device::SAMPLE_INVERSE_FLAT]))
            {
                _records.push_back(&sample[at]);
            }
        }
        model.flat_level = flat_count > 0 ? flat_sum / flat_count : info.flat_level.value_or(1);
    }

    void take_corrections()
    {
        std::vector<double> medians;
        for (size_t frame = 0; uses_medians(_info.correction) && frame < _frames; ++frame)
        {
            _scratch.clear();
            for (const double *record : _records)
            {
                _scratch.push_back(record[device::SAMPLE_VALUES + frame] * model.flat_level);
            }
            medians.push_back(median_of(_scratch));
        }
        const FrameCorrection given = medians.empty() ? _info.correction : _info.correction.with_medians(medians);
        std::vector<double> shares(_frames, 1);
        const double usual = _info.exposures.empty() ? 0 : mean_of(_info.exposures);
        for (size_t frame = 0; usual > 0 && frame < _frames; ++frame)
        {
            shares[frame] = _info.exposures[frame] / usual;
        }
        model.offsets = given.offset.is_set() ? given.offset.values : std::vector<double>(_frames, 0);
        model.scales = given.scale.is_set() ? given.scale.values : shares;
        model.weights = given.weight.is_set() ? given.weight.values
                                              : (given.scale.is_set() ? std::vector<double>(_frames, 1) : shares);
        const double mean_weight = mean_of(model.weights);
        for (double &weight : model.weights)
        {
            weight /= mean_weight;
        }
        model.relative_noise.assign(_frames, 1);
    }

    /** A sky that changes between frames is neither noise nor an outlier. Returns whether any frame was moved. */
    bool match_levels()
    {
        constexpr size_t enough_pixels = 64;
        if (_pixels.size() < enough_pixels || _frames < 2)
        {
            return false;
        }
        std::vector<double> shifts;
        std::vector<double> scatters;
        for (size_t frame = 0; frame < _frames; ++frame)
        {
            _scratch.clear();
            for (const SampledPixel &pixel : _pixels)
            {
                _scratch.push_back(pixel.values[frame] - pixel.median);
            }
            const double scatter = (quantile_of(_scratch, 0.9) - quantile_of(_scratch, 0.1)) / 2.563;
            const double middle = median_of(_scratch);
            shifts.push_back(_scratch.empty() ? 0 : mean_near(middle, 3 * scatter));
            scatters.push_back(scatter);
        }
        const double noise = quantile_of(scatters, 0.75);
        const auto agreeing = static_cast<size_t>(
            std::count_if(shifts.begin(), shifts.end(), [&](double shift) { return std::fabs(shift) <= noise; }));
        // But where most frames agree, one that is far off has gone wrong, and is left to be rejected.
        const double farthest = 2 * agreeing > _frames ? 30 * noise : INFINITY;
        double sum = 0;
        double weights = 0;
        bool is_needed = false;
        for (size_t frame = 0; frame < _frames; ++frame)
        {
            const bool is_matched = std::fabs(shifts[frame]) <= farthest;
            sum += is_matched ? model.weights[frame] * shifts[frame] : 0;
            weights += is_matched ? model.weights[frame] : 0;
            is_needed =
                is_needed || (is_matched && std::fabs(shifts[frame]) > noise * (0.2 + 4 / std::sqrt(_pixels.size())));
        }
        for (size_t frame = 0; is_needed && frame < _frames; ++frame)
        {
            model.offsets[frame] +=
                std::fabs(shifts[frame]) <= farthest ? (shifts[frame] - sum / weights) * model.scales[frame] : 0;
        }
        return is_needed;
    }

    /** By the offsets and the scales as they stand. */
    void correct_pixels()
    {
        const double scale = mean_of(model.scales);
        const double offset = mean_of(model.offsets);
        const double dark_scale =
            _info.dark_exposure && !_info.exposures.empty() ? mean_of(_info.exposures) / *_info.dark_exposure : 1;
        _values.resize(_records.size() * _frames);
        _pixels.clear();
        for (const double *record : _records)
        {
            double *const values = &_values[_pixels.size() * _frames];
            for (size_t frame = 0; frame < _frames; ++frame)
            {
                values[frame] = corrected(record[device::SAMPLE_VALUES + frame], frame);
            }
            _scratch.assign(values, values + _frames);
            const double median = median_of(_scratch);
            const double flat = 1 / (record[device::SAMPLE_INVERSE_FLAT] * model.flat_level);
            if (!std::isnan(median))
            {
                _pixels.push_back({values, median, std::fabs(scale) * flat,
                                   (median * scale + offset) * flat + record[device::SAMPLE_DARK] * dark_scale,
                                   contrast_of(record)});
            }
        }
    }

    void fit_noise()
    {
        arm_compute::fit_noise(_pixels, _frames, model);
    }

    StackModel model;

private:
    double corrected(double sampled, size_t frame) const
    {
        return (sampled * model.flat_level - model.offsets[frame]) / model.scales[frame];
    }

    /** Of the scratch values. A median of whole numbers could be half a count off. */
    double mean_near(double middle, double reach) const
    {
        double sum = 0;
        double count = 0;
        for (const double value : _scratch)
        {
            sum += std::fabs(value - middle) <= reach ? value - middle : 0;
            count += std::fabs(value - middle) <= reach ? 1 : 0;
        }
        return middle + sum / std::max(count, 1.0);
    }

    double contrast_of(const double *record)
    {
        constexpr size_t probes = device::PROBED_FRAMES;
        double own = 0;
        double contrast = 0;
        for (size_t turn = 0; turn < 5; ++turn)
        {
            _scratch.clear();
            for (size_t probe = 0; probe < probes; ++probe)
            {
                const size_t frame = (2 * probe + 1) * _frames / (2 * probes);
                _scratch.push_back(corrected(
                    record[device::SAMPLE_VALUES + (turn == 0 ? frame : _frames + (turn - 1) * probes + probe)],
                    frame));
            }
            const double level = median_of(_scratch);
            own = turn == 0 ? level : own;
            contrast = std::fmax(contrast, std::fabs(level - own));
        }
        return contrast;
    }

    size_t _frames;
    const CombineInfo &_info;
    std::vector<const double *> _records;
    std::vector<double> _values;
    std::vector<SampledPixel> _pixels;
    std::vector<double> _scratch;
};
} // namespace

bool StackModel::needs_sample(const CombineInfo &info, bool has_flat)
{
    return has_noise_model(info) || uses_medians(info.correction) || (has_flat && !info.flat_level);
}

StackModel StackModel::of(const StackSample &sample, size_t frames, const CombineInfo &info)
{
    Fit fit(sample, frames, info);
    fit.take_corrections();
    if (has_noise_model(info))
    {
        fit.correct_pixels();
        if (fit.match_levels() && !info.gain)
        {
            fit.correct_pixels();
        }
    }
    if (info.gain)
    {
        fit.model.levels = {0};
        fit.model.variances = {std::pow(info.read_noise / *info.gain, 2)};
        fit.model.slope = 1 / *info.gain;
    }
    else if (has_noise_model(info))
    {
        fit.fit_noise();
    }
    return fit.model;
}
} // namespace clstat_v1
} // namespace arm_compute
