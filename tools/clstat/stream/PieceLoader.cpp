#include "tools/clstat/stream/PieceLoader.h"

#include "arm_compute/core/Utils.h"
#include "tools/clstat/output/Progress.h"

#include <algorithm>
#include <vector>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
/** Where @p part lies in the dense values of the @p loaded box. */
TensorInfo view_of(const Plan &plan, const Box &loaded, const Box &part, DataType type)
{
    const size_t size = data_size_from_type(type);
    const size_t pixel = loaded.channels.count * size;
    const size_t row = loaded.x.count * pixel;
    const size_t frame = loaded.y.count * row;
    const size_t offset = (part.frames.first - loaded.frames.first) * frame + part.channels.first * size;
    const size_t frames = std::min(plan.line_frames.value_or(SIZE_MAX), part.frames.count);
    TensorInfo info;
    switch (plan.channels)
    {
        case Channels::Split:
            return {TensorShape(part.channels.count, part.x.count, part.y.count, part.frames.count), 1, type};
        case Channels::AsImages:
            info.init(TensorShape(part.x.count, part.y.count, part.channels.count), 1, type, Strides(pixel, row, size),
                      offset, loaded.frames.count * frame);
            return info;
        default:
            info.init(TensorShape(part.x.count, part.y.count, frames, part.frames.count / frames), part.channels.count,
                      type, Strides(pixel, row, frame, frames * frame), offset, loaded.frames.count * frame);
            return info;
    }
}

/** What a mask has flags for. The library shares one among the frames only if a frame has two dimensions. */
Box masked_part(const Plan &plan, const Box &box)
{
    const Box pixels = box.with(Axis::Channel, {});
    return plan.masks_values() ? box : (plan.stack->is_masked_per_frame() ? pixels : pixels.with(Axis::Frame, {}));
}

/** The pieces of a box. */
std::vector<Box> parts_of(const Plan &plan, const Box &box)
{
    std::vector<Box> parts;
    for (size_t i = 0; plan.channels == Channels::AsImages && i < box.frames.count; ++i)
    {
        parts.push_back(box.with(Axis::Frame, {box.frames.first + i, 1}));
    }
    const size_t group = plan.group_size();
    for (size_t first = 0; plan.channels == Channels::Grouped && first < box.channels.count; first += group)
    {
        parts.push_back(box.with(Axis::Channel, {first, std::min(group, box.channels.count - first)}));
    }
    return parts.empty() ? std::vector{box} : parts;
}

void import_into(CLTensor &tensor, const TensorInfo &info, const cl::Buffer &buffer)
{
    tensor.allocator()->init(info);
    tensor.allocator()->import_memory(buffer).throw_if_error();
}

void make_room(CLRuntimeContext &context, cl::Buffer &buffer, size_t size)
{
    if (size > 0 && (buffer() == nullptr || buffer.getInfo<CL_MEM_SIZE>() < size))
    {
        buffer = cl::Buffer();
        buffer = CLMemory(&context, size, 1).cl_buffer();
    }
}

/** Readers decode straight into the mapping. For a @p size of 0 they get null. */
void fill(const cl::CommandQueue &queue, const cl::Buffer &buffer, size_t size,
          const std::function<void(uint8_t *)> &write)
{
    if (size == 0)
    {
        write(nullptr);
        return;
    }
    cl_int error = CL_SUCCESS;
    void *const mapping =
        queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, size, nullptr, nullptr, &error);
    check_cl(error, "map a buffer");
    const auto unmap = [&]
    {
        check_cl(queue.enqueueUnmapMemObject(buffer, mapping), "upload a buffer");
        check_cl(queue.finish(), "upload a buffer");
    };
    try
    {
        write(static_cast<uint8_t *>(mapping));
    }
    catch (...)
    {
        // The next file may use the buffer again.
        unmap();
        throw;
    }
    unmap();
}
} // namespace

Piece::Piece(CLRuntimeContext &context, const Plan &plan, const Box &loaded, const Box &part, const Slot &slot)
    : box(part), selection(plan.stack->selection()), _plan(plan), _values(&context), _second(&context), _mask(&context)
{
    const TensorInfo info = view_of(plan, loaded, part, plan.stack->layout().data_type);
    import_into(_values, info, slot.values);
    if (plan.second != nullptr)
    {
        import_into(_second, info, slot.second);
    }
    if (plan.has_mask())
    {
        import_into(_mask, view_of(plan, masked_part(plan, loaded), masked_part(plan, part), DataType::U8), slot.mask);
    }
}

const ICLTensor *Piece::values() const
{
    return &_values;
}

const ICLTensor *Piece::second() const
{
    return _plan.second != nullptr ? &_second : nullptr;
}

