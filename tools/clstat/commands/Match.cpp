#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLPatchSearch.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/commands/VideoInput.h"
#include "tools/clstat/output/MotionPlot.h"
#include "tools/clstat/output/Progress.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/output/TensorValues.h"
#include "utils/Bytes.h"
#include "utils/CreateImage.h"

#include <algorithm>
#include <cstring>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

void check_files(const MatchOptions &options, const std::vector<std::string> &inputs)
{
    std::vector<std::string> outputs;
    for (const std::optional<std::string> &path : {options.output, options.distances})
    {
        if (path)
        {
            outputs.push_back(*path);
        }
    }
    io::check_outputs(outputs, inputs);
    for (const std::string &path : outputs)
    {
        if (io::extension_of(path) != ".npy")
        {
            throw io::FileError(path, "matches and distances are written as .npy; --plot draws a picture");
        }
    }
    if (options.plot)
    {
        check_plot_path(*options.plot, inputs);
    }
}

/** The search of some queries, with its results. */
struct Search
{
    Search(CLRuntimeContext &context, CLFrameRing &ring, const PatchSearchInfo &info, bool wants_distances)
        : positions(&context), distances(&context), function(&context)
    {
        function.configure(ring.tensor(), &positions, wants_distances ? &distances : nullptr, info);
    }

    CLTensor positions;
    CLTensor distances;
    CLPatchSearch function;
};

/** For a file with the axes of @p tensor in NumPy's order. Null without a @p path. */
std::unique_ptr<io::ImageWriter> start_array(const std::optional<std::string> &path, const CLTensor &tensor)
{
    if (!path)
    {
        return nullptr;
    }
    const ITensorInfo &info = *tensor.info();
    io::ArrayLayout layout{{info.dimension(2), info.dimension(1), info.dimension(0)},
                           io::SampleType::of(info.data_type())};
    layout.shape.insert(layout.shape.end(), info.num_channels() > 1 ? 1 : 0, info.num_channels());
    return io::create_image(*path, layout);
}

class MatchCommand
{
public:
    MatchCommand(const MatchOptions &options, FrameSequence &frames)
        : _options(options), _frames(frames), _frame(options.frame.value_or(frames.layout().frames / 2)),
          _first(_frame - std::min<size_t>(_frame, options.search.past_frames)),
          _count(std::min(_frame + 1 + std::min<size_t>(options.search.future_frames, frames.layout().frames),
                          frames.layout().frames) -
                 _first),
          _context(select_device(options.device))
    {
    }

    void run()
    {
        const io::ImageLayout &layout = _frames.layout();
        const Budget budget(_options.video.memory_limit, _context.compile_context().description());
        check_ring(budget, _frames, _count, 0);
        CLFrameRing ring(colour_info(layout), _count, &_context);
        const size_t band_rows = start(ring, budget);
        while (ring.end_frame() < _count)
        {
            ring.push(_frames.read(_first + ring.end_frame()).data(), colour_info(layout));
        }
        search_bands(ring, band_rows);
        finish();
    }

private:
    /** Starts the files. Returns how many rows of queries go together: what fits, and takes about a second. */
    size_t start(CLFrameRing &ring, const Budget &budget)
    {
        const Search whole(_context, ring, _options.search, _options.distances.has_value());
        _shape = whole.positions.info()->tensor_shape();
        const uint64_t row_bytes =
            (whole.positions.info()->total_size() + whole.distances.info()->total_size()) / _shape[2];
        // The host holds a copy.
        check_ring(budget, _frames, _count, 2 * row_bytes);
        _positions = start_array(_options.output, whole.positions);
        _distances = start_array(_options.distances, whole.distances);

        const io::ImageLayout &layout = _frames.layout();
        const PatchSearchInfo &info = _options.search;
        const uint64_t fitting = (budget.limit() - uint64_t{_count} * layout.frame_bytes()) / (2 * row_bytes);
        const size_t step = std::min(info.step, info.patch_width);
        const uint64_t row_differences = io::saturating_product(
            {_shape[1], step, step, layout.channels, info.window_width, info.window_width, _count});
        const uint64_t each_second = uint64_t{1} << (_context.compile_context().description().is_gpu ? 38U : 31U);
        // Bands share the rows that their patches overlap, so thin ones would repeat much of the work.
        const uint64_t worthwhile = std::max<uint64_t>(each_second / row_differences, 4 * info.patch_width / step);
        return static_cast<size_t>(std::min<uint64_t>({fitting, worthwhile, _shape[2]}));
    }

