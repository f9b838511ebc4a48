// How each kind of function is configured, and what Python gets of its results.
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "python/binding/Function.h"
#include "python/binding/Options.h"

#include <map>

namespace arm_compute::python
{
namespace
{
using Steps = Function::Steps;

/** Compiling takes long, so it leaves the GIL. The arguments are worked out before that. */
template <typename Kind, typename... Arguments>
std::shared_ptr<Kind> configured(const Function &function, Arguments... arguments)
{
    auto kind = std::make_shared<Kind>(function.runtime());
    without_gil([&] { kind->configure(arguments...); });
    return kind;
}

/** For a function whose results are all tensors. */
Steps enqueueing(std::shared_ptr<IFunction> kind)
{
    return {[held = std::move(kind)](size_t /*frame*/)
            {
                held->run();
            }};
}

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

template <typename T>
nb::bytes bytes_of(const std::vector<T> &values)
{
    return nb::bytes(values.data(), values.size() * sizeof(T));
}

Steps statistics(Function &f, const Options &options)
{
    static const std::map<std::string, Statistic> by_name{
        {"count", Statistic::Count},    {"sum", Statistic::Sum},        {"abs_sum", Statistic::AbsSum},
        {"sqr_sum", Statistic::SqrSum}, {"l2_norm", Statistic::SqrSum}, {"mean", Statistic::Mean},
        {"std", Statistic::StdDev},     {"min", Statistic::Min},        {"max", Statistic::Max},
        {"min_index", Statistic::Min},  {"max_index", Statistic::Max},  {"nonzero", Statistic::NonZero},
        {"all", Statistic::All}};
    StatisticsInfo info = options.with_selection(StatisticsInfo(Statistic::Count));
    for (const std::string &name : options.get<std::vector<std::string>>("wanted"))
    {
        info.statistics = info.statistics | by_name.at(name);
    }
    options.read("ddof", info.ddof);
    return waiting(configured<CLStatistics>(f, f.tensor("data"), f.tensor("other"), f.tensor("mask"), info),
                   [](const ChannelStatistics &channel) { return channel; });
}

Steps histogram(Function &f, const Options &options)
{
    HistogramInfo info = options.with_selection(HistogramInfo());
    options.read("bins", info.bins);
    info.range = options.range("range");
    return waiting(configured<CLHistogram>(f, f.tensor("data"), f.tensor("mask"), info),
                   [](const ChannelHistogram &channel)
                   { return nb::make_tuple(bytes_of(channel.counts()), bytes_of(channel.edges())); });
}

Steps quantiles(Function &f, const Options &options)
{
    const bool is_median = !options.has("q");
    return waiting(
        configured<CLQuantiles>(f, f.tensor("data"), f.tensor("mask"), options.quantiles()),
        [is_median](const ChannelQuantiles &channel)
        { return nb::make_tuple(channel.count(), is_median ? std::vector{channel.median()} : channel.quantiles()); });
}

Steps clip(Function &f, const Options &options)
{
    const SigmaClipInfo info = options.clipping();
    return waiting(configured<CLSigmaClip>(f, f.tensor("data"), f.tensor("mask"), f.tensor("rejected"), info),
                   [with_median = info.with_median](const ClippedChannel &channel)
                   {
                       const auto median = with_median ? std::optional(channel.median()) : std::nullopt;
                       return nb::make_tuple(channel.mean(), median, channel.stddev(), channel.count(),
                                             channel.bounds().lower, channel.bounds().upper);
                   });
}

Steps axis_statistics(Function &f, const Options &options)
{
    AxisStatisticsInfo info = options.with_selection(AxisStatisticsInfo());
    options.read("ddof", info.ddof);
    const AxisStatisticsOutputs outputs{f.tensor("count"),     f.tensor("sum"),      f.tensor("mean"),
                                        f.tensor("std"),       f.tensor("min"),      f.tensor("max"),
                                        f.tensor("min_index"), f.tensor("max_index")};
    return enqueueing(
        configured<CLAxisStatistics>(f, f.tensor("data"), f.tensor("mask"), options.axes(), outputs, info));
}

Steps axis_quantiles(Function &f, const Options &options)
{
    const QuantilesOutputs outputs{f.tensor("quantiles"), f.tensor("median"), nullptr, f.tensor("count")};
    return enqueueing(
        configured<CLQuantiles>(f, f.tensor("data"), f.tensor("mask"), options.axes(), outputs, options.quantiles()));
}

Steps axis_clip(Function &f, const Options &options)
{
    const SigmaClipOutputs outputs{f.tensor("mean"),  f.tensor("median"), f.tensor("std"),     f.tensor("count"),
                                   f.tensor("lower"), f.tensor("upper"),  f.tensor("rejected")};
    const FrameCorrection correction{options.per_frame("offset"), options.per_frame("scale"),
                                     options.per_frame("weights")};
    return enqueueing(configured<CLSigmaClip>(f, f.tensor("data"), f.tensor("mask"), options.axes(), outputs,
                                              options.clipping(), correction));
}

Steps regions(Function &f, const Options &options)
{
    const CLRegions &grouped = *options.get<Regions *>("regions")->object;
    const RegionOutputs outputs{f.tensor("count"), f.tensor("sum"),   f.tensor("mean"),    f.tensor("std"),
                                f.tensor("min"),   f.tensor("max"),   f.tensor("median"),  f.tensor("quantiles"),
                                f.tensor("lower"), f.tensor("upper"), f.tensor("rejected")};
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
    VideoDenoiseInfo info = options.with_windows(VideoDenoiseInfo());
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
        {"axis_statistics", axis_statistics},
        {"axis_quantiles", axis_quantiles},
        {"axis_clip", axis_clip},
        {"regions", regions},
        {"standardize", standardize},
        {"search", search},
        {"gather", gather},
        {"denoise", denoise}};
    before_opencl();
    const auto function = own(new Function(context, inputs, outputs));
    function->set_steps([&] { return kinds.at(kind)(*function, Options(options)); });
    return {function};
}

nb::object integer_of(const WideInteger &value)
{
    return (nb::int_(value.high()) << nb::int_(64)) + nb::int_(value.low());
}

nb::tuple tuple_of(const PixelLocation &at)
{
    return nb::make_tuple(at.image, at.y, at.x);
}

void bind_totals(nb::module_ &module)
{
    using Totals = ChannelStatistics;
    nb::class_<Totals>(module, "Totals")
        .def("count", &Totals::count)
        .def("nonzero", &Totals::nonzero)
        .def("sum", &Totals::sum)
        .def("abs_sum", &Totals::abs_sum)
        .def("sqr_sum", &Totals::sqr_sum)
        .def("l2_norm", &Totals::l2_norm)
        .def("mean", &Totals::mean)
        .def("var", &Totals::variance)
        .def("std", &Totals::stddev)
        .def("min", &Totals::min)
        .def("max", &Totals::max)
        .def("min_location", [](const Totals &totals) { return tuple_of(totals.min_location()); })
        .def("max_location", [](const Totals &totals) { return tuple_of(totals.max_location()); })
        .def("is_integer", &Totals::is_integer)
        .def("integer_sum", [](const Totals &totals) { return integer_of(totals.integer_sum()); })
        .def("merged", [](const Totals &a, const Totals &b) { return Totals(Totals(a).merge(b)); })
        .def("to_bytes", [](const Totals &totals) { return bytes_of(totals.to_bytes()); })
        .def_static("from_bytes",
                    [](const nb::bytes &state)
                    {
                        const auto *first = static_cast<const uint8_t *>(state.data());
                        return Totals::from_bytes({first, first + state.size()});
                    });
}
} // namespace

void bind_functions(nb::module_ &module)
{
    bind_totals(module);
    module.def("configure", configure);
    nb::class_<Configured>(module, "Function")
        .def("run",
             [](const Configured &c, const nb::list &arrays, size_t frame) { return c.function->run(arrays, frame); })
        .def("result_memory", [](const Configured &c, size_t place) { return c.function->result_memory(place); })
        .def("seconds", [](const Configured &c) { return c.function->seconds(); })
        .def("held_bytes", [](const Configured &c) { return c.function->held_bytes(); })
        .def("type_of", [](const Configured &c, const char *name)
             { return name_of(c.function->tensor(name)->info()->data_type()); });
}
} // namespace arm_compute::python