const ICLTensor *Piece::mask() const
{
    return _plan.has_mask() ? &_mask : nullptr;
}

size_t Piece::group() const
{
    return box.channels.first / _plan.group_size();
}

bool Piece::ends_channels() const
{
    return box.channels.end() == _plan.whole.channels.end();
}

ChannelStatistics Piece::placed(const ChannelStatistics &statistics) const
{
    const Box &whole = _plan.whole;
    const auto x = static_cast<int64_t>(box.x.first - whole.x.first);
    const auto y = static_cast<int64_t>(box.y.first - whole.y.first);
    const auto frame = static_cast<int64_t>(box.frames.first - whole.frames.first);
    return _plan.splits_pixels() ? statistics.shifted(0, x, frame * static_cast<int64_t>(whole.y.count) + y)
                                 : statistics.shifted(x, y, frame);
}

PieceLoader::PieceLoader(CLRuntimeContext &context) : _context(context)
{
    cl_int error = CL_SUCCESS;
    _queue = cl::CommandQueue(context.scheduler().context(), context.scheduler().queue().getInfo<CL_QUEUE_DEVICE>(), 0,
                              &error);
    check_cl(error, "create a queue for uploads");
}

CLRuntimeContext &PieceLoader::context() const
{
    return _context;
}

std::function<void()> PieceLoader::prepare(const Plan &plan, const Box &box, Progress *progress)
{
    Slot &slot = _slots.at(_free);
    const auto value_bytes = static_cast<size_t>(box.values()) * data_size_from_type(plan.stack->layout().data_type);
    const Box masked = masked_part(plan, box);
    const auto mask_bytes = static_cast<size_t>(plan.has_mask() ? masked.values() : 0);
    make_room(_context, slot.values, value_bytes);
    make_room(_context, slot.second, plan.second != nullptr ? value_bytes : 0);
    make_room(_context, slot.mask, mask_bytes);
    const auto read_values =
        [this, &slot, first = plan.stack, second = plan.second, box, value_bytes, progress](uint8_t *flags)
    {
        std::future<void> other;
        if (second != nullptr)
        {
            // Two threads must not both clear flags.
            other = std::async(
                first->flags_bad_values() && second->flags_bad_values() ? std::launch::deferred : std::launch::async,
                [&] {
                    fill(_queue, slot.second, value_bytes, [&](uint8_t *values) { second->read(box, values, flags); });
                });
        }
        fill(_queue, slot.values, value_bytes, [&](uint8_t *values) { first->read(box, values, flags, progress); });
        other.valid() ? other.get() : void();
    };
    return [this, &slot, stack = plan.stack, masked, mask_bytes, read_values]
    {
        fill(_queue, slot.mask, mask_bytes,
             [&](uint8_t *flags)
             {
                 flags != nullptr ? stack->read_mask(masked, flags) : void();
                 read_values(flags);
             });
    };
}

const Slot &PieceLoader::load(const Plan &plan, size_t index, Progress &progress, const Plan *next)
{
    // Kernels may still be reading the slot that is about to be filled.
    _context.scheduler().sync();
    const Box &box = plan.boxes.at(index);
    if (_pending.valid() && _pending_stack == plan.stack && _pending_box == box)
    {
        _pending.get();
    }
    else
    {
        _pending = {};
        prepare(plan, box, &progress)();
    }
    const Slot &slot = _slots.at(_free);

    const bool is_last = index + 1 == plan.boxes.size();
    if (const Plan *const following = is_last ? next : &plan)
    {
        _free = 1 - _free;
        _pending_stack = following->stack;
        _pending_box = following->boxes.at(is_last ? 0 : index + 1);
        _pending = std::async(std::launch::async, prepare(*following, _pending_box, is_last ? nullptr : &progress));
    }
    return slot;
}

void PieceLoader::for_each(const Plan &plan, const std::string &activity,
                           const std::function<void(const Piece &)> &take, const Plan *next)
{
    // Each value counts when it is loaded, and again when it has been worked on.
    Progress progress(activity, 2 * plan.whole.values());
    try
    {
        for (size_t index = 0; index < plan.boxes.size(); ++index)
        {
            const Slot &slot = load(plan, index, progress, next);
            for (const Box &part : parts_of(plan, plan.boxes[index]))
            {
                take(Piece(_context, plan, plan.boxes[index], part, slot));
            }
            progress.advance(plan.boxes[index].values());
        }
    }
    catch (...)
    {
        // This waits for the thread, which uses the stack and the progress.
        _pending = {};
        throw;
    }
}

void PieceLoader::release()
{
    _pending = {};
    _context.scheduler().sync();
    _slots = {};
}
} // namespace clstat::cli
