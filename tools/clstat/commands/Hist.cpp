#include "arm_compute/runtime/CL/functions/CLHistogram.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/input/DeviceFrames.h"
#include "tools/clstat/input/Scope.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "utils/CreateImage.h"
#include "utils/OpenImage.h"

#include <strings.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

// With many bins, the counts of a batch could take far more memory than its pixels.
constexpr size_t max_batch_counts = size_t{1} << 21U;

/** CLHistogram with its tensors, for batches of one size. */
class BatchHistograms
{
public:
    BatchHistograms(CLRuntimeContext &context, const HistOptions &options, Mask &mask, const io::ImageLayout &layout,
                    size_t count)
        : _input(context, layout, count), _mask(context, mask, layout, count), _function(&context)
    {
        HistogramInfo info(options.bins, options.range);
        static_cast<ReductionScope &>(info) = scope_for(layout, options.input, RangeOf::Values);
        info.per_image = true;
        _function.configure(_input.tensor(), _mask.tensor(), info);
    }

    bool suits(const io::ImageLayout &layout, size_t count) const
    {
        return _input.suits(layout, count);
    }

    HistogramResult run(io::ImageReader &image, const FrameRange &frames)
    {
        _input.load(image, frames);
        _mask.load(frames);
        return _function.run_async().result();
    }

private:
    DeviceFrames _input;
    DeviceMask _mask;
    CLHistogram _function;
};

/** One frame's histograms. */
struct FrameCounts
{
    explicit FrameCounts(const HistogramResult &result) : edges(result[0].edges())
    {
        for (size_t channel = 0; channel < result.num_channels(); ++channel)
        {
            channels.push_back(result[channel].counts());
        }
    }

    std::vector<double> edges;
    std::vector<std::vector<uint64_t>> channels;
};

template <typename Number>
Value list_of(const std::vector<Number> &numbers, Value (*spell)(Number))
{
    std::vector<Value> items(numbers.size());
    std::transform(numbers.begin(), numbers.end(), items.begin(), spell);
    return Value::list(items);
}

/** @p label starts each row of a table. Where the counts go to a file, a table only says what the bins are. */
void print_frame(RecordPrinter &printer, const HistOptions &options, const Record &label, const FrameCounts &counts)
{
    const std::vector<double> &edges = counts.edges;
    if (options.format == OutputFormat::Json)
    {
        std::vector<Value> channels;
        for (const std::vector<uint64_t> &channel : counts.channels)
        {
            channels.push_back(list_of(channel, Value::count));
        }
        printer.add({{"edges", list_of(edges, Value::real)}, {"counts", Value::list(channels)}});
        return;
    }
    if (options.format == OutputFormat::Table && options.output)
    {
        printer.add(label + Record{{"bins", Value::count(options.bins)},
                                   {"lower", Value::real(edges.front())},
                                   {"upper", Value::real(edges.back())}});
        return;
    }
    for (size_t bin = 0; bin < options.bins; ++bin)
    {
        Record row = label + Record{{"lower", Value::real(edges[bin])}, {"upper", Value::real(edges[bin + 1])}};
        for (size_t channel = 0; channel < counts.channels.size(); ++channel)
        {
            row.emplace_back(counts.channels.size() == 1 ? "count" : "count_" + std::to_string(channel),
                             Value::count(counts.channels[channel][bin]));
        }
        printer.add(row);
    }
}

/** The counts have an axis for frames and one for channels only if the file has several. */
std::unique_ptr<io::ImageWriter> create_output(const HistOptions &options, const io::ImageLayout &layout, size_t frames)
{
    const std::string &path = options.output.value();
    if (strcasecmp(std::filesystem::path(path).extension().c_str(), ".npy") != 0)
    {
        throw io::FileError(path, "counts are not an image; the name must end in .npy");
    }
    io::check_outputs({path}, {options.file, options.input.mask.value_or(""), options.input.exclude.value_or("")});

    io::ArrayLayout array{{}, io::SampleType::of(DataType::S64)};
    array.shape.insert(array.shape.end(), layout.frames > 1 ? 1 : 0, frames);
    array.shape.insert(array.shape.end(), layout.channels > 1 ? 1 : 0, layout.channels);
    array.shape.push_back(options.bins);
    return io::create_image(path, array);
}
} // namespace

ExitStatus run_hist(const HistOptions &options)
{
    const std::unique_ptr<io::ImageReader> image = io::open_image(io::InputFile(options.file), options.input.read);
    const io::ImageLayout &layout = image->layout();
    Mask mask(options.input);
    check_scope(*image, options.input);
    mask.check_against(*image);
    const FrameRange selected = select_frames(*image, options.input.frames);
    const auto writer = options.output ? create_output(options, layout, selected.count) : nullptr;

    const CLDeviceEntry device = select_device(options.device);
    CLRuntimeContext context(device);
    RecordPrinter printer(options.format);
    std::optional<BatchHistograms> batch;
    const size_t most_frames = max_batch_counts / (options.bins * layout.channels);
    for (const FrameRange &frames : selected.split(std::min(frames_per_batch(*image, device.description), most_frames)))
    {
        if (!batch || !batch->suits(layout, frames.count))
        {
            batch.emplace(context, options, mask, layout, frames.count);
        }
        const HistogramResult result = batch->run(*image, frames);
        for (size_t i = 0; i < frames.count; ++i)
        {
            const FrameCounts counts(result.image(i));
            const bool is_labelled = layout.frames > 1 || options.format == OutputFormat::Csv;
            print_frame(printer, options, is_labelled ? Record{{"frame", Value::count(frames[i])}} : Record(), counts);
            for (size_t channel = 0; writer && channel < layout.channels; ++channel)
            {
                writer->write(counts.channels[channel].data(), options.bins);
            }
        }
    }
    // A .npy file holds any count, so there is no notice.
    static_cast<void>(writer ? writer->finish() : std::nullopt);
    printer.finish();
    return ExitStatus::Success;
}
} // namespace clstat::cli
