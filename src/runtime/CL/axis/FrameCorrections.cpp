#include "src/runtime/CL/axis/FrameCorrections.h"

#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/order/Launch.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
double given_or(const PerFrame &numbers, size_t frame, double otherwise)
{
    return numbers.is_median || numbers.values.empty() ? otherwise : numbers.values[frame];
}

cl::Buffer make_table(const CLCompileContext &compile_context, const LineProblem &problem,
                      const FrameCorrection &correction)
{
    // A power of two, which cancels, keeps the weighted sums in range.
    const std::vector<double> &weights = correction.weight.values;
    int weight_exponent = 0;
    std::frexp(weights.empty() ? 0 : *std::max_element(weights.begin(), weights.end()), &weight_exponent);

    const auto bits = [](double number)
    {
        return bits_of_real(number, DataType::F64);
    };
    std::vector<device::LineCorrection> table;
    for (size_t frame = 0; frame < problem.length; ++frame)
    {
        const device::LineCorrection entry{bits(given_or(correction.offset, frame, 0)),
                                           bits(given_or(correction.scale, frame, 1)),
                                           bits(std::ldexp(given_or(correction.weight, frame, 1), -weight_exponent))};
        table.insert(table.end(), problem.channels, entry);
    }
    table.resize(std::max(table.size(), problem.channels));
    return constant_buffer(compile_context, table);
}

template <typename Rule>
Status validate_numbers(const std::string &prefix, const LineProblem &problem, const PerFrame &numbers,
                        const char *name, const Rule &is_allowed, const char *rule)
{
    if (numbers.is_median)
    {
        const auto &[x, y, z, w] = problem.is_reduced;
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            x || y || problem.length != problem.sizes[2] * problem.sizes[3] || !(z || w),
            prefix + "each frame's " + name +
                " can come from its median only where lines run through all frames: the axes must be 2, or 2 and 3");
        return {};
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!numbers.values.empty() && numbers.values.size() != problem.length,
                                    prefix + "there are " + std::to_string(numbers.values.size()) + " " + name +
                                        "s for " + std::to_string(problem.length) + " frames; each needs one");
    const double highest =
        problem.data_type == DataType::F64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    for (size_t frame = 0; frame < numbers.values.size(); ++frame)
    {
        const double number = numbers.values[frame];
        if (!(std::fabs(number) <= highest) || !is_allowed(number))
        {
            std::ostringstream message;
            message << prefix << "the " << name << " is " << number << " for frame " << frame
                    << "; it must be within the range of " << (problem.data_type == DataType::F64 ? "F64" : "F32")
                    << rule;
            return Status(ErrorCode::RUNTIME_ERROR, message.str());
        }
    }
    return {};
}
} // namespace

bool is_set(const FrameCorrection &correction)
{
    return correction.offset.is_set() || correction.scale.is_set() || correction.weight.is_set();
}

Status validate_correction(const char *function_name, const LineProblem &problem, const FrameCorrection &correction)
{
    const std::string prefix = std::string(function_name) + ": ";
    const double least =
        problem.data_type == DataType::F64 ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
    ARM_COMPUTE_RETURN_ON_ERROR(validate_numbers(
        prefix, problem, correction.offset, "offset", [](double /*offset*/) { return true; }, ""));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_numbers(
        prefix, problem, correction.scale, "scale", [least](double scale) { return std::fabs(scale) >= least; },
        ", and not 0"));
    const std::vector<double> &weights = correction.weight.values;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!correction.weight.is_median && !weights.empty() &&
                                        std::all_of(weights.begin(), weights.end(), [](double w) { return w == 0; }),
                                    prefix + "every weight is 0; at least one must be above 0");
    return validate_numbers(
        prefix, problem, correction.weight, "weight", [](double weight) { return weight >= 0; }, ", and not negative");
}

FrameCorrections::FrameCorrections(const LineSetting &setting, const LineProblem &problem,
                                   const StatisticsInputs &inputs, const ReductionScope &scope,
                                   const FrameCorrection &correction)
    : _function_name(setting.function_name), _problem(problem), _correction(correction),
      _table(make_table(setting.compile_context, problem, correction)), _entries(problem.length * problem.channels)
{
    const device::MedianCorrections members{correction.offset.is_median, correction.scale.is_median,
                                            correction.weight.is_median};
    if ((members.offset | members.scale | members.weight) == 0 || _entries == 0)
    {
        return;
    }
    const CLCompileContext &compile_context = setting.compile_context;
    _medians.emplace(setting.function_name, setting.context, compile_context, inputs,
                     SetProblem(infos_of(inputs), scope, true), RankLayout({0.5}, false),
                     default_counting_tuning(compile_context.description()));

    _top_exponent = constant_buffer(compile_context, std::vector<cl_ulong>(1));
    _correct.configure(compile_context, problem.data_type, members);
    if (correction.scale.is_median || correction.weight.is_median)
    {
        _records.resize(_medians->record_words());
    }
}

FrameCorrections::~FrameCorrections()
{
    // A run that failed half way has left its read in the queue.
    if (_records_read() != nullptr)
    {
        _records_read.wait();
    }
}

void FrameCorrections::enqueue(cl::CommandQueue &queue)
{
    if (_medians)
    {
        _medians->check_ready();
        _medians->clear_counters(queue);
        _medians->enqueue_until_found(queue);
        if (!_records.empty())
        {
            check_cl(queue.enqueueReadBuffer(_medians->buffer(), CL_FALSE, 0, _records.size() * sizeof(int64_t),
                                             _records.data(), nullptr, &_records_read),
                     "read the frames' medians");
        }
        clear_words(queue, _top_exponent, 0, _correction.weight.is_median ? 1 : 0);
        _correct.enqueue(queue, _entries, _medians->buffer(), _medians->layout().record_words(), _table, _top_exponent);
    }
}

void FrameCorrections::check_medians()
{
    if (_records.empty())
    {
        return;
    }
    check_cl(_records_read.wait(), "find the frames' medians");
    const RankLayout &layout = _medians->layout();
    for (size_t channel = 0; channel < _problem.channels; ++channel)
    {
        std::vector<double> medians;
        for (size_t entry = channel; entry < _entries; entry += _problem.channels)
        {
            medians.push_back(layout.median(&_records[entry * layout.record_words()], _problem.data_type));
        }
        const FrameCorrection listed =
            _correction.with_medians(medians, _problem.channels > 1 ? std::optional(channel) : std::nullopt);
        ARM_COMPUTE_ERROR_THROW_ON(validate_correction(_function_name, _problem, listed));
    }
}
} // namespace clstat_v1
} // namespace arm_compute
