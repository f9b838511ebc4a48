#include "arm_compute/core/Covariance.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLNorm.h"
#include "arm_compute/runtime/CL/functions/CLSelectPixels.h"
#include "arm_compute/runtime/CL/functions/CLSsim.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/AxisNames.h"
#include "tools/clstat/input/Regions.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/output/Table.h"
#include "tools/clstat/stream/PieceLoader.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

/** Says all that must agree between the two inputs. */
std::string describe(Stack &stack)
{
    const std::vector<io::ArrayAxis> &axes = stack.sequence().description().axes;
    const std::vector<size_t> counting = frame_axes(axes);
    std::string sizes;
    for (size_t i = 0; counting.size() > 1 && i < counting.size(); ++i)
    {
        sizes += (i == 0 ? "" : " by ") + std::to_string(axes[counting[i]].size);
    }
    return (sizes.empty() ? io::counted(stack.sequence().total_frames(), "frame") : sizes + " frames") + " of " +
           stack.whole_layout().describe();
}

/** Frames are paired in the order of their files, which would cross time with depth. */
void check_order(const CompareOptions &options, const std::vector<io::ArrayAxis> &a,
                 const std::vector<io::ArrayAxis> &b)
{
    const std::vector<size_t> of_a = frame_axes(a);
    const std::vector<size_t> of_b = frame_axes(b);
    const auto fit = [&](size_t i, size_t j)
    {
        return a[i].name == b[j].name || a[i].name == io::AxisName::None || b[j].name == io::AxisName::None;
    };
    if (of_a.size() > 1 && !std::equal(of_a.begin(), of_a.end(), of_b.begin(), of_b.end(), fit))
    {
        throw std::runtime_error(options.first + " has the axes " + axes_text(a) + " but " + options.second + " has " +
                                 axes_text(b) + "; they must be in one order");
    }
}

/** With --as f32, the ignored value is judged as each input is read. */
InputOptions options_of_each(InputOptions input, bool wide_integers_as_f64)
{
    input.selection.valid_range.reset();
    input.shares_selection = true;
    input.wide_integers_as_f64 = wide_integers_as_f64;
    return input;
}

/** The first has the mask. */
struct StackPair
{
    StackPair(const CompareOptions &options, Mask &mask, bool wide_integers_as_f64)
        : first({options.first}, options_of_each(options.input, wide_integers_as_f64), mask),
          second({options.second}, options_of_each(options.input, wide_integers_as_f64), no_mask)
    {
        if (describe(first) != describe(second))
        {
            throw std::runtime_error(options.first + " is " + describe(first) + " but " + options.second + " is " +
                                     describe(second) + "; they must be alike");
        }
        check_order(options, first.sequence().description().axes, second.sequence().description().axes);
    }

    Mask no_mask{InputOptions()};
    Stack first;
    Stack second;
};

double default_peak(const io::SampleType &type)
{
    return type.is_integer() ? type.highest() - type.lowest() : 1;
}

/** A sum of logarithms, since the squares and their ratio could overflow. */
double psnr(const NormResult &norms, double peak)
{
    return 20 * (std::log10(peak) - std::log10(norms.absolute(Norm::L2))) +
           10 * std::log10(static_cast<double>(norms.count()));
}

/** The norms of one batch of frames. */
class BatchComparison
{
public:
    BatchComparison(CLRuntimeContext &context, const CompareOptions &options, Regions &regions, const Stack &stack,
                    const Piece &piece)
        : _context(context), _regions(regions), _stack(stack),
          _box(piece.box), _tensors{piece.values(), piece.second(), piece.mask()}, _scope{piece.selection},
          _peak(options.peak.value_or(default_peak(stack.layout().sample_type)))
    {
        _scope.selection.valid_range = options.input.selection.valid_range;
    }

    /** A record for each region of each frame. */
    std::vector<Record> run()
    {
        NormInfo info(Norm::Inf | Norm::L1 | Norm::L2);
        static_cast<ReductionScope &>(info) = _scope;
        info.relative = true;
        CLNorm norm(&_context);
        _regions.configure(norm, _stack, _box, _tensors, info);
        norm.run();

        const NormResult result = norm.result();
        const std::array<StatisticsResult, 3> moments = moments_of_pairs();
        std::vector<Record> records;
        for (size_t i = 0; i < _box.frames.count; ++i)
        {
            for (size_t region = 0; region < result.num_regions(); ++region)
            {
                const auto own = [&](size_t which)
                {
                    return frame_of(moments.at(which), i).region(region).pooled();
                };
                const Covariance joint = Covariance::of(own(0), own(1), own(2));
                records.push_back(_regions.field(region) + record(frame_of(result, i).region(region), i, region) +
                                  Record{{"covariance", Value::real(joint.covariance)},
                                         {"correlation", Value::real(joint.correlation)}});
            }
        }
        return records;
    }

    /** Adds to the record of each frame. */
    void add_ssim(std::vector<Record> &records) const
    {
        if (_regions.is_given() || _tensors.mask != nullptr || judges_values())
        {
            throw std::runtime_error("--ssim takes whole windows, so it cannot be had by regions, or where a mask, an "
                                     "option or a file's own flags leave values out; --roi works");
        }
        CLSsim ssim(&_context);
        ssim.configure(_tensors.input, _tensors.second, nullptr, _peak);
        ssim.run();
        const StatisticsResult result = ssim.result();
        for (size_t i = 0; i < records.size(); ++i)
        {
            records[i] = records[i] + Record{{"ssim", Value::real(frame_of(result, i).pooled().mean())}};
        }
    }

private:
    bool judges_values() const
    {
        const Selection &chosen = _scope.selection;
        return chosen.ignored_value || chosen.valid_range || chosen.nan_policy == NanPolicy::Omit;
    }

