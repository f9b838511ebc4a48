#include "src/core/order/Clipping.h"

#include "src/core/CheckedSize.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>
#include <cstring>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t window_words = sizeof(device::ClipWindow) / sizeof(int64_t);

SetProblem finite_sets(const StatisticsInputInfos &infos, const SigmaClipInfo &info)
{
    SetProblem problem(infos, info, info.per_image, Statistic::Mean | Statistic::StdDev);
    Selection &selection = problem.info.selection;
    const ValueRange valid = selection.valid_range.value_or(finite_values);
    selection.valid_range = {std::max(valid.lower, finite_values.lower), std::min(valid.upper, finite_values.upper)};
    selection.nan_policy = NanPolicy::Propagate;
    problem.info.ddof = info.ddof;
    return problem;
}
} // namespace

double lenient_sigma(double sigma)
{
    return sigma + std::max(sigma, 1.0) * 0x1p-48;
}

ClipProblem::ClipProblem(const StatisticsInputInfos &infos, const SigmaClipInfo &options)
    : info(options), sets(finite_sets(infos, options)), sums(std::make_shared<const RecordFormat>(sets)),
      ranks({0.5}, options.spread == ClipSpread::MAD)
{
}

bool ClipProblem::iterates_on_sums() const
{
    return info.center == ClipCenter::Mean || info.spread == ClipSpread::StdDev;
}

bool ClipProblem::iterates_on_ranks() const
{
    return info.center == ClipCenter::Median || info.spread == ClipSpread::MAD;
}

size_t ClipProblem::records_at() const
{
    return checked_product(sets.set_lanes(), window_words);
}

size_t ClipProblem::flag_at() const
{
    return checked_sum(records_at(), checked_product(sets.sets(), sums->layout.record_words()));
}

size_t ClipProblem::state_words() const
{
    return flag_at() + 1;
}

ClippedChannel ClipProblem::read(const std::shared_ptr<const std::vector<int64_t>> &state, const int64_t *ranked,
                                 size_t set, size_t channel) const
{
    const size_t lane = set * sets.channels + channel;
    device::ClipWindow window{};
    std::memcpy(&window, state->data() + lane * window_words, sizeof(window));
    const std::shared_ptr<const int64_t> records(state, state->data() + records_at());

    ClippedChannel::Values values;
    values.kept = StatisticsResult(std::make_shared<const Records>(Records{sums, records, set, 1, 0, 1}))[channel];
    values.rejected = window.first_count - values.kept.count();
    values.bounds = {value_of_order(DataType::F64, window.bounds[0]), value_of_order(DataType::F64, window.bounds[1])};
    if (info.with_median)
    {
        values.median = ranks.median(ranked + lane * ranks.record_words(), sets.data_type);
    }
    return ClippedChannel(std::move(values));
}

Status validate_clipping(const char *function_name, const SigmaClipInfo &info)
{
    for (const auto &[side, sigma] : {std::pair{"lower", info.sigma_lower}, {"upper", info.sigma_upper}})
    {
        if (!(sigma >= 0))
        {
            std::ostringstream message;
            message << function_name << ": the " << side << " sigma is " << sigma << "; it must be 0 or more";
            return Status(ErrorCode::RUNTIME_ERROR, message.str());
        }
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.max_iterations == 0U,
                                    std::string(function_name) +
                                        ": the limit is 0 iterations; it must be at least 1, or absent for no limit");
    return {};
}

Status validate_rejected(const char *function_name, const ITensorInfo &input, const ITensorInfo *rejected)
{
    if (rejected == nullptr || rejected->num_dimensions() == 0)
    {
        return {};
    }
    const auto describe = [](const ITensorInfo &tensor, DataType type)
    {
        return to_string(tensor.tensor_shape()) + " " + string_from_data_type(type) + " with " +
               std::to_string(tensor.num_channels()) + (tensor.num_channels() == 1 ? " channel" : " channels");
    };
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        rejected->tensor_shape() != input.tensor_shape() || rejected->data_type() != DataType::U8 ||
            rejected->num_channels() != input.num_channels(),
        std::string(function_name) + ": the output for rejected values is " +
            describe(*rejected, rejected->data_type()) + "; it must be " + describe(input, DataType::U8));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(rejected == &input, std::string(function_name) +
                                                            ": the output for rejected values is the input, which is "
                                                            "never changed; give it a tensor of its own");
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute
