#include "src/runtime/CL/HeldFrames.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "src/core/CL/kernels/CLFrameCopyKernel.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/runtime/CL/RingTensor.h"

#include <algorithm>
#include <list>
#include <map>
#include <optional>
#include <tuple>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t frames_dimension = 2;

/** The slots before `end` hold frames, but for one that a failed push has emptied. */
struct Slots
{
    size_t held() const
    {
        return end - (gap ? 1 : 0);
    }

    bool operator==(const Slots &other) const
    {
        return std::tie(capacity, end, gap) == std::tie(other.capacity, other.end, other.gap);
    }

    std::string describe() const
    {
        return std::to_string(held()) + " of " + std::to_string(capacity);
    }

    size_t capacity{0};
    size_t end{0};
    std::optional<size_t> gap{};
};

/** A ring's tensor, or a sub-tensor of that. */
struct RingPart
{
    Slots slots() const
    {
        const ITensorInfo &info = *tensor->info();
        const size_t frame_bytes = ring->info()->total_size() / ring->capacity();
        const size_t origin = frame_bytes != 0 ? info.offset_first_element_in_bytes() / frame_bytes : 0;
        const size_t used = std::min(ring->end, ring->capacity());
        Slots result{info.dimension(frames_dimension)};
        result.end = std::min(used - std::min(used, origin), result.capacity);

        const size_t next = ring->end % ring->capacity();
        if (ring->end - ring->first < used && next >= origin && next - origin < result.end)
        {
            if (next - origin + 1 == result.end)
            {
                --result.end;
            }
            else
            {
                result.gap = next - origin;
            }
        }
        return result;
    }

    const ICLTensor *tensor;
    const RingTensor *ring;
};

const RingTensor *ring_behind(const ICLTensor *tensor)
{
    while (const auto *part = dynamic_cast<const CLSubTensor *>(tensor))
    {
        tensor = part->parent();
    }
    return dynamic_cast<const RingTensor *>(tensor);
}

/** The frames of a tensor on both sides of a gap, side by side. */
struct JoinedFrames
{
    JoinedFrames(const ICLTensor *tensor, const CLCompileContext &compile_context, CLRuntimeContext *context)
        : source(tensor, "CLFrameRing: an input with an image for each slot", compile_context.context()), copy(context)
    {
    }

    ConfiguredTensor source;
    CLTensor copy;
    CLFrameCopyKernel kernel;
};
} // namespace

struct HeldFrames::State
{
    ICLTensor *view_of(const ICLTensor *tensor, size_t dimension)
    {
        TensorShape shape = tensor->info()->tensor_shape();
        shape.set(dimension, slots.held());
        // One view for each tensor, since work in place is known by its addresses. No input is written through it.
        return &views.try_emplace(tensor, const_cast<ICLTensor *>(tensor), shape, Coordinates()).first->second;
    }

    const ICLTensor *joined(const ICLTensor *tensor)
    {
        const ITensorInfo &info = *tensor->info();
        JoinedFrames &frames = copies.emplace_back(tensor, *compile_context, rings.front().ring->context());
        frames.copy.allocator()->init(TensorInfo(TensorShape(info.dimension(0), info.dimension(1), slots.held()),
                                                 info.num_channels(), info.data_type(), info.quantization_info()));
        frames.copy.allocator()->allocate();
        frames.kernel.configure(*compile_context, &frames.copy);
        return &frames.copy;
    }

    std::vector<RingPart> rings;
    /** Both are set only if some slot is empty. */
    Slots slots;
    std::optional<CLCompileContext> compile_context;
    std::map<const ICLTensor *, CLSubTensor> views;
    std::list<JoinedFrames> copies;
};

HeldFrames::HeldFrames() = default;
HeldFrames::HeldFrames(HeldFrames &&other) noexcept = default;
HeldFrames &HeldFrames::operator=(HeldFrames &&other) noexcept = default;
HeldFrames::~HeldFrames() = default;

bool HeldFrames::cuts() const
{
    return _state != nullptr && _state->compile_context;
}

bool HeldFrames::cuts_lines(const ReductionAxes &reduced) const
{
    const std::vector<int> dimensions = axes(reduced).dimensions;
    return cuts() && std::count(dimensions.begin(), dimensions.end(), int{frames_dimension}) != 0;
}

bool HeldFrames::is_current() const
{
    const auto is_as_planned = [this](const RingPart &part)
    {
        const Slots slots = part.slots();
        return cuts() ? slots == _state->slots : slots.held() == slots.capacity;
    };
    return _state == nullptr || std::all_of(_state->rings.begin(), _state->rings.end(), is_as_planned);
}

HeldFrames HeldFrames::now(const CLCompileContext &compile_context) const
{
    HeldFrames next;
    if (_state != nullptr)
    {
        next._state = std::make_unique<State>();
        next._state->rings = _state->rings;
    }
    if (!next.is_current())
    {
        const Slots slots = _state->rings.front().slots();
        for (const RingPart &other : _state->rings)
        {
            ARM_COMPUTE_ERROR_ON_MSG(!(other.slots() == slots), "CLFrameRing: a function reads two rings, which hold " +
                                                                    slots.describe() + " and " +
                                                                    other.slots().describe() +
                                                                    " frames; they must have frames in the same slots");
        }
        next._state->slots = slots;
        next._state->compile_context = compile_context;
    }
    return next;
}