    void search_bands(CLFrameRing &ring, size_t band_rows)
    {
        const io::ImageLayout &layout = _frames.layout();
        const ImageRegion all = _options.search.region.value_or(ImageRegion{0, 0, layout.width, layout.height});
        Progress progress("searching", _shape[2]);
        for (size_t row = 0; row < _shape[2]; row += band_rows)
        {
            const size_t rows = std::min(band_rows, _shape[2] - row);
            PatchSearchInfo info = _options.search;
            info.region = {all.x, all.y + row * info.step, all.width, (rows - 1) * info.step + info.patch_width};
            Search band(_context, ring, info, _distances != nullptr);
            band.positions.allocator()->allocate();
            if (_distances)
            {
                band.distances.allocator()->allocate();
            }
            band.function.set_frame(_frame - _first);
            band.function.run();
            with_dense(band.positions, [this](const uint8_t *values, size_t count) { take_positions(values, count); });
            if (_distances)
            {
                with_dense(band.distances,
                           [this](const uint8_t *values, size_t count) { _distances->write(values, count); });
            }
            progress.advance(rows);
        }
    }

    /** Only the frames in reach are on the device, so those that it reports count from the first of them. */
    void take_positions(const uint8_t *values, size_t count)
    {
        std::vector<int32_t> positions(count);
        std::memcpy(positions.data(), values, count * sizeof(int32_t));
        for (size_t i = 0; i < count; i += 3)
        {
            _missing += positions[i] < 0 ? 1 : 0;
            positions[i] += positions[i] < 0 ? 0 : static_cast<int32_t>(_first);
        }
        if (_positions)
        {
            _positions->write(positions.data(), count);
        }
        if (_options.plot)
        {
            _plotted.insert(_plotted.end(), positions.begin(), positions.end());
        }
    }

    /** Neither array appears until both are written. */
    void finish()
    {
        std::vector<io::ImageWriter *> arrays{_positions.get(), _distances.get()};
        arrays.erase(std::remove(arrays.begin(), arrays.end(), nullptr), arrays.end());
        for (io::ImageWriter *const array : arrays)
        {
            array->close();
        }
        if (_options.plot)
        {
            const std::vector<uint8_t> pixels = _frames.read(_frame);
            plot_motion(*_options.plot, {_frames.layout(), pixels.data(), _frame, _options.search, _plotted.data(),
                                         _shape[2], _shape[1], _shape[0]});
        }
        for (io::ImageWriter *const array : arrays)
        {
            static_cast<void>(array->finish());
        }
        RecordPrinter printer(_options.format);
        printer.add({{"frame", Value::count(_frames.selected()[_frame])},
                     {"rows", Value::count(_shape[2])},
                     {"columns", Value::count(_shape[1])},
                     {"neighbours", Value::count(_shape[0])},
                     {"missing", Value::count(_missing)}});
        printer.finish();
    }

    const MatchOptions &_options;
    FrameSequence &_frames;
    // Among the selected frames: that of the queries, and those in reach.
    size_t _frame;
    size_t _first;
    size_t _count;
    CLRuntimeContext _context;
    /** Neighbours, columns and rows of all queries. */
    TensorShape _shape;
    std::unique_ptr<io::ImageWriter> _positions;
    std::unique_ptr<io::ImageWriter> _distances;
    std::vector<int32_t> _plotted;
    size_t _missing{0};
};
} // namespace

ExitStatus run_match(const MatchOptions &options)
{
    if (!options.output && !options.distances && !options.plot)
    {
        throw UsageError("match needs an output: --output, --distances or --plot");
    }
    FrameSequence frames = open_video(options.video, options.frame.value_or(0));
    check_files(options, frames.files());
    MatchOptions typed = options;
    typed.search.holds_integers = holds_integers(frames.layout());
    MatchCommand(typed, frames).run();
    return ExitStatus::Success;
}
} // namespace clstat::cli
