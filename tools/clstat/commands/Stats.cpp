#include "arm_compute/runtime/CL/CLRuntimeContext.h"

#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/commands/Percentiles.h"
#include "tools/clstat/input/DeviceFrames.h"
#include "tools/clstat/input/Regions.h"
#include "tools/clstat/input/Scope.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/StatisticsPrinter.h"
#include "tools/clstat/output/Text.h"
#include "utils/OpenImage.h"

#include <new>
#include <optional>
#include <string>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

/** CLStatistics and CLQuantiles with their tensors, for batches of one shape and type. */
class BatchStatistics
{
public:
    BatchStatistics(CLRuntimeContext &context, const StatsOptions &options, Mask &mask, Regions &regions,
                    const io::ImageLayout &layout, size_t count)
        : _input(context, layout, count), _mask(context, mask, layout, count), _function(&context)
    {
        StatisticsInfo info;
        static_cast<ReductionScope &>(info) = scope_for(layout, options.input, RangeOf::Values);
        info.ddof = options.ddof;
        regions.configure(_function, {_input.tensor(), nullptr, _mask.tensor()}, info);
        if (!options.percentiles.empty())
        {
            _percentiles.emplace(context, options.percentiles, _input.tensor(), _mask.tensor(), info, regions);
        }
    }

    bool suits(const io::ImageLayout &layout, size_t count) const
    {
        return _input.suits(layout, count);
    }

    StatisticsResult run(io::ImageReader &image, const FrameRange &frames)
    {
        _input.load(image, frames);
        _mask.load(frames);
        _function.run();
        return _function.result();
    }

    /** Of the frames that run() loaded last; nothing if none are asked for. */
    std::optional<Percentiles> &percentiles()
    {
        return _percentiles;
    }

private:
    DeviceFrames _input;
    DeviceMask _mask;
    CLStatistics _function;
    std::optional<Percentiles> _percentiles;
};

/** The exact merge of every frame so far. */
class Total
{
public:
    void check_against(const io::ImageReader &image) const
    {
        if (_merged && _merged->channels.size() != image.layout().channels)
        {
            throw io::FileError(image.name(), "it has " + counted(image.layout().channels, "channel") +
                                                  " but the files before it have " +
                                                  std::to_string(_merged->channels.size()) +
                                                  "; --total needs the same number in all");
        }
    }

    void add(const io::ImageReader &image, const StatisticsResult &batch, const Record &region)
    {
        const FrameStatistics part = frame_statistics(image, 0, batch);
        if (!_merged)
        {
            _merged = {Value(), Value::string("total"), part.width, part.height, part.dtype, {}, {}, region};
            _merged->channels.resize(part.channels.size());
        }
        keep_if_same(_merged->width, part.width);
        keep_if_same(_merged->height, part.height);
        keep_if_same(_merged->dtype, part.dtype);
        for (size_t channel = 0; channel < part.channels.size(); ++channel)
        {
            // Numbering the frames throughout gives a tie for an extremum to the earliest.
            _merged->channels[channel].merge(part.channels[channel].shifted(0, 0, _frames));
        }
        _frames += static_cast<int64_t>(batch.num_images());
    }

    /** Nothing, before the first add(). */
    const std::optional<FrameStatistics> &merged() const
    {
        return _merged;
    }

private:
    static void keep_if_same(Value &kept, const Value &other)
    {
        if (kept.json() != other.json())
        {
            kept = Value();
        }
    }

    std::optional<FrameStatistics> _merged;
    int64_t _frames{0};
};

class StatsCommand
{
public:
    explicit StatsCommand(const StatsOptions &options)
        : _options(options), _mask(options.input), _device(select_device(options.device)), _context(_device),
          _regions(_context, options.regions, options.input), _printer(options.format)
    {
    }

    ExitStatus run()
    {
        size_t failures = 0;
        for (const std::string &path : _options.files)
        {
            failures += try_file(path) ? 0 : 1;
        }
        for (const Total &total : _totals)
        {
            FrameStatistics merged = total.merged().value();
            merged.percentiles =
                _total_percentiles.value_or(blank_percentiles(_options.percentiles, merged.channels.size()));
            _printer.add(merged);
        }
        _printer.finish();
        if (!_totals.empty() && !_options.percentiles.empty() && !_total_percentiles)
        {
            report(_regions.is_given()
                       ? "the totals of regions have no percentiles"
                       : "the total has no percentiles: they need all the frames on the device at once, from one file");
        }
        if (!_totals.empty() && failures > 0)
        {
            report("the total is incomplete: " + counted(failures, "file") + " failed");
        }
        return failures == 0 ? ExitStatus::Success : ExitStatus::Failure;
    }

private:
    bool try_file(const std::string &path)
    {
        try
        {
            process(*io::open_image(io::InputFile(path), _options.input.read));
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
            report(path + ": out of memory");
        }
        catch (const std::exception &error)
        {
            report(path + ": " + error.what());
        }
        return false;
    }

    void process(io::ImageReader &image)
    {
        check_scope(image, _options.input);
        _mask.check_against(image);
        _regions.check_against(image.name(), image.layout());
        if (!_totals.empty())
        {
            _totals[0].check_against(image);
        }
        const FrameRange selected = select_frames(image, _options.input.frames);
        for (const FrameRange &frames : selected.split(frames_per_batch(image, _device.description)))
        {
            if (!_batch || !_batch->suits(image.layout(), frames.count))
            {
                _batch.emplace(_context, _options, _mask, _regions, image.layout(), frames.count);
            }
            const StatisticsResult result = _batch->run(image, frames);
            print_frames(image, frames, result);
            if (_options.total)
            {
                add_to_totals(image, result);
            }
            if (_options.total && _batch->percentiles() && !_regions.is_given() && _options.files.size() == 1 &&
                frames.count == selected.count)
            {
                _total_percentiles = _batch->percentiles()->of_all_frames();
            }
        }
    }

    void add_to_totals(const io::ImageReader &image, const StatisticsResult &result)
    {
        _totals.resize(result.num_regions());
        for (size_t region = 0; region < _totals.size(); ++region)
        {
            _totals[region].add(image, result.region(region), _regions.field(region));
        }
    }

    void print_frames(const io::ImageReader &image, const FrameRange &frames, const StatisticsResult &result)
    {
        std::optional<Percentiles> &percentiles = _batch->percentiles();
        if (percentiles)
        {
            percentiles->run();
        }
        for (size_t i = 0; i < frames.count; ++i)
        {
            for (size_t region = 0; region < result.num_regions(); ++region)
            {
                FrameStatistics statistics = frame_statistics(image, frames[i], result.image(i).region(region));
                statistics.percentiles = percentiles ? percentiles->of(i, region) : std::vector<Record>();
                statistics.region = _regions.field(region);
                _printer.add(statistics);
            }
        }
    }

    const StatsOptions &_options;
    Mask _mask;
    CLDeviceEntry _device;
    CLRuntimeContext _context;
    Regions _regions;
    std::optional<BatchStatistics> _batch;
    std::vector<Total> _totals; // one for each region
    std::optional<std::vector<Record>> _total_percentiles;
    StatisticsPrinter _printer;
};
} // namespace

ExitStatus run_stats(const StatsOptions &options)
{
    return StatsCommand(options).run();
}
} // namespace clstat::cli
