#include "arm_compute/runtime/CL/functions/CLHistogram.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/commands/Luma.h"
#include "tools/clstat/output/Chart.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/Counts.h"
#include "tools/clstat/output/Progress.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/stream/Passes.h"
#include "utils/CreateImage.h"
#include "utils/FileNames.h"
#include "utils/Words.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

// More rows than this would scroll off a terminal.
constexpr size_t most_rows = 40;

/** The counts have an axis for frames and one for channels only if the input has several. */
std::unique_ptr<io::ImageWriter> create_output(const HistOptions &options, Stack &stack)
{
    const std::string &path = options.output.value();
    if (io::extension_of(path) != ".npy")
    {
        throw io::FileError(path, "counts are not an image; the name must end in .npy");
    }
    io::check_outputs({path}, stack.files());

    const io::ImageLayout &layout = stack.layout();
    io::ArrayLayout array{{}, io::SampleType::of(DataType::S64)};
    array.shape.insert(array.shape.end(), stack.sequence().total_frames() > 1 && !options.total ? 1 : 0, layout.frames);
    array.shape.insert(array.shape.end(), layout.channels > 1 && !options.luma ? 1 : 0, layout.channels);
    array.shape.push_back(options.bins);
    return io::create_image(path, array);
}

class HistCommand
{
public:
    HistCommand(const HistOptions &options, Stack &stack)
        : _options(options), _stack(stack), _writer(options.output ? create_output(options, stack) : nullptr),
          _context(select_device(options.device)),
          _budget(options.input.memory_limit, _context.compile_context().description()), _loader(_context),
          _printer(options.format)
    {
        if (options.luma)
        {
            _luma.emplace(_context, options, stack, _budget);
        }
    }

    void run()
    {
        const size_t frames = _stack.layout().frames;
        const bool draws = _options.format == OutputFormat::Table && !_options.output && !_options.plot &&
                           terminal_width() > 0 && _options.bins * (_options.total ? 1 : frames) > most_rows;
        const bool is_one_set = _options.total || frames == 1;
        const Counts all = draws || _options.plot || is_one_set ? count_frames({0, frames}) : Counts();
        const std::string title = _stack.name() + (frames > 1 ? ", " + io::counted(frames, "frame") + " together" : "");
        const bool is_integer = _stack.layout().sample_type.is_integer() && !_luma;
        const Counts shown = (draws || _options.plot) && is_integer ? without_gaps(all) : all;
        if (draws)
        {
            print(title + "\n" + draw_histograms(shown.edges, shown.channels, terminal_width()));
        }
        else
        {
            is_one_set ? emit(0, all) : count_each_frame();
        }
        // A .npy file holds any count, so there is no notice.
        static_cast<void>(_writer ? _writer->finish() : std::nullopt);
        if (_options.plot)
        {
            write_chart(*_options.plot, {title, "value", shown.edges, {panel_of(shown)}});
        }
        _printer.finish();
    }

private:
    HistogramInfo info(bool per_image, const std::optional<ValueRange> &range) const
    {
        HistogramInfo bins(_options.bins, range);
        bins.selection = _stack.selection();
        bins.per_image = per_image;
        return bins;
    }

    /** Adds the channels of the piece to the counts of each of its frames, or to those of all together. */
    void count(const Piece &piece, const HistogramInfo &bins, std::vector<Counts> &sets)
    {
        CLHistogram function(&_context);
        function.configure(piece.values(), piece.mask(), bins);
        const HistogramResult result = function.run_async().result();
        sets.resize(result.num_images());
        for (size_t i = 0; i < sets.size() * result.num_channels(); ++i)
        {
            sets[i / result.num_channels()].add(result.image(i / result.num_channels())[i % result.num_channels()]);
        }
    }

    /** All channels share their bins, but the library finds a range only for those that it sees together. */
    bool needs_range(const Plan &plan) const
    {
        return !_options.range && plan.groups() > 1;
    }

    Counts count_together(const Plan &plan)
    {
        std::optional<ValueRange> range = _options.range;
        if (needs_range(plan))
        {
            const Counts pooled = count_together(_budget.plan_freely(_stack, plan.whole, {}, true));
            range = {pooled.edges.front(), pooled.edges.back()};
        }
        std::vector<Counts> sets(1);
        // A single box need not be decoded again once its range is known.
        if (plan.boxes.size() == 1)
        {
            _loader.for_each(plan, "counting", [&](const Piece &piece) { count(piece, info(false, range), sets); });
            return sets[0];
        }
        for (const ChannelHistogram &channel :
             results_of(search_groups(_loader, {plan}, HistogramCounts(info(false, range)))))
        {
            sets[0].add(channel);
        }
        return sets[0];
    }

    Counts count_frames(io::Span frames)
    {
        return _luma ? _luma->count(frames)
                     : count_together(_budget.plan_freely(_stack, _stack.box().with(Axis::Frame, frames)));
    }

    void count_each_frame()
    {
        // The device and the host each hold a frame's counts.
        const Cost cost{0, 0, 2 * sizeof(uint64_t) * _options.bins * _stack.layout().channels};
        const std::optional<Plan> plan = _budget.plan(_stack, _stack.box(), {{Axis::X, Axis::Y}}, cost);
        if (plan && !needs_range(*plan) && !_luma)
        {
            std::vector<Counts> sets;
            _loader.for_each(*plan, "counting",
                             [&](const Piece &piece)
                             {
                                 count(piece, info(true, _options.range), sets);
                                 for (size_t i = 0; piece.ends_channels() && i < sets.size(); ++i)
                                 {
                                     emit(piece.box.frames.first + i, std::exchange(sets[i], {}));
                                 }
                             });
            return;
        }
        Progress progress("counting", _stack.layout().frames);
        for (size_t frame = 0; frame < _stack.layout().frames; ++frame, progress.advance())
        {
            emit(frame, count_frames({frame, 1}));
        }
    }

    void emit(size_t frame, const Counts &counts)
    {
        const bool is_labelled =
            (_stack.sequence().total_frames() > 1 && !_options.total) || _options.format == OutputFormat::Csv;
        const Value number = _options.total ? Value::string("total") : Value::count(_stack.frame_number(frame));
        print_counts(_printer, _options, is_labelled ? Record{{"frame", number}} : Record(), counts);
        for (size_t channel = 0; _writer && channel < counts.channels.size(); ++channel)
        {
            _writer->write(counts.channels[channel].data(), _options.bins);
        }
    }

    const HistOptions &_options;
    Stack &_stack;
    std::unique_ptr<io::ImageWriter> _writer;
    CLRuntimeContext _context;
    Budget _budget;
    PieceLoader _loader;
    std::optional<LumaCounter> _luma;
    RecordPrinter _printer;
};
} // namespace

ExitStatus run_hist(const HistOptions &options)
{
    Mask mask(options.input);
    Stack stack({options.file}, options.input, mask);
    if (options.plot)
    {
        check_chart_path(*options.plot, stack.files());
    }
    HistCommand(options, stack).run();
    return ExitStatus::Success;
}
} // namespace clstat::cli
