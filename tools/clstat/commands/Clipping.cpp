#include "tools/clstat/commands/Clipping.h"

#include "arm_compute/runtime/CL/CLPieceMeasure.h"
#include "tools/clstat/output/TensorValues.h"
#include "tools/clstat/output/Value.h"
#include "tools/clstat/stream/Passes.h"

#include <algorithm>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
SigmaClipInfo clip_info(const ClipOptions &options, const Stack &stack)
{
    SigmaClipInfo info = options.clip;
    info.selection = stack.selection();
    info.sigma_lower = options.sigma_lower.value_or(options.sigma.value_or(3));
    info.sigma_upper = options.sigma_upper.value_or(options.sigma.value_or(3));
    return info;
}

/** With the defaults, which the command line does not show. */
std::string rules_text(const SigmaClipInfo &info, size_t frames)
{
    return "frames " + std::to_string(frames) + ", sigma -" + Value::real(info.sigma_lower).text() + " +" +
           Value::real(info.sigma_upper).text() + ", max-iters " +
           (info.max_iterations ? std::to_string(*info.max_iterations) : "none") + ", center " +
           (info.center == ClipCenter::Mean ? "mean" : "median") + ", spread " +
           (info.spread == ClipSpread::MAD ? "mad" : "std");
}

io::Operation operation_of(const FrameCorrection &correction)
{
    io::Operation operation;
    operation.is_offset = correction.offset.is_set();
    operation.is_scaled = correction.scale.is_set();
    operation.is_weighted = correction.weight.is_set();
    return operation;
}
} // namespace

Clipping::Clipping(const ClipOptions &given, Stack &input, bool fits_noise)
    : options(given), stack(input), info(clip_info(given, input)), context(select_device(given.device)),
      budget(given.input.memory_limit, context.compile_context().description()), loader(context),
      _files(input.layout().sample_type, operation_of(given.correction),
             {given.settings, fits_noise ? "rejected by the noise fitted to the stack"
                                         : rules_text(info, input.sequence().layout().frames)},
             budget.limit())
{
}

void Clipping::start_files(const ArrayAxes &axes, bool is_exact, bool previews_result)
{
    using io::Quantity;
    const auto real = io::SampleType::of(is_exact ? DataType::F64 : real_type(stack.layout().data_type));
    const bool is_long = stack.box().values() / axes.extent().values() > UINT32_MAX;
    _arrays = {_files.add(options.mean, axes, Quantity::Mean, real),
               _files.add(options.median, axes, Quantity::Rank, real),
               _files.add(options.stddev, axes, Quantity::Deviation, real),
               _files.add(options.count, axes, Quantity::Count,
                          io::SampleType::of(is_exact || is_long ? DataType::U64 : DataType::U32)),
               _files.add(options.lower, axes, Quantity::Bound, real),
               _files.add(options.upper, axes, Quantity::Bound, real)};
    _rejected = _files.add(options.rejected, stack.axes(), Quantity::Flags, {io::SampleType::Kind::Bool, 1});
    if (options.preview)
    {
        preview.emplace(*options.preview, stack,
                        previews_result ? std::optional(stack.layout().frames / axes.extent().frames.count)
                                        : std::nullopt);
    }
    std::vector<std::string> inputs = stack.files();
    inputs.push_back(options.regions.labels.value_or(""));
    _files.check(inputs, std::vector<std::string>(preview ? 1 : 0, options.preview.value_or("")));
}

const std::array<ResultArray *, Clipping::numbers> &Clipping::arrays() const
{
    return _arrays;
}

void Clipping::put(const Box &place, const std::vector<ClipNumbers> &channels)
{
    for (size_t index = 0; index < numbers; ++index)
    {
        std::vector<double> values;
        for (const ClipNumbers &left : channels)
        {
            values.push_back(std::array{left.mean, left.median, left.stddev, static_cast<double>(left.count),
                                        left.bounds.lower, left.bounds.upper}[index]);
        }
        if (_arrays[index] != nullptr)
        {
            _arrays[index]->put(place, values);
        }
        if (index == mean_at && preview && preview->shows_result())
        {
            preview->add_values(place, io::SampleType::of(DataType::F64),
                                reinterpret_cast<const uint8_t *>(values.data()));
        }
    }
}

bool Clipping::wants_rejected() const
{
    return _rejected != nullptr || preview;
}

ResultArray *Clipping::rejected() const
{
    return _rejected;
}

void Clipping::put_rejected(const Box &box, const uint8_t *flags)
{
    if (_rejected != nullptr)
    {
        _rejected->put(box, flags);
    }
    if (preview)
    {
        preview->add_rejected(box, flags);
    }
}

void Clipping::put_rejected(const Box &box, CLTensor &flags)
{
    with_dense(flags, [&](const uint8_t *dense, size_t /*count*/) { put_rejected(box, dense); });
}

void Clipping::write_files()
{
    loader.release();
    _files.write();
    if (preview)
    {
        preview->write(stack);
    }
}

ClipNumbers numbers_of(const ClippedChannel &left)
{
    return {left.count(), left.rejected(), left.mean(), left.median(), left.stddev(), left.bounds()};
}

std::vector<ClipNumbers> clip_large_set(Clipping &clipping, const Box &set, bool splits_pixels)
{
    const Plan plan =
        clipping.budget.plan_freely(clipping.stack, set, {clipping.wants_rejected() ? 1.0 : 0.0}, splits_pixels);
    const std::vector<ClipSearch> searches =
        search_groups(clipping.loader, {plan}, ClipSearch(clipping.info, clipping.stack.layout().data_type));
    if (clipping.wants_rejected())
    {
        CLPieceMeasure measure(&clipping.context);
        clipping.loader.for_each(
            plan, "marking",
            [&](const Piece &piece)
            {
                const ITensorInfo &values = *piece.values()->info();
                CLTensor flags(&clipping.context);
                flags.allocator()->init(TensorInfo(values.tensor_shape(), values.num_channels(), DataType::U8));
                flags.allocator()->allocate();
                measure.mark_rejected(piece.values(), piece.mask(), searches[piece.group()].kept(), &flags);
                clipping.put_rejected(piece.box, flags);
            });
    }
    const std::vector<ClippedChannel> channels = results_of(searches);
    std::vector<ClipNumbers> numbers(channels.size());
    std::transform(channels.begin(), channels.end(), numbers.begin(), numbers_of);
    return numbers;
}
} // namespace clstat::cli
