#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/DeviceFrames.h"
#include "tools/clstat/input/Scope.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/StatisticsPrinter.h"
#include "tools/clstat/output/Text.h"
#include "utils/OpenImage.h"

#include <cmath>
#include <new>
#include <optional>
#include <string>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

/** "p50" or "p99.9". */
std::string percentile_name(double percentile)
{
    const bool is_whole = percentile == std::floor(percentile);
    return "p" + (is_whole ? Value::count(static_cast<uint64_t>(percentile)) : Value::real(percentile)).text();
}

/** For each channel, the percentiles by name. Without a @p result they are blank. */
std::vector<Record> percentile_records(const std::vector<double> &percentiles, size_t channels,
                                       const std::optional<QuantilesResult> &result)
{
    std::vector<Record> records(percentiles.empty() ? 0 : channels);
    for (size_t channel = 0; channel < records.size(); ++channel)
    {
        const std::vector<double> values = result ? (*result)[channel].quantiles() : std::vector<double>();
        for (size_t i = 0; i < percentiles.size(); ++i)
        {
            records[channel].emplace_back(percentile_name(percentiles[i]), result ? Value::real(values[i]) : Value());
        }
    }
    return records;
}

/** CLStatistics and CLQuantiles with their tensors, for batches of one shape and type. */
class BatchStatistics
{
public:
    BatchStatistics(CLRuntimeContext &context, const StatsOptions &options, Mask &mask, const io::ImageLayout &layout,
                    size_t count)
        : _input(context, layout, count), _mask(context, mask, layout, count), _function(&context),
          _frame_quantiles(&context), _batch_quantiles(&context), _quantiles_info(std::vector<double>())
    {
        StatisticsInfo info;
        static_cast<ReductionScope &>(info) = scope_for(layout, options.input, RangeOf::Values);
        info.ddof = options.ddof;
        _function.configure(_input.tensor(), _mask.tensor(), info);

        static_cast<ReductionScope &>(_quantiles_info) = info;
        for (const double percentile : options.percentiles)
        {
            _quantiles_info.quantiles.push_back(percentile / 100);
        }
        if (!options.percentiles.empty())
        {
            QuantilesInfo each_frame = _quantiles_info;
            each_frame.per_image = true;
            _frame_quantiles.configure(_input.tensor(), _mask.tensor(), each_frame);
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

    /** Of the frames that run() loaded last: of each, or of all together. There must be percentiles to find. */
    QuantilesResult percentiles_of_frames()
    {
        return _frame_quantiles.run_async().result();
    }
    QuantilesResult percentiles_of_batch()
    {
        _batch_quantiles.configure(_input.tensor(), _mask.tensor(), _quantiles_info);
        return _batch_quantiles.run_async().result();
    }

private:
    DeviceFrames _input;
    DeviceMask _mask;
    CLStatistics _function;
    CLQuantiles _frame_quantiles;
    CLQuantiles _batch_quantiles;
    QuantilesInfo _quantiles_info;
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

    void add(const io::ImageReader &image, const StatisticsResult &batch)
    {
        const FrameStatistics part = frame_statistics(image, 0, batch);
        if (!_merged)
        {
            _merged = {Value(), Value::string("total"), part.width, part.height, part.dtype, {}};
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
          _printer(options.format)
    {
    }

    ExitStatus run()
    {
        size_t failures = 0;
        for (const std::string &path : _options.files)
        {
            failures += try_file(path) ? 0 : 1;
        }
        if (_total.merged())
        {
            FrameStatistics total = *_total.merged();
            total.percentiles = percentile_records(_options.percentiles, total.channels.size(), _total_percentiles);
            _printer.add(total);
        }
        _printer.finish();
        if (_total.merged() && !_options.percentiles.empty() && !_total_percentiles)
        {
            report("the total has no percentiles: they need all the frames on the device at once, from one file");
        }
        if (_total.merged() && failures > 0)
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
        _total.check_against(image);
        const FrameRange selected = select_frames(image, _options.input.frames);
        for (const FrameRange &frames : selected.split(frames_per_batch(image, _device.description)))
        {
            if (!_batch || !_batch->suits(image.layout(), frames.count))
            {
                _batch.emplace(_context, _options, _mask, image.layout(), frames.count);
            }
            const StatisticsResult result = _batch->run(image, frames);
            print_frames(image, frames, result);
            if (_options.total)
            {
                _total.add(image, result);
            }
            if (_options.total && !_options.percentiles.empty() && _options.files.size() == 1 &&
                frames.count == selected.count)
            {
                _total_percentiles = _batch->percentiles_of_batch();
            }
        }
    }

    void print_frames(const io::ImageReader &image, const FrameRange &frames, const StatisticsResult &result)
    {
        const auto percentiles =
            _options.percentiles.empty() ? std::nullopt : std::optional(_batch->percentiles_of_frames());
        for (size_t i = 0; i < frames.count; ++i)
        {
            FrameStatistics statistics = frame_statistics(image, frames[i], result.image(i));
            if (percentiles)
            {
                statistics.percentiles =
                    percentile_records(_options.percentiles, result.num_channels(), percentiles->image(i));
            }
            _printer.add(statistics);
        }
    }

    const StatsOptions &_options;
    Mask _mask;
    CLDeviceEntry _device;
    CLRuntimeContext _context;
    std::optional<BatchStatistics> _batch;
    Total _total;
    std::optional<QuantilesResult> _total_percentiles;
    StatisticsPrinter _printer;
};
} // namespace

ExitStatus run_stats(const StatsOptions &options)
{
    return StatsCommand(options).run();
}
} // namespace clstat::cli
