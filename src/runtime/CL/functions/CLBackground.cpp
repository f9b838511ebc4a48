#include "arm_compute/runtime/CL/functions/CLBackground.h"

#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLSelectPixels.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "src/core/background/Meshes.h"
#include "src/runtime/CL/functions/Windows.h"
#include "src/runtime/CL/RealBuffers.h"
#include "src/runtime/CL/TensorView.h"

#include <list>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLBackground";

/** Boxes of one size, side by side along one axis. */
struct Run
{
    size_t first;
    size_t boxes;
    size_t start;
    size_t size;
};

std::vector<Run> runs_along(size_t length, size_t box)
{
    std::vector<Run> runs;
    if (length >= box)
    {
        runs.push_back({0, length / box, 0, box});
    }
    if (length % box != 0)
    {
        runs.push_back({length / box, 1, length - length % box, length % box});
    }
    return runs;
}

/** The boxes of one size. They are lines along dimensions 0 and 2 of a view of the image. */
class Block
{
public:
    Block(CLRuntimeContext *context, const ICLTensor *input, const ICLTensor *mask, Run across, Run down,
          const BackgroundInfo &info)
        : _context(context), _across(across), _down(down), _input(input), _mask(mask), _values(input, view_of(input)),
          _flags(mask, mask != nullptr ? view_of(mask) : TensorInfo()), _mean(context), _median(context),
          _stddev(context), _count(context), _mad(context), _rejected(context), _kept(context), _clip(context),
          _select(context), _quantiles(context)
    {
        SigmaClipInfo clipping = info.clipping;
        clipping.region.reset();
        clipping.ddof = 0;
        // This is astropy's rule along an axis, and photutils clips the corner without one.
        const bool is_corner = across.first != 0 && down.first != 0;
        clipping.final_mask = is_corner ? FinalMask::Cumulative : FinalMask::LastBounds;
        const DataType real = real_type_for(input->info()->data_type());
        for (CLTensor *output : {&_mean, &_median, &_stddev, &_mad})
        {
            allocate(*output, {1, across.boxes, 1, down.boxes}, real);
        }
        allocate(_count, {1, across.boxes, 1, down.boxes}, DataType::U32);
        _has_mad = info.rms_estimator == ClipSpread::MAD;
        const ICLTensor *const flags = mask != nullptr ? &_flags : nullptr;
        const ReductionAxes axes{0, 2};
        if (_has_mad)
        {
            allocate(_rejected, _values.info()->tensor_shape(), DataType::U8);
            allocate(_kept, _values.info()->tensor_shape(), DataType::U8);
            _select.configure(&_rejected, nullptr, flags, &_kept, {clipping.selection.invert_mask, 1});
            QuantilesInfo of_kept;
            of_kept.selection = clipping.selection;
            of_kept.selection.invert_mask = false;
            of_kept.selection.nan_policy = NanPolicy::Omit;
            _quantiles.configure(&_values, &_kept, axes, {nullptr, nullptr, &_mad}, of_kept);
        }
        _clip.configure(&_values, flags, axes,
                        {&_mean, &_median, &_stddev, &_count, nullptr, nullptr, _has_mad ? &_rejected : nullptr},
                        clipping);
    }

    void run()
    {
        // They may have been padded since.
        *_values.info() = view_of(_input);
        if (_mask != nullptr)
        {
            *_flags.info() = view_of(_mask);
        }
        _clip.run();
        if (_has_mad)
        {
            _select.run();
            _quantiles.run();
        }
    }

    void read(std::vector<BackgroundBox> &all, size_t columns, BackgroundEstimator estimator) const
    {
        const size_t boxes = _across.boxes * _down.boxes;
        const auto values_of = [&](const CLTensor &output)
        {
            return read_reals(_context, output.cl_buffer(), boxes, output.info()->data_type());
        };
        const std::vector<double> means = values_of(_mean);
        const std::vector<double> medians = values_of(_median);
        const std::vector<double> deviations = values_of(_stddev);
        const std::vector<double> spreads = _has_mad ? values_of(_mad) : deviations;
        std::vector<uint32_t> counts(boxes);
        copy_to_host(counts.data(), _count.cl_buffer(), 0, boxes * sizeof(uint32_t), _context);
        for (size_t i = 0; i < boxes; ++i)
        {
            all[(_down.first + i / _across.boxes) * columns + _across.first + i % _across.boxes] = {
                static_cast<double>(counts[i]), background_of(means[i], medians[i], deviations[i], estimator),
                spreads[i] * (_has_mad ? 1.482602218505602 : 1)};
        }
    }

private:
    static void allocate(CLTensor &tensor, const TensorShape &shape, DataType type)
    {
        tensor.allocator()->init(TensorInfo(shape, 1, type));
        tensor.allocator()->allocate();
    }

