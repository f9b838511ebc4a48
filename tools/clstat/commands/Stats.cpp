#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLRegionStatistics.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/commands/Sharpness.h"
#include "tools/clstat/commands/StatsInputs.h"
#include "tools/clstat/input/Regions.h"
#include "tools/clstat/output/Chart.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/Progress.h"
#include "tools/clstat/output/StatisticsSummary.h"
#include "tools/clstat/output/TensorValues.h"
#include "tools/clstat/stream/Passes.h"
#include "utils/Words.h"

#include <cmath>
#include <new>
#include <optional>
#include <string>
#include <utility>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

/** One region of one frame. Locations count from the corner of the stack, in image 0. */
struct Part
{
    std::vector<ChannelStatistics> channels;
    /** For each channel. */
    std::vector<std::vector<double>> percentiles;
    std::vector<Record> sharpness{};
};

/** A file that is ready to be measured, or else what is wrong with it. */
struct Job
{
    std::string path;
    std::unique_ptr<Stack> stack{};
    /** Nothing if a frame must go in bands. */
    std::optional<Plan> by_frames{};
    std::exception_ptr failure{};
};

class StatsCommand
{
public:
    explicit StatsCommand(const StatsOptions &options)
        : _options(options), _mask(options.input), _device(select_device(options.device)), _context(_device),
          _budget(options.input.memory_limit, _device.description), _regions(_context, options.regions, options.input),
          _printer(options.format)
    {
        for (const double percentile : options.percentiles)
        {
            _quantiles.push_back(percentile / 100);
        }
    }

    ExitStatus run()
    {
        const std::vector<StatsInput> inputs = list_inputs(_options);
        if (_options.plot)
        {
            std::vector<std::string> files = _mask.files();
            files.push_back(_options.regions.labels.value_or(""));
            std::transform(inputs.begin(), inputs.end(), std::back_inserter(files),
                           [](const StatsInput &input) { return input.path; });
            check_chart_path(*_options.plot, files);
        }
        const size_t failures = measure_all(inputs);
        print_totals();
        _printer.finish();
        if (!_totals.empty() && failures > 0)
        {
            report("the total is incomplete: " + io::counted(failures, "file") + " failed");
        }
        if (_options.plot && !_plot.empty())
        {
            _plot.write(*_options.plot, _options.files);
        }
        return failures == 0 ? ExitStatus::Success : ExitStatus::Failure;
    }

private:
    /** Each file is opened a turn early, so that its first piece is decoded while the last of another is measured. */
    size_t measure_all(const std::vector<StatsInput> &inputs)
    {
        size_t failures = 0;
        Job job = open(inputs.at(0));
        Job next;
        PieceLoader loader(_context);
        Progress progress("measuring", inputs.size());
        for (size_t i = 0; i < inputs.size(); ++i, job = std::move(next))
        {
            next = i + 1 < inputs.size() ? open(inputs[i + 1]) : Job();
            const bool has_succeeded = try_job(job, loader, next.by_frames ? &*next.by_frames : nullptr);
            if (has_succeeded && _options.total && !_quantiles.empty())
            {
                job.stack->sequence().close();
                _measured.push_back(std::move(job.stack));
            }
            failures += has_succeeded ? 0 : 1;
            progress.advance();
        }
        return failures;
    }

    Cost cost_of(const Stack &stack, bool needs_labels) const
    {
        // The exact totals of a channel, of which the device and the host each hold two.
        const DataType type = stack.layout().data_type;
        const uint64_t record = type == DataType::F64 ? 2300 : (is_data_type_float(type) ? 400 : 200);
        return _regions.is_given() ? _regions.cost(stack, 4 * record, needs_labels) : Cost();
    }

    Job open(const StatsInput &input)
    {
        Job job{input.path};
        job.failure = input.failure;
        try
        {
            if (!job.failure)
            {
                InputOptions options = _options.input;
                options.frames = input.frames;
                options.shares_selection = _options.total && !_quantiles.empty();
                job.stack = std::make_unique<Stack>(std::vector{input.path}, options, _mask, input.place);
                _regions.check_against(*job.stack);
                job.by_frames = _budget.plan(*job.stack, job.stack->box(), {{Axis::X, Axis::Y}},
                                             cost_of(*job.stack, !_quantiles.empty()));
                _options.sharpness ? check_sharpness(_options, *job.stack, job.by_frames.has_value()) : void();
            }
        }
        catch (const std::exception &)
        {
            job.failure = std::current_exception();
            job.by_frames.reset();
        }
        return job;
    }