    /** Of each image and of their difference, over the same pixels. */
    std::array<StatisticsResult, 3> moments_of_pairs()
    {
        CLTensor selected(&_context);
        const ICLTensor *mask = _tensors.mask;
        Selection by_mask = _scope.selection;
        if (judges_values())
        {
            CLSelectPixels select(&_context);
            select.configure(_tensors.input, _tensors.second, mask, &selected, _scope.selection);
            selected.allocator()->allocate();
            select.run();
            mask = &selected;
            by_mask = {};
        }
        const auto measure = [&](const ICLTensor *input, const ICLTensor *second)
        {
            StatisticsInfo info(second != nullptr ? Statistic::SqrSum : Statistic::Variance);
            info.selection = by_mask;
            CLStatistics statistics(&_context);
            _regions.configure(statistics, _stack, _box, {input, second, mask}, info);
            return statistics.run_async().result();
        };
        return {measure(_tensors.input, nullptr), measure(_tensors.second, nullptr),
                measure(_tensors.input, _tensors.second)};
    }

    /** The images of a lone frame may be its channels. */
    template <typename Result>
    Result frame_of(const Result &result, size_t index) const
    {
        return _box.frames.count == 1 ? result : result.image(index);
    }

    Record record(const NormResult &norms, size_t index, size_t region)
    {
        const bool is_integer = io::SampleType::of(_stack.layout().data_type).is_integer();
        const double inf = norms.absolute(Norm::Inf);
        const double l1 = norms.absolute(Norm::L1);
        return {{"count", Value::count(norms.count())},
                {"inf", is_integer ? Value::integer(static_cast<int64_t>(inf)) : Value::real(inf)},
                {"l1", is_integer ? Value::integer(unrounded_l1(l1, index, region)) : Value::real(l1)},
                {"l2", Value::real(norms.absolute(Norm::L2))},
                {"relative_inf", Value::real(norms.relative(Norm::Inf))},
                {"relative_l1", Value::real(norms.relative(Norm::L1))},
                {"relative_l2", Value::real(norms.relative(Norm::L2))},
                {"psnr", Value::real(psnr(norms, _peak))}};
    }

    /** CLNorm gives doubles, which skip integers from 2^53 on. Only then is a second pass worth its while. */
    WideInteger unrounded_l1(double l1, size_t index, size_t region)
    {
        if (l1 < 0x1p53)
        {
            return static_cast<int64_t>(l1);
        }
        if (!_wide_sums)
        {
            StatisticsInfo info(Statistic::AbsSum);
            static_cast<ReductionScope &>(info) = _scope;
            CLStatistics sums(&_context);
            _regions.configure(sums, _stack, _box, _tensors, info);
            sums.run();
            _wide_sums = sums.result();
        }
        return frame_of(*_wide_sums, index).region(region).pooled().integer_abs_sum();
    }

    CLRuntimeContext &_context;
    Regions &_regions;
    const Stack &_stack;
    Box _box;
    Regions::Tensors _tensors;
    ReductionScope _scope;
    double _peak;
    std::optional<StatisticsResult> _wide_sums;
};
} // namespace

ExitStatus run_compare(const CompareOptions &options)
{
    Mask mask(options.input);
    std::optional<StackPair> stacks(std::in_place, options, mask, false);
    // 64-bit integers arrive in a type that depends on their values.
    if (stacks->first.layout().data_type != stacks->second.layout().data_type)
    {
        stacks.emplace(options, mask, true);
    }
    Stack &stack = stacks->first;

    CLRuntimeContext context(select_device(options.device));
    Regions regions(context, options.regions, options.input);
    regions.check_against(stack);
    // The second input is held twice like the first, and a result is the exact totals of both.
    const auto size = static_cast<double>(io::SampleType::of(stack.layout().data_type).bytes);
    Cost cost = regions.is_given()
                    ? regions.cost(stack, stack.layout().data_type == DataType::F64 ? 40000 : 8000, false)
                    : Cost();
    cost.value = 2 * (cost.value + size + (stacks->second.flags_bad_values() && !stack.flags_bad_values() ? 1 : 0));
    cost.value += 1 + (options.ssim ? sizeof(double) : 0);
    const Budget budget(options.input.memory_limit, context.compile_context().description());
    std::optional<Plan> plan = budget.plan(stack, stack.box(), {{Axis::X, Axis::Y}}, cost);
    if (!plan)
    {
        budget.refuse(stack, "a frame of each input");
    }
    plan->second = &stacks->second;
    // The norms pool the channels, as the library does the images of one tensor.
    plan->channels = plan->groups() > 1 ? Channels::AsImages : Channels::Grouped;

    RecordPrinter printer(options.format);
    const auto take = [&](const Piece &piece)
    {
        BatchComparison comparison(context, options, regions, stack, piece);
        std::vector<Record> records = comparison.run();
        if (options.ssim)
        {
            comparison.add_ssim(records);
        }
        if (options.format == OutputFormat::Table && stack.layout().frames == 1 && !regions.is_given())
        {
            print(table_of_columns(records));
            return;
        }
        for (size_t i = 0; i < records.size(); ++i)
        {
            const Record frame{
                {"frame", Value::count(stack.frame_number(piece.box.frames.first + i / regions.count()))}};
            printer.add(options.format == OutputFormat::Json && !regions.is_given() ? records[i] : frame + records[i]);
        }
    };
    PieceLoader(context).for_each(*plan, "comparing", take);
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli
