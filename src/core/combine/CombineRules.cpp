#include "src/core/combine/CombineRules.h"

#include "src/core/CheckedSize.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
bool is_positive(double number)
{
    return number > 0 && std::isfinite(number);
}

Status refuse(const std::string &what, double number, const char *needed)
{
    std::ostringstream cause;
    cause << what << " is " << number << "; it must be " << needed;
    return Status(ErrorCode::RUNTIME_ERROR, cause.str());
}

Status validate_list(const char *noun, const std::vector<double> &numbers, size_t frames, bool (*is_right)(double),
                     const char *needed)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!numbers.empty() && numbers.size() != frames,
                                    "there are " + std::to_string(numbers.size()) + " " + noun + "s for " +
                                        std::to_string(frames) + " frames; give one for each");
    const auto wrong = std::find_if_not(numbers.begin(), numbers.end(), is_right);
    return wrong == numbers.end()
               ? Status()
               : refuse(std::string("the ") + noun + " of frame " + std::to_string(wrong - numbers.begin()), *wrong,
                        needed);
}

bool is_not_negative(double number)
{
    return number >= 0 && std::isfinite(number);
}

Status validate_exposures(const CombineInfo &info, size_t frames, bool has_bias, bool has_dark)
{
    const std::vector<double> &times = info.exposures;
    const bool differ = std::adjacent_find(times.begin(), times.end(), std::not_equal_to<>()) != times.end();
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_list("exposure time", times, frames, differ ? is_positive : is_not_negative, "finite and above 0"));
    if (!has_dark)
    {
        return {};
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.dark_exposure && times.empty(),
                                    "the dark has an exposure time but the frames have none; give theirs too");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!info.dark_exposure && differ,
                                    "the frames' exposure times differ but the dark has none; give it");
    if (info.dark_exposure && !is_positive(*info.dark_exposure))
    {
        return refuse("the dark's exposure time", *info.dark_exposure, "finite and above 0");
    }
    // Shutters and headers are no more exact than this.
    constexpr double slack = 0.01;
    for (size_t frame = 0; frame < frames; ++frame)
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            !has_bias && std::fabs(dark_scale_of(info, frame) - 1) > slack,
            "the dark's exposure time is not that of frame " + std::to_string(frame) +
                ", and scaling it would scale its bias too; give a bias frame, and a dark without the bias");
    }
    return {};
}

Status validate_rule(const CombineInfo &info, size_t frames)
{
    const auto [lower, upper] = limits_of(info);
    const bool counts = info.rejection == Rejection::MinMax;
    for (const double limit : {lower, upper})
    {
        if (!(limit >= 0) || (counts && limit != std::floor(limit)))
        {
            return refuse("a limit of rejection", limit, counts ? "a whole number of values" : "at least 0");
        }
    }
    if (counts && lower + upper >= static_cast<double>(frames))
    {
        return refuse("the number of lowest and highest values to reject", lower + upper, "below the number of frames");
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.max_iterations == 0U, "the limit on iterations is 0; it must be at least 1");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG((info.rejection == Rejection::Detector) != info.gain.has_value(),
                                    "the detector's noise model needs a gain, and no other method takes one");
    if (!is_positive(info.gain.value_or(1)))
    {
        return refuse("the gain", info.gain.value_or(1), "finite and above 0");
    }
    if (!is_not_negative(info.read_noise))
    {
        return refuse("the read noise", info.read_noise, "finite and at least 0");
    }
    return info.grow >= 0 && info.grow <= CombineInfo::max_grow
               ? Status()
               : refuse("the radius to grow by", info.grow, "from 0 to 32");
}
} // namespace

size_t CombineInfo::halo() const
{
    return device::CONTRAST_DISTANCE + static_cast<size_t>(grow >= 0 ? std::min(grow, max_grow) : 0);
}

std::pair<double, double> limits_of(const CombineInfo &info)
{
    if (info.rejection == Rejection::Percentile)
    {
        return {info.lower.value_or(0.2), info.upper.value_or(0.1)};
    }
    const double usual = info.rejection == Rejection::MinMax ? 1 : (has_noise_model(info) ? 4 : 3);
    return {info.lower.value_or(usual), info.upper.value_or(usual)};
}

Status validate_combine_info(const CombineInfo &info, size_t frames, bool has_bias, bool has_dark)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_rule(info, frames));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_exposures(info, frames, has_bias, has_dark));
    const FrameCorrection &correction = info.correction;
    ARM_COMPUTE_RETURN_ON_ERROR(validate_list(
        "offset", correction.offset.values, frames, [](double x) { return std::isfinite(x); }, "finite"));
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_list("scale", correction.scale.values, frames, is_positive, "finite and above 0"));
    const std::vector<double> &weights = correction.weight.values;
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_list("weight", weights, frames, is_positive, "finite and above 0; leave a frame out to give it none"));
    return is_positive(info.flat_level.value_or(1))
               ? Status()
               : refuse("the flat's level", info.flat_level.value_or(1), "finite and above 0");
}

size_t sample_step(size_t width, size_t height, size_t frames)
{
    const size_t samples = std::clamp<size_t>((size_t{1} << 21U) / frames, 1024, 65536);
    size_t step = divide_up(width * height, samples);
    while (std::gcd(step, 2 * width) != 1)
    {
        ++step;
    }
    return step;
}
} // namespace clstat_v1
} // namespace arm_compute
