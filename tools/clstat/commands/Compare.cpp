#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLNorm.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/DeviceFrames.h"
#include "tools/clstat/input/Regions.h"
#include "tools/clstat/input/Scope.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/output/Table.h"
#include "tools/clstat/output/Text.h"
#include "utils/OpenImage.h"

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

/** Says all that must agree between the two files. */
std::string describe(const io::ImageLayout &layout)
{
    return counted(layout.frames, "frame") + " of " + std::to_string(layout.width) + "x" +
           std::to_string(layout.height) + " with " + counted(layout.channels, "channel") + " of " +
           layout.sample_type.name();
}

struct ImagePair
{
    std::unique_ptr<io::ImageReader> first;
    std::unique_ptr<io::ImageReader> second;
};

ImagePair open_pair(const CompareOptions &options, io::ReadOptions read)
{
    ImagePair images{io::open_image(io::InputFile(options.first), read),
                     io::open_image(io::InputFile(options.second), read)};
    const io::ImageLayout &first = images.first->layout();
    const io::ImageLayout &second = images.second->layout();
    if (describe(first) != describe(second))
    {
        throw std::runtime_error(options.first + " is " + describe(first) + " but " + options.second + " is " +
                                 describe(second) + "; they must be alike");
    }
    return images;
}

ImagePair open_alike(const CompareOptions &options)
{
    io::ReadOptions read = options.input.read;
    ImagePair images = open_pair(options, read);
    // 64-bit integers arrive in a type that depends on their values.
    read.wide_integers_as_f64 = images.first->layout().data_type != images.second->layout().data_type;
    return read.wide_integers_as_f64 ? open_pair(options, read) : std::move(images);
}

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

/** CLNorm with its tensors, for batches of one size. */
class BatchComparison
{
public:
    BatchComparison(CLRuntimeContext &context, const CompareOptions &options, Mask &mask, Regions &regions,
                    const io::ImageLayout &layout, size_t count)
        : _context(context), _regions(regions), _first(context, layout, count), _second(context, layout, count),
          _mask(context, mask, layout, count), _scope(scope_for(layout, options.input, RangeOf::Differences)),
          _peak(options.peak.value_or(default_peak(layout.sample_type))), _norm(&context)
    {
        NormInfo info(Norm::Inf | Norm::L1 | Norm::L2);
        static_cast<ReductionScope &>(info) = _scope;
        info.relative = true;
        _regions.configure(_norm, {_first.tensor(), _second.tensor(), _mask.tensor()}, info);
    }

    bool suits(const io::ImageLayout &layout, size_t count) const
    {
        return _first.suits(layout, count);
    }

    /** A record for each region of each frame. */
    std::vector<Record> run(const ImagePair &images, const FrameRange &frames)
    {
        _first.load(*images.first, frames);
        _second.load(*images.second, frames);
        _mask.load(frames);
        _norm.run();
        _wide_sums.reset();

        const NormResult result = _norm.result();
        std::vector<Record> records;
        for (size_t i = 0; i < frames.count; ++i)
        {
            for (size_t region = 0; region < result.num_regions(); ++region)
            {
                records.push_back(_regions.field(region) + record(result.image(i).region(region), i, region));
            }
        }
        return records;
    }

private:
    Record record(const NormResult &norms, size_t index, size_t region)
    {
        const bool is_integer = !is_data_type_float(_first.tensor()->info()->data_type());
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
            _regions.configure(sums, {_first.tensor(), _second.tensor(), _mask.tensor()}, info);
            sums.run();
            _wide_sums = sums.result();
        }
        return _wide_sums->image(index).region(region).pooled().integer_abs_sum();
    }

    CLRuntimeContext &_context;
    Regions &_regions;
    DeviceFrames _first;
    DeviceFrames _second;
    DeviceMask _mask;
    ReductionScope _scope;
    double _peak;
    CLNorm _norm;
    std::optional<StatisticsResult> _wide_sums;
};
} // namespace

ExitStatus run_compare(const CompareOptions &options)
{
    const ImagePair images = open_alike(options);
    const io::ImageReader &image = *images.first;
    Mask mask(options.input);
    check_scope(image, options.input);
    mask.check_against(image);
    const FrameRange selected = select_frames(image, options.input.frames);

    const CLDeviceEntry device = select_device(options.device);
    CLRuntimeContext context(device);
    Regions regions(context, options.regions, options.input);
    regions.check_against(image.name(), image.layout());
    RecordPrinter printer(options.format);
    std::optional<BatchComparison> batch;
    for (const FrameRange &frames : selected.split(frames_per_batch(image, device.description)))
    {
        if (!batch || !batch->suits(image.layout(), frames.count))
        {
            batch.emplace(context, options, mask, regions, image.layout(), frames.count);
        }
        const std::vector<Record> records = batch->run(images, frames);
        if (options.format == OutputFormat::Table && selected.count == 1 && !regions.is_given())
        {
            print(table_of_columns(records));
            return ExitStatus::Success;
        }
        for (size_t i = 0; i < records.size(); ++i)
        {
            const Record frame{{"frame", Value::count(frames[i / (records.size() / frames.count)])}};
            printer.add(options.format == OutputFormat::Json && !regions.is_given() ? records[i] : frame + records[i]);
        }
    }
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli
