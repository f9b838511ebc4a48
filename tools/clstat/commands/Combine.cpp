#include "tools/clstat/commands/Combiner.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/AxisNames.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/TensorValues.h"
#include "utils/CreateImage.h"
#include "utils/fits/Header.h"

#include <algorithm>
#include <list>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

void check_usage(const CombineOptions &options)
{
    const Rejection rejection = options.combine.rejection;
    const bool has_limits = options.sigma || options.combine.lower || options.combine.upper;
    if ((has_limits && rejection == Rejection::None) ||
        (options.sigma && (rejection == Rejection::Percentile || rejection == Rejection::MinMax)))
    {
        throw UsageError(
            "percentile and minmax take --lower and --upper but no --sigma, and mean and median take no limits");
    }
    if (options.has_clipping_rule && rejection != Rejection::Sigma)
    {
        throw UsageError("--center and --spread are for --method sigma");
    }
    if ((rejection == Rejection::Detector) != options.combine.gain.has_value())
    {
        throw UsageError("--method ccd and --gain go together");
    }
}

Reduction arrange(Stack &stack)
{
    const std::vector<size_t> counting = frame_axes(stack.sequence().description().axes);
    AxisChoice all_frames;
    for (const size_t axis : counting)
    {
        all_frames.axes.emplace_back(static_cast<int>(axis));
    }
    return counting.empty() ? Reduction{{Axis::Frame}} : stack.arrange_for(all_frames);
}

std::vector<double> frame_exposures(const CombineOptions &options, Stack &stack)
{
    const std::vector<double> &given = options.combine.exposures;
    if (!given.empty())
    {
        return given.size() == 1 ? std::vector(stack.layout().frames, given[0]) : given;
    }
    const std::vector<std::optional<double>> found = exposures_of(stack);
    std::vector<double> times;
    for (const std::optional<double> &time : found)
    {
        times.insert(times.end(), time ? 1 : 0, time.value_or(0));
    }
    if (!times.empty() && times.size() != found.size())
    {
        const auto frame = static_cast<size_t>(std::find(found.begin(), found.end(), std::nullopt) - found.begin());
        throw std::runtime_error(stack.name() + ": frame " + std::to_string(stack.frame_number(frame)) +
                                 " has no exposure time (EXPTIME), but others have; give --exposures");
    }
    return times;
}

CombineInfo info_for(const CombineOptions &options, Stack &stack, Companion *dark)
{
    CombineInfo info = options.combine;
    info.lower = info.lower ? info.lower : options.sigma;
    info.upper = info.upper ? info.upper : options.sigma;
    info.exposures = frame_exposures(options, stack);
    if (std::adjacent_find(info.exposures.begin(), info.exposures.end(), std::not_equal_to<>()) !=
            info.exposures.end() &&
        !info.correction.scale.is_set())
    {
        report("the exposure times differ, so the frames are scaled to their mean time");
    }
    if (dark == nullptr)
    {
        return info;
    }
    info.dark_exposure = info.dark_exposure ? info.dark_exposure : exposures_of(dark->stack())[0];
    if (info.dark_exposure.has_value() == info.exposures.empty())
    {
        throw std::runtime_error((
            info.dark_exposure
                ? stack.name() + " has no exposure time (EXPTIME), but the dark has; give --exposures"
                : dark->stack().name() + " has no exposure time (EXPTIME), but the frames have; give --dark-exposure"));
    }
    if (!info.dark_exposure)
    {
        report("no file has an exposure time, so the dark is subtracted as it is");
    }
    return info;
}
} // namespace

ExitStatus run_combine(const CombineOptions &options)
{
    check_usage(options);
    Mask mask(options.input);
    Stack stack(options.files, options.input, mask);
    const Reduction reduced = arrange(stack);
    std::vector<std::string> inputs = stack.files();
    std::list<Companion> files;
    const auto open = [&](const char *option, const std::optional<std::string> &path, bool may_be_stack) -> Companion *
    {
        if (!path)
        {
            return nullptr;
        }
        const std::vector<std::string> own =
            files.emplace_back(option, *path, stack, options.input, may_be_stack).stack().files();
        inputs.insert(inputs.end(), own.begin(), own.end());
        return &files.back();
    };
    const Companions companions{open("--bias", options.bias, false), open("--dark", options.dark, false),
                                open("--flat", options.flat, false), open("--weight-map", options.weight_map, true),
                                open("--variance", options.variance, true)};
    const CombineInfo info = info_for(options, stack, companions.dark);
    if (info.rejection == Rejection::Fitted && stack.layout().frames < 3)
    {
        report("warning: it takes 3 frames to tell which value is an outlier, so nothing is rejected");
    }

    CLRuntimeContext context(select_device(options.device));
    const Budget budget(options.input.memory_limit, context.compile_context().description());
    io::Operation operation;
    operation.is_offset = info.correction.offset.is_set();
    operation.is_scaled = info.correction.scale.is_set();
    operation.is_weighted = info.correction.weight.is_set();
    operation.is_calibrated = options.bias || options.dark || options.flat;
    ResultFiles results(stack.layout().sample_type, operation, {options.settings}, budget.limit());
    using io::Quantity;
    const ArrayAxes axes = stack.axes().without(reduced);
    const auto real = io::SampleType::of(real_type(stack.layout().data_type));
    const io::SampleType flag{io::SampleType::Kind::Bool, 1};
    ResultArray *const image =
        results.add(options.output, axes, options.takes_median ? Quantity::Rank : Quantity::Mean, real);
    CombineTargets targets;
    targets.numbers.at(options.takes_median ? 1 : 0) = image;
    targets.numbers[3] = results.add(options.count, axes, Quantity::Count, io::SampleType::of(DataType::U32));
    targets.rejected = results.add(options.rejected, stack.axes(), Quantity::Flags, flag);
    targets.uncertainty = results.add(options.uncertainty, axes, Quantity::Deviation, real);
    if (io::holds_extensions(options.output))
    {
        // These are the names that astropy's CCDData has, and it opens no file without a unit.
        image->set_unit_if_none(operation.is_scaled ? "1" : "adu");
        targets.mask = results.add_extension(*image, "MASK", axes, flag);
        ResultArray *const extension = results.add_extension(
            *image, "UNCERT", axes, real, {io::fits::Card::of("UTYPE", "'StdDevUncertainty'").text()});
        extension->copy_to(std::exchange(targets.uncertainty, extension));
    }
    std::optional<Preview> preview;
    targets.preview = options.preview ? &preview.emplace(*options.preview, stack, stack.layout().frames) : nullptr;
    results.check(inputs, std::vector<std::string>(preview ? 1 : 0, options.preview.value_or("")));

    PieceLoader loader(context);
    const LineTotals totals = combine_stack(loader, budget, stack, info, companions, targets);
    loader.release();
    results.write();
    if (preview)
    {
        preview->write(stack);
    }
    print_line_totals(totals, options.format);
    return ExitStatus::Success;
}
} // namespace clstat::cli