void HeldFrames::gather()
{
    if (_state == nullptr || _state->copies.empty())
    {
        return;
    }
    cl::CommandQueue &queue = scheduler_of(_state->rings.front().ring->context()).queue();
    const size_t gap = _state->slots.gap.value_or(0);
    for (JoinedFrames &frames : _state->copies)
    {
        frames.source.check_ready();
        for (const FrameSpan &span : {FrameSpan{0, gap}, FrameSpan{gap + 1, _state->slots.end}})
        {
            if (span.count() != 0)
            {
                frames.kernel.set_frames(frames.source.get(), span, std::min(span.first, gap));
                frames.kernel.run(frames.kernel.window(), queue);
            }
        }
    }
    // The function may have another queue than the ring.
    check_cl(queue.finish(), "join the frames of a ring");
}

const ICLTensor *HeldFrames::input(const ICLTensor *tensor)
{
    if (cuts())
    {
        // A mask may have one image for all frames.
        if (tensor == nullptr || tensor->info()->dimension(frames_dimension) != _state->slots.capacity)
        {
            return tensor;
        }
        return _state->slots.gap ? _state->joined(tensor) : _state->view_of(tensor, frames_dimension);
    }
    if (const RingTensor *ring = ring_behind(tensor))
    {
        if (_state == nullptr)
        {
            _state = std::make_unique<State>();
        }
        std::vector<RingPart> &rings = _state->rings;
        if (std::none_of(rings.begin(), rings.end(), [tensor](const RingPart &part) { return part.tensor == tensor; }))
        {
            rings.push_back({tensor, ring});
        }
    }
    return tensor;
}

StatisticsInputs HeldFrames::inputs(const StatisticsInputs &tensors)
{
    StatisticsInputs held = tensors;
    for (const ICLTensor **tensor : {&held.input, &held.second, &held.mask})
    {
        *tensor = input(*tensor);
    }
    return held;
}

const ICLTensor *HeldFrames::nonempty_input(const ICLTensor *tensor, const char *function_name)
{
    ARM_COMPUTE_ERROR_ON_MSG(cuts() && _state->slots.held() == 0,
                             function_name + std::string(": the ring holds no frame; push one before run()"));
    return input(tensor);
}

ICLTensor *HeldFrames::output(ICLTensor *tensor, size_t copies)
{
    if (!cuts() || tensor == nullptr)
    {
        return tensor;
    }
    ARM_COMPUTE_ERROR_ON_MSG(_state->slots.capacity == 1,
                             "CLFrameRing: the ring holds no frame for the outputs to describe; push one before run()");
    // An output may have further dimensions of size 1.
    size_t dimension = tensor->info()->num_dimensions();
    for (size_t wanted = copies > 1 ? 2 : 1; wanted != 0 && dimension != 0;)
    {
        wanted -= tensor->info()->dimension(--dimension) != 1 ? 1 : 0;
    }
    return _state->view_of(tensor, dimension);
}

ICLTensor *HeldFrames::output(ICLTensor *tensor, const ReductionAxes &reduced, size_t copies)
{
    return cuts_lines(reduced) ? tensor : output(tensor, copies);
}

AxisStatisticsOutputs HeldFrames::outputs(AxisStatisticsOutputs all, const ReductionAxes &reduced)
{
    for (ICLTensor **tensor : {&all.count, &all.sum, &all.mean, &all.stddev, &all.min, &all.max, &all.min_index,
                               &all.max_index, &all.mean_remainder})
    {
        *tensor = output(*tensor, reduced);
    }
    return all;
}

QuantilesOutputs HeldFrames::outputs(QuantilesOutputs all, const ReductionAxes &reduced, size_t quantiles)
{
    all.quantiles = output(all.quantiles, reduced, quantiles);
    for (ICLTensor **tensor : {&all.median, &all.mad, &all.count})
    {
        *tensor = output(*tensor, reduced);
    }
    return all;
}

SigmaClipOutputs HeldFrames::outputs(SigmaClipOutputs all, const ReductionAxes &reduced)
{
    all.rejected = output(all.rejected);
    for (ICLTensor **tensor : {&all.mean, &all.median, &all.stddev, &all.count, &all.lower, &all.upper})
    {
        *tensor = output(*tensor, reduced);
    }
    return all;
}

ReductionAxes HeldFrames::axes(ReductionAxes reduced) const
{
    for (int &axis : reduced.dimensions)
    {
        axis += cuts() && axis < 0 ? static_cast<int>(_state->rings.front().tensor->info()->num_dimensions()) : 0;
    }
    return reduced;
}

FrameCorrection HeldFrames::correction(FrameCorrection all, const ReductionAxes &reduced) const
{
    if (cuts_lines(reduced))
    {
        const Slots &slots = _state->slots;
        for (std::vector<double> *values : {&all.offset.values, &all.scale.values, &all.weight.values})
        {
            // Along several axes there is a number for each position, and the frames run slowest.
            const size_t each = values->size() / slots.capacity;
            values->resize(slots.end * each);
            if (slots.gap)
            {
                const auto first = values->begin() + static_cast<std::ptrdiff_t>(*slots.gap * each);
                values->erase(first, first + static_cast<std::ptrdiff_t>(each));
            }
        }
    }
    return all;
}
} // namespace clstat_v1
} // namespace arm_compute