    bool try_job(const Job &job, PieceLoader &loader, const Plan *next)
    {
        try
        {
            if (job.failure)
            {
                std::rethrow_exception(job.failure);
            }
            Stack &stack = *job.stack;
            if (!_totals.empty())
            {
                _totals[0].check_against(stack.name(), stack.layout());
            }
            if (job.by_frames)
            {
                std::vector<Part> parts;
                loader.for_each(
                    *job.by_frames, "measuring", [&](const Piece &piece) { measure_frames(stack, piece, parts); },
                    next);
            }
            else
            {
                measure_bands(stack, loader);
            }
            return true;
        }
        catch (const OutputError &)
        {
            throw;
        }
        catch (const io::FileError &error)
        {
            report(error.what());
        }
        catch (const std::bad_alloc &)
        {
            report(job.path + ": out of memory");
        }
        catch (const std::exception &error)
        {
            report(job.path + ": " + error.what());
        }
        return false;
    }

    /** A Part for each region of each frame of the piece. */
    std::vector<Part> measure(const Stack &stack, const Piece &piece)
    {
        StatisticsInfo info;
        info.selection = piece.selection;
        info.ddof = _options.ddof;
        CLStatistics function(&_context);
        _regions.configure(function, stack, piece.box, {piece.values(), nullptr, piece.mask()}, info);
        const StatisticsResult result = function.run_async().result();
        std::vector<Part> parts(piece.box.frames.count * _regions.count());
        for (size_t i = 0; i < parts.size(); ++i)
        {
            const size_t image = i / _regions.count();
            for (const ChannelStatistics &channel : channels_of(result.image(image).region(i % _regions.count())))
            {
                parts[i].channels.push_back(channel.shifted(static_cast<int64_t>(piece.box.x.first),
                                                            static_cast<int64_t>(piece.box.y.first),
                                                            -static_cast<int64_t>(image)));
            }
        }
        if (!_quantiles.empty())
        {
            _regions.is_given() ? rank_regions(stack, piece, parts) : rank_frames(piece, parts);
        }
        if (_options.sharpness)
        {
            const auto records = sharpness_of(_context, piece, _options.regions.grid.value_or(TileGrid()));
            for (size_t i = 0; i < parts.size(); ++i)
            {
                parts[i].sharpness = records[i];
            }
        }
        return parts;
    }

    void rank_frames(const Piece &piece, std::vector<Part> &parts)
    {
        QuantilesInfo info(_quantiles);
        info.selection = piece.selection;
        info.per_image = true;
        CLQuantiles function(&_context);
        function.configure(piece.values(), piece.mask(), info);
        const QuantilesResult result = function.run_async().result();
        for (size_t i = 0; i < parts.size() * result.num_channels(); ++i)
        {
            parts[i / result.num_channels()].percentiles.push_back(
                result.image(i / result.num_channels())[i % result.num_channels()].quantiles());
        }
    }

    /** For each quantile, for each channel of each part. */
    std::vector<double> quantiles_of_regions(const Stack &stack, const Piece &piece, QuantileMethod method)
    {
        RegionStatisticsInfo info;
        info.selection = piece.selection;
        info.quantiles = _quantiles;
        info.method = method;
        CLTensor output(&_context);
        RegionOutputs outputs;
        outputs.quantiles = &output;
        CLRegionStatistics function(&_context);
        function.configure(piece.values(), piece.mask(), _regions.labelled(stack, piece.box), outputs, info);
        output.allocator()->allocate();
        function.run();
        return values_of(output);
    }

    /** The device would interpolate in float32, so it only finds the two values around each quantile. */
    void rank_regions(const Stack &stack, const Piece &piece, std::vector<Part> &parts)
    {
        const std::vector<double> lower = quantiles_of_regions(stack, piece, QuantileMethod::Lower);
        const std::vector<double> upper = quantiles_of_regions(stack, piece, QuantileMethod::Higher);
        const size_t channels = piece.box.channels.count;
        for (size_t i = 0; i < lower.size(); ++i)
        {
            Part &part = parts[i / channels % parts.size()];
            const uint64_t count = part.channels[i % channels].count();
            const double quantile = _quantiles[i / channels / parts.size()];
            part.percentiles.resize(channels);
            part.percentiles[i % channels].push_back(
                count == 0 ? std::nan("") : quantile_between({lower[i], upper[i]}, count, quantile));
        }
    }

    /** @p parts gathers the channels of a box. */
    void measure_frames(const Stack &stack, const Piece &piece, std::vector<Part> &parts)
    {
        const std::vector<Part> more = measure(stack, piece);
        parts.resize(more.size());
        for (size_t i = 0; i < parts.size(); ++i)
        {
            Part &part = parts[i];
            part.channels.insert(part.channels.end(), more[i].channels.begin(), more[i].channels.end());
            part.percentiles.insert(part.percentiles.end(), more[i].percentiles.begin(), more[i].percentiles.end());
            part.sharpness.insert(part.sharpness.end(), more[i].sharpness.begin(), more[i].sharpness.end());
            if (piece.ends_channels())
            {
                emit(stack, piece.box.frames.first + i / _regions.count(), i % _regions.count(),
                     std::exchange(part, {}));
            }
        }
    }

