// How each kind of function is configured, and what Python gets of its results.
#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "python/binding/Function.h"
#include "python/binding/Options.h"
#include "python/binding/Results.h"
#include "python/binding/Science.h"

#include <map>

namespace arm_compute::python
{
namespace
{
using Steps = Function::Steps;

/** For a function with a result on the host, which becomes a list of what @p convert makes of each channel. */
template <typename Kind, typename Convert>
Steps waiting(const std::shared_ptr<Kind> &kind, Convert convert)
{
    const auto latest = std::make_shared<std::optional<decltype(kind->result())>>();
    return {[kind, latest](size_t /*frame*/)
            {
                kind->run();
                latest->emplace(kind->result());
            },
            [latest, convert]
            {
                const auto result = *std::exchange(*latest, std::nullopt);
                nb::list channels;
                for (size_t channel = 0; channel < result.num_channels(); ++channel)
                {
                    channels.append(convert(result[channel]));
                }
                return channels;
            }};
}

/** For CLPieceMeasure, which needs no configuring and waits by itself. */
template <typename Work>
Steps measuring(const Function &function, Work work)
{
    const auto latest = std::make_shared<std::optional<std::invoke_result_t<Work, CLPieceMeasure &>>>();
    return {[runtime = function.runtime(), work, latest](size_t /*frame*/)
            {
                CLPieceMeasure measure(runtime);
                latest->emplace(work(measure));
            },
            [latest]
            {
                return nb::cast(*std::exchange(*latest, std::nullopt));
            }};
}

Statistic wanted_in(const Options &options)
{
    static const std::map<std::string, Statistic> by_name{
        {"count", Statistic::Count},    {"sum", Statistic::Sum},        {"abs_sum", Statistic::AbsSum},
        {"sqr_sum", Statistic::SqrSum}, {"l2_norm", Statistic::SqrSum}, {"mean", Statistic::Mean},
        {"std", Statistic::StdDev},     {"min", Statistic::Min},        {"max", Statistic::Max},
        {"min_index", Statistic::Min},  {"max_index", Statistic::Max},  {"nonzero", Statistic::NonZero},
        {"var", Statistic::StdDev},     {"all", Statistic::All}};
    Statistic wanted = Statistic::Count;
    for (const std::string &name : options.get<std::vector<std::string>>("wanted"))
    {
        wanted = wanted | by_name.at(name);
    }
    return wanted;
}

Steps statistics(Function &f, const Options &options)
{
    StatisticsInfo info = options.with_selection(StatisticsInfo(wanted_in(options)));
    options.read("ddof", info.ddof);
    return waiting(configured<CLStatistics>(f, f.tensor("data"), f.tensor("other"), f.tensor("mask"), info),
                   [](const ChannelStatistics &channel) { return channel; });
}

Steps histogram(Function &f, const Options &options)
{
    return waiting(configured<CLHistogram>(f, f.tensor("data"), f.tensor("mask"), options.histogram()),
                   histogram_tuple);
}

Steps quantiles(Function &f, const Options &options)
{
    return waiting(configured<CLQuantiles>(f, f.tensor("data"), f.tensor("mask"), options.quantiles()),
                   [wanted = options.order_statistic()](const ChannelQuantiles &channel)
                   { return quantiles_list(channel, wanted); });
}

Steps clip(Function &f, const Options &options)
{
    const SigmaClipInfo info = options.clipping();
    return waiting(configured<CLSigmaClip>(f, f.tensor("data"), f.tensor("mask"), f.tensor("rejected"), info),
                   [with_median = info.with_median](const ClippedChannel &channel)
                   { return clipped_tuple(channel, with_median); });
}

Steps piece_answer(Function &f, const Options &options)
{
    return measuring(f, [&f, question = *options.get<PieceQuestion *>("question")](CLPieceMeasure &measure)
                     { return measure.answer(f.tensor("data"), f.tensor("mask"), question); });
}

Steps piece_rejected(Function &f, const Options &options)
{
    f.tensor("rejected")->allocator()->init(TensorInfo(f.tensor("data")->info()->tensor_shape(), 1, DataType::U8));
    return {
        [&f, kept = *options.get<PieceQuestion *>("question")](size_t /*frame*/)
        {
            CLPieceMeasure(f.runtime()).mark_rejected(f.tensor("data"), f.tensor("mask"), kept, f.tensor("rejected"));
        }};
}

Steps line_moments(Function &f, const Options &options)
{
    LineMomentsInfo info = options.with_selection(LineMomentsInfo(wanted_in(options)));
    options.read("with_indices", info.with_indices);
    return measuring(f, [&f, axes = options.axes(), info](CLPieceMeasure &measure)
                     { return measure.line_moments(f.tensor("data"), f.tensor("mask"), axes, info); });
}

/** An output of the library's "Real" type, which for integers is float64 as in NumPy. */
CLTensor *real(Function &f, const char *name)
{
    CLTensor *const output = f.tensor(name);
    if (output != nullptr && !is_data_type_float(f.tensor("data")->info()->data_type()))
    {
        output->info()->set_data_type(DataType::F64);
    }
    return output;
}

Steps axis_statistics(Function &f, const Options &options)
{
    AxisStatisticsInfo info = options.with_selection(AxisStatisticsInfo());
    options.read("ddof", info.ddof);
    const AxisStatisticsOutputs outputs{f.tensor("count"),     f.tensor("sum"),      real(f, "mean"),
                                        real(f, "std"),        f.tensor("min"),      f.tensor("max"),
                                        f.tensor("min_index"), f.tensor("max_index")};
    return enqueueing(
        configured<CLAxisStatistics>(f, f.tensor("data"), f.tensor("mask"), options.axes(), outputs, info));
}

Steps axis_quantiles(Function &f, const Options &options)
{
    const QuantilesInfo info = options.quantiles();
    const QuantilesOutputs outputs{info.method == QuantileMethod::Linear ? real(f, "quantiles") : f.tensor("quantiles"),
                                   real(f, "median"), real(f, "mad")};
    return enqueueing(configured<CLQuantiles>(f, f.tensor("data"), f.tensor("mask"), options.axes(), outputs, info));
}

Steps axis_clip(Function &f, const Options &options)
{
    const SigmaClipOutputs outputs{real(f, "mean"),  real(f, "median"), real(f, "std"),      f.tensor("count"),
                                   real(f, "lower"), real(f, "upper"),  f.tensor("rejected")};
    return enqueueing(configured<CLSigmaClip>(f, f.tensor("data"), f.tensor("mask"), options.axes(), outputs,
                                              options.clipping(), options.correction()));
}

Steps regions(Function &f, const Options &options)
{
    const CLRegions &grouped = *options.get<Regions *>("regions")->object;
    const RegionOutputs outputs{f.tensor("count"), f.tensor("sum"),  real(f, "mean"),     real(f, "std"),
                                f.tensor("min"),   f.tensor("max"),  real(f, "median"),   real(f, "quantiles"),
                                real(f, "lower"),  real(f, "upper"), f.tensor("rejected")};
    const auto with = [&](const auto &info)
    {
        return enqueueing(
            configured<CLRegionStatistics>(f, f.tensor("data"), f.tensor("mask"), grouped, outputs, info));
    };
    if (options.has("center"))
    {
        return with(options.clipping());
    }
    RegionStatisticsInfo info = options.with_selection(RegionStatisticsInfo());
    options.read("ddof", info.ddof);
    options.read("q", info.quantiles);
    return with(info);
}

FeatureLayout layout_in(const Options &options)
{
    return options.get<bool>("channels_first") ? FeatureLayout::NCHW : FeatureLayout::NHWC;
}

Steps standardize(Function &f, const Options &options)
{
    StandardizeInfo info = options.with_selection(StandardizeInfo());
    options.read("mean", info.mean);
    options.read("std", info.stddev);
    info.layout = layout_in(options);
    return enqueueing(configured<CLStandardize>(f, f.tensor("data"), f.tensor("mask"), f.tensor("output"), info));
}

/** With a luma image, or else with a pair of measures for each zone. */
Steps camera(Function &f, const Options &options)
{
    CameraStatisticsInfo info;
    info.bins = 0;
    if (f.tensor("luma") != nullptr)
    {
        const auto weights = options.get<std::vector<double>>("weights");
        std::copy_n(weights.begin(), std::min<size_t>(weights.size(), 4), info.weights.emplace().begin());
        return enqueueing(configured<CLCameraStatistics>(f, f.tensor("data"), f.tensor("luma"), info));
    }
    const auto grid = options.get<std::vector<size_t>>("grid");
    info.grid = {grid.at(0), grid.at(1)};
    info.sharpness_channel = options.get<size_t>("channel");
    const auto kind = configured<CLCameraStatistics>(f, f.tensor("data"), info);
    return {[kind](size_t /*frame*/) { kind->run_async().result(); },
            [kind]
            {
                const CameraResult result = kind->result();
                nb::list zones;
                for (size_t zone = 0; zone < result.num_zones(); ++zone)
                {
                    const ZoneSharpness found = result.sharpness(zone);
                    zones.append(nb::make_tuple(found.laplacian_variance(), found.sobel_energy()));
                }
                return zones;
            }};
}

Steps running(Function &f, const Options &options)
{
    RunningStatisticsInfo info;
    info.marked = 1;
    options.read("rate", info.rate);
    options.read("threshold", info.threshold);
    options.read("least_deviation", info.least_deviation);
    options.read("warm_up", info.warm_up);
    return enqueueing(configured<CLRunningStatistics>(f, f.tensor("data"), f.tensor("mean"), f.tensor("variance"),
                                                      f.tensor("foreground"), info));
}

Steps local_mean_std(Function &f, const Options &options)
{
    return enqueueing(configured<CLLocalMeanStdDev>(f, f.tensor("data"), f.tensor("mean"), f.tensor("std"),
                                                    options.get<size_t>("window")));
}

Steps ssim(Function &f, const Options &options)
{
    std::optional<double> range;
    options.read("data_range", range);
    const auto kind = configured<CLSsim>(f, f.tensor("data"), f.tensor("other"), f.tensor("map"), range);
    const auto mean = std::make_shared<double>();
    return {[kind, mean](size_t /*frame*/)
            {
                kind->run();
                *mean = kind->result().pooled().mean();
            },
            [mean]
            {
                return nb::cast(*mean);
            }};
}

Steps clahe(Function &f, const Options &options)
{
    const auto grid = options.get<std::vector<size_t>>("grid");
    const ClaheInfo info{options.get<double>("clip_limit"), {grid.at(1), grid.at(0)}};
    return enqueueing(configured<CLClahe>(f, f.tensor("data"), f.tensor("output"), info));
}

Steps hamming(Function &f, const Options &options)
{
    return enqueueing(configured<CLHammingDistance>(f, f.tensor("data"), f.tensor("other"), f.tensor("output"),
                                                    options.get<bool>("in_pairs")));
}

Steps search(Function &f, const Options &options)
{
    const auto ring = options.has("ring") ? options.get<Ring *>("ring")->object : nullptr;
    PatchSearchInfo info = options.search();
    options.read("holds_integers", info.holds_integers);
    const auto kind =
        configured<CLPatchSearch>(f, ring ? CLVideo(ring.get()) : CLVideo(f.tensor("video")), f.tensor("flow"),
                                  f.tensor("positions"), f.tensor("distances"), f.tensor("indices"), info);
    return {[ring, kind](size_t frame)
            {
                kind->set_frame(frame);
                kind->run();
            }};
}

Steps gather(Function &f, const Options &options)
{
    PatchGatherInfo info(options.search());
    options.read("width", info.patch_width);
    options.read("fill_value", info.fill_value);
    info.layout = layout_in(options);
    return enqueueing(
        configured<CLPatchGather>(f, CLVideo(f.tensor("video")), f.tensor("positions"), f.tensor("output"), info));
}

Steps denoise(Function &f, const Options &options)
{
    VideoDenoiseInfo preset = options.get<bool>("light") ? VideoDenoiseInfo::light() : VideoDenoiseInfo();
    preset.set_patch_width(options.with_windows(preset).patch_width);
    VideoDenoiseInfo info = options.with_windows(preset);
    options.read("sigma", info.sigma);
    options.read("strength", info.strength);
    options.read("holds_integers", info.holds_integers);
    const auto kind = configured<CLVideoDenoise>(f, CLVideo(f.tensor("video")), f.tensor("output"), info);
    return {[kind](size_t frame)
            {
                kind->set_frame(frame);
                kind->run();
            }};
}

struct Configured
{
    std::shared_ptr<Function> function;
};

Configured configure(const Context &context, const std::string &kind, const nb::dict &inputs, const nb::dict &outputs,
                     const nb::dict &options)
{
    static const std::map<std::string, Steps (*)(Function &, const Options &)> kinds{
        {"statistics", statistics},
        {"histogram", histogram},
        {"quantiles", quantiles},
        {"clip", clip},
        {"piece_answer", piece_answer},
        {"piece_rejected", piece_rejected},
        {"line_moments", line_moments},
        {"axis_statistics", axis_statistics},
        {"axis_quantiles", axis_quantiles},
        {"axis_clip", axis_clip},
        {"regions", regions},
        {"standardize", standardize},
        {"camera", camera},
        {"running", running},
        {"local_mean_std", local_mean_std},
        {"ssim", ssim},
        {"clahe", clahe},
        {"hamming", hamming},
        {"combine", combine},
        {"background", background},
        {"background_map", background_map},
        {"integrate", integrate},
        {"search", search},
        {"gather", gather},
        {"denoise", denoise}};
    before_opencl();
    const auto function = own(new Function(context, inputs, outputs));
    function->set_steps([&] { return kinds.at(kind)(*function, Options(options)); });
    return {function};
}

} // namespace

void bind_functions(nb::module_ &module)
{
    bind_results(module);
    bind_science(module);
    module.def("configure", configure);
    nb::class_<Configured>(module, "Function")
        .def("run",
             [](const Configured &c, const nb::list &arrays, size_t frame) { return c.function->run(arrays, frame); })
        .def("seconds", [](const Configured &c) { return c.function->seconds(); })
        .def("held_bytes", [](const Configured &c) { return c.function->held_bytes(); })
        .def("type_of", [](const Configured &c, const char *name)
             { return name_of(c.function->tensor(name)->info()->data_type()); });
}
} // namespace arm_compute::python
