#include "tools/clstat/stream/Budget.h"

#include "arm_compute/core/Utils.h"
#include "tools/clstat/input/Stack.h"

#include <algorithm>
#include <sstream>

namespace clstat::cli
{
namespace
{
constexpr uint64_t mebibyte = uint64_t{1} << 20U;
// Beyond this, a batch's records could outweigh tiny frames.
constexpr size_t max_batch_frames = 4096;
constexpr uint64_t bands_in_batches = 32;

std::string memory_text(uint64_t bytes)
{
    const bool is_small = bytes < mebibyte;
    std::ostringstream text;
    text << static_cast<double>(bytes) / (is_small ? 1024 : mebibyte) << (is_small ? " KiB" : " MiB");
    return text.str();
}

/** Each of @p boxes in parts of at most @p most units along @p axis, which differ in size by a unit at most. */
std::vector<Box> split(const std::vector<Box> &boxes, Axis axis, size_t most, size_t unit = 1)
{
    std::vector<Box> parts;
    for (Box box : boxes)
    {
        io::Span rest = box[axis];
        for (size_t left = (rest.count / unit + most - 1) / most; left > 0; --left)
        {
            box[axis] = {rest.first, (rest.count / unit + left - 1) / left * unit};
            rest = {box[axis].end(), rest.count - box[axis].count};
            parts.push_back(box);
        }
    }
    return parts;
}

/** The least of @p axis in @p whole that a piece can have without cutting a line. */
size_t unit_of(Axis axis, Box whole, const Reduction &reduced)
{
    return !reduced.includes(axis) ? 1 : (axis == Axis::Frame ? reduced.line_frames : whole[axis].count);
}
} // namespace

bool Plan::splits_pixels() const
{
    return channels == Channels::Split;
}

bool Plan::masks_channels() const
{
    return stack->is_masked_per_channel() || stack->flags_bad_values() ||
           (second != nullptr && second->flags_bad_values());
}

bool Plan::has_mask() const
{
    return stack->has_mask() || masks_channels();
}

bool Plan::masks_values() const
{
    return splits_pixels() || masks_channels();
}

size_t Plan::group_size() const
{
    // Groups of one size share a kernel.
    const size_t groups = (whole.channels.count + library_channels - 1) / library_channels;
    return separates_channels || masks_channels() ? 1 : (whole.channels.count + groups - 1) / groups;
}

size_t Plan::groups() const
{
    return channels == Channels::Grouped ? (whole.channels.count + group_size() - 1) / group_size() : 1;
}

std::vector<Box> each_line(const Box &whole, const Reduction &reduced)
{
    std::vector<Box> lines{whole};
    for (const Axis axis : {Axis::Frame, Axis::Y, Axis::X})
    {
        lines = split(lines, axis, 1, unit_of(axis, whole, reduced));
    }
    return lines;
}

void prepare_for_lines(Stack &stack, const Reduction &reduced, const std::optional<Plan> &plan)
{
    const Box whole = stack.box();
    const Box first = plan ? plan->boxes[0] : each_line(whole, reduced)[0];
    // For two turns, decoding twice is as quick as a copy.
    const bool takes_turns =
        whole.area() > 2 * first.area() && (first.frames.count > 1 || first.x.count < whole.x.count);
    if (takes_turns || !stack.axes().is_in_order())
    {
        stack.expect_scattered_reads();
    }
}

// Memory that the host shares is needed for much else. On a CPU, a batch is best small enough to stay in the cache
// between its decoder and its kernel.
Budget::Budget(std::optional<uint64_t> limit, const arm_compute::CLDeviceDescription &device)
    : _limit(limit.value_or(device.global_memory_size / (device.unified_memory ? 4 : 2))),
      _max_allocation(device.max_allocation_size), _batch_bytes((device.is_gpu ? 32 : 8) * mebibyte)
{
}

uint64_t Budget::limit() const
{
    return _limit;
}

bool Budget::holds(const Plan &plan, const Box &box, const Cost &cost, int copies) const
{
    const Stack &stack = *plan.stack;
    const auto values = static_cast<double>(box.values());
    const auto area = static_cast<double>(box.area());
    const auto frames = static_cast<double>(box.frames.count);
    const double input = values * static_cast<double>(arm_compute::data_size_from_type(stack.layout().data_type));
    // The host keeps a frame's flags too.
    const double flags = plan.masks_values() ? values : area * (stack.is_masked_per_frame() ? frames : 1);
    const double mask = plan.has_mask() ? flags + area : 0;
    const double work =
        values * cost.value + area * static_cast<double>(cost.pixel) + frames * static_cast<double>(cost.frame);
    // The library numbers lines, their values and labelled pixels in 32 bits.
    return values <= INT32_MAX && copies * (input + mask) + work <= static_cast<double>(_limit) &&
           std::max(input, work) <= static_cast<double>(_max_allocation);
}

bool Budget::holds_two(const Plan &plan, const Box &box, const Cost &cost) const
{
    return holds(plan, box, cost, 2);
}

std::optional<Plan> Budget::cut(Plan plan, const Reduction &uncut, const Cost &cost) const
{
    Box piece = plan.whole;
    const size_t line_frames = unit_of(Axis::Frame, piece, uncut);
    const uint64_t frame_bytes =
        piece.values() / piece.frames.count * arm_compute::data_size_from_type(plan.stack->layout().data_type);
    // With the channels split, a tensor has no dimension left for several lines of frames.
    const size_t most = plan.splits_pixels() && plan.line_frames ? 1 : max_batch_frames;
    const uint64_t batch = std::clamp<uint64_t>(_batch_bytes / (frame_bytes + cost.frame) / line_frames, 1, most);
    piece.frames.count = std::min(piece.frames.count, static_cast<size_t>(batch) * line_frames);
    plan.boxes = {plan.whole};
    if (piece == plan.whole && holds(plan, piece, cost, 1))
    {
        return plan;
    }

    for (const Axis axis : {Axis::Frame, Axis::Y, Axis::X})
    {
        const size_t unit = unit_of(axis, plan.whole, uncut);
        size_t fitting = 0;
        for (size_t too_many = piece[axis].count / unit + 1; too_many - fitting > 1;)
        {
            const size_t units = fitting + (too_many - fitting) / 2;
            piece[axis].count = units * unit;
            (holds(plan, piece, cost, 2) ? fitting : too_many) = units;
        }
        piece[axis].count = std::max<size_t>(fitting, 1) * unit;
        if (fitting == 0)
        {
            continue;
        }
        for (const Axis each : {Axis::Frame, Axis::Y, Axis::X})
        {
            const size_t own = unit_of(each, plan.whole, uncut);
            plan.boxes = split(plan.boxes, each, piece[each].count / own, own);
        }
        return plan;
    }
    return std::nullopt;
}

std::optional<Plan> Budget::plan(Stack &stack, const Box &whole, const Reduction &reduced, const Cost &cost) const
{
    const Plan uncut{&stack,
                     whole,
                     {},
                     reduced.includes(Axis::Channel) ? Channels::Split : Channels::Grouped,
                     reduced.includes(Axis::Frame) ? std::optional(reduced.line_frames) : std::nullopt};
    // Where bands cost no more to read than frames, they let reading overlap the kernels even if all would fit.
    Budget modest = *this;
    modest._limit = std::min(_limit, bands_in_batches * _batch_bytes);
    const bool prefers_bands = stack.layout().is_seekable && reduced.axes == std::set{Axis::Frame};
    std::optional<Plan> bands = prefers_bands ? modest.cut(uncut, reduced, cost) : std::nullopt;
    return bands ? std::move(bands) : cut(uncut, reduced, cost);
}

Plan Budget::plan_freely(Stack &stack, const Box &whole, const Cost &cost, bool splits_pixels) const
{
    std::optional<Plan> plan = cut({&stack, whole, {}, splits_pixels ? Channels::Split : Channels::Grouped}, {}, cost);
    if (!plan)
    {
        refuse(stack, "the results of one frame");
    }
    return std::move(*plan);
}

std::string Budget::limits() const
{
    return "the memory limit of " + memory_text(_limit) +
           (_max_allocation < _limit ? ", and the device's largest buffer of " + memory_text(_max_allocation) : "");
}

void Budget::require(const std::string &name, const std::string &what, uint64_t bytes, uint64_t largest) const
{
    if (bytes > _limit || largest > _max_allocation)
    {
        throw io::FileError(name, what + " take " + memory_text(bytes) + " but must fit " + limits() +
                                      "; raise --memory-limit, or lower --past and --future");
    }
}

void Budget::refuse(const Stack &stack, const std::string &what) const
{
    throw io::FileError(stack.name(),
                        what + " must fit " + limits() + "; raise --memory-limit, or take a part with --roi");
}
} // namespace clstat::cli