    std::vector<std::vector<double>> percentiles_of(PieceLoader &loader, const std::vector<Plan> &plans,
                                                    const std::function<void(const Piece &)> &take = {}) const
    {
        std::vector<std::vector<double>> percentiles;
        for (const ChannelQuantiles &channel : quantiles_of(loader, plans, QuantilesInfo(_quantiles), take))
        {
            percentiles.push_back(channel.quantiles());
        }
        return percentiles;
    }

    Part measure_in_pieces(PieceLoader &loader, const Plan &plan) const
    {
        Part part;
        const auto add = [&](const Piece &piece)
        {
            add_statistics(loader, piece, _options.ddof, part.channels);
        };
        if (_quantiles.empty())
        {
            loader.for_each(plan, "measuring", add);
        }
        else
        {
            part.percentiles = percentiles_of(loader, {plan}, add);
        }
        return part;
    }

    std::vector<Part> merge_bands(Stack &stack, PieceLoader &loader, const Box &frame)
    {
        if (!_regions.is_given())
        {
            return {measure_in_pieces(loader, _budget.plan_freely(stack, frame))};
        }
        const Cost cost = cost_of(stack, true);
        std::vector<Part> merged(_regions.count(),
                                 {std::vector<ChannelStatistics>(frame.channels.count),
                                  std::vector<std::vector<double>>(_quantiles.empty() ? 0 : frame.channels.count)});
        loader.for_each(_quantiles.empty() ? _budget.plan_freely(stack, frame, cost)
                                           : _regions.unsplit(_budget, stack, frame, cost),
                        "measuring",
                        [&](const Piece &piece)
                        {
                            const std::vector<Part> parts = measure(stack, piece);
                            for (size_t region = 0; region < parts.size(); ++region)
                            {
                                const bool is_ranked =
                                    !_quantiles.empty() && _regions.labelled(stack, piece.box).area(region) > 0;
                                for (size_t i = 0; i < piece.box.channels.count; ++i)
                                {
                                    const size_t channel = piece.box.channels.first + i;
                                    merged[region].channels[channel].merge(parts[region].channels[i]);
                                    if (is_ranked)
                                    {
                                        merged[region].percentiles[channel] = parts[region].percentiles[i];
                                    }
                                }
                            }
                        });
        return merged;
    }

    void measure_bands(Stack &stack, PieceLoader &loader)
    {
        loader.release();
        Progress progress("measuring", stack.layout().frames);
        for (size_t frame = 0; frame < stack.layout().frames; ++frame, progress.advance())
        {
            const std::vector<Part> parts = merge_bands(stack, loader, stack.box().with(Axis::Frame, {frame, 1}));
            for (size_t region = 0; region < parts.size(); ++region)
            {
                emit(stack, frame, region, parts[region]);
            }
        }
    }

    void emit(const Stack &stack, size_t frame, size_t region, const Part &part)
    {
        FrameStatistics statistics =
            frame_statistics(stack.name(), stack.whole_layout(), stack.frame_number(frame), part.channels);
        for (ChannelStatistics &channel : statistics.channels)
        {
            channel = channel.shifted(static_cast<int64_t>(stack.region().x), static_cast<int64_t>(stack.region().y));
        }
        statistics.percentiles = percentile_records(_options.percentiles, part.channels.size(), part.percentiles);
        statistics.sharpness = part.sharpness;
        statistics.region = _regions.field(region);
        _printer.add(statistics);
        if (_options.total)
        {
            _totals.resize(_regions.count());
            _totals[region].add(statistics);
        }
        if (_options.plot)
        {
            _plot.add(stack.frame_number(frame), region == 0, statistics.channels);
        }
    }

    void print_totals()
    {
        std::vector<std::vector<double>> percentiles;
        if (!_measured.empty() && _regions.is_given())
        {
            report("the totals of regions have no percentiles");
        }
        else if (!_measured.empty())
        {
            std::vector<Plan> plans;
            for (const std::unique_ptr<Stack> &stack : _measured)
            {
                plans.push_back(_budget.plan_freely(*stack, stack->box()));
            }
            PieceLoader loader(_context);
            percentiles = percentiles_of(loader, plans);
        }
        for (const Total &total : _totals)
        {
            FrameStatistics merged = total.merged();
            merged.percentiles = percentile_records(_options.percentiles, merged.channels.size(), percentiles);
            const Record blank{{"laplacian_variance", Value()}, {"sobel_energy", Value()}};
            merged.sharpness.assign(_options.sharpness ? merged.channels.size() : 0, blank);
            _printer.add(merged);
        }
    }

    const StatsOptions &_options;
    std::vector<double> _quantiles;
    Mask _mask;
    CLDeviceEntry _device;
    CLRuntimeContext _context;
    Budget _budget;
    Regions _regions;
    StatisticsPrinter _printer;
    /** One for each region. */
    std::vector<Total> _totals;
    /** For the total's percentiles, which need them again. */
    std::vector<std::unique_ptr<Stack>> _measured;
    FramePlot _plot;
};
} // namespace

ExitStatus run_stats(const StatsOptions &options)
{
    return StatsCommand(options).run();
}
} // namespace clstat::cli