    TensorInfo view_of(const ICLTensor *image) const
    {
        const ITensorInfo &whole = *image->info();
        const size_t x = whole.strides_in_bytes()[0];
        const size_t y = whole.dimension(1) == 1 ? 0 : whole.strides_in_bytes()[1];
        TensorInfo view;
        view.init(TensorShape(_across.size, _across.boxes, _down.size, _down.boxes), 1, whole.data_type(),
                  Strides(x, x * _across.size, y, y * _down.size),
                  whole.offset_first_element_in_bytes() + _across.start * x + _down.start * y, whole.total_size());
        return view;
    }

    CLRuntimeContext *_context;
    Run _across;
    Run _down;
    const ICLTensor *_input;
    const ICLTensor *_mask;
    TensorView _values;
    TensorView _flags;
    CLTensor _mean;
    CLTensor _median;
    CLTensor _stddev;
    CLTensor _count;
    CLTensor _mad;
    CLTensor _rejected;
    CLTensor _kept;
    CLSigmaClip _clip;
    CLSelectPixels _select;
    CLQuantiles _quantiles;
    bool _has_mad{false};
};
} // namespace

struct CLBackground::Impl
{
    CLRuntimeContext *context;
    std::list<Block> blocks{};
    std::vector<ConfiguredTensor> tensors{};
    TensorShape shape{};
    BackgroundInfo info{BackgroundInfo()};
    bool has_run{false};
};

CLBackground::CLBackground(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLBackground::CLBackground(CLBackground &&) noexcept = default;
CLBackground &CLBackground::operator=(CLBackground &&) noexcept = default;
CLBackground::~CLBackground() = default;

void CLBackground::configure(const ICLTensor *input, const ICLTensor *mask, const BackgroundInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(mask), info));
    auto next = std::make_unique<Impl>(Impl{_impl->context});
    const cl::Context &context = scheduler_of(_impl->context).context();
    next->tensors = {{input, name + std::string(": the input"), context},
                     {mask, name + std::string(": the mask"), context}};
    next->shape = input->info()->tensor_shape();
    next->info = info;
    for (const Run &down : runs_along(next->shape[1], info.box.height))
    {
        for (const Run &across : runs_along(next->shape[0], info.box.width))
        {
            next->blocks.emplace_back(_impl->context, input, mask, across, down, info);
        }
    }
    _impl = std::move(next);
}

Status CLBackground::validate(const ITensorInfo *input, const ITensorInfo *mask, const BackgroundInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_windowed(name, input, nullptr, 1));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->num_channels() != 1 || input->dimension(2) != 1,
                                    name + (": the input is " + to_string(input->tensor_shape())) + " with " +
                                        std::to_string(input->num_channels()) +
                                        " channel(s); it must be one image with 1");
    ARM_COMPUTE_RETURN_ON_ERROR(named(name, validate_background_info(info)));
    return CLSigmaClip::validate(input, mask, info.clipping);
}

void CLBackground::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(_impl->blocks.empty(),
                             name + std::string(": not configured; call configure() before run()"));
    _impl->has_run = false;
    check_ready_and_apart(_impl->tensors);
    for (Block &block : _impl->blocks)
    {
        block.run();
    }
    _impl->has_run = true;
}

std::vector<BackgroundBox> CLBackground::boxes() const
{
    ARM_COMPUTE_ERROR_ON_MSG(
        !_impl->has_run,
        name + std::string(": there is no result; call run() before result(), and again if it throws"));
    const size_t columns = divide_up(_impl->shape[0], _impl->info.box.width);
    std::vector<BackgroundBox> all(columns * divide_up(_impl->shape[1], _impl->info.box.height));
    for (const Block &block : _impl->blocks)
    {
        block.read(all, columns, _impl->info.estimator);
    }
    return all;
}

BackgroundMeshes CLBackground::result() const
{
    return BackgroundMeshes::of(boxes(), _impl->shape[0], _impl->shape[1], _impl->info);
}
} // namespace clstat_v1
} // namespace arm_compute
