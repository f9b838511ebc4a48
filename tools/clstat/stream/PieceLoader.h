#pragma once

#include "arm_compute/core/ChannelStatistics.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "tools/clstat/input/Stack.h"
#include "tools/clstat/stream/Budget.h"

#include <array>
#include <functional>
#include <future>

namespace clstat::cli
{
/** The dense values of one box of a Plan on the device, and their flags. */
struct Slot
{
    cl::Buffer values;
    cl::Buffer second;
    cl::Buffer mask;
};

/** As much of a box as the library takes at once: a group of its channels, or as the plan says. */
class Piece
{
public:
    Piece(arm_compute::CLRuntimeContext &context, const Plan &plan, const Box &loaded, const Box &part,
          const Slot &slot);

    const arm_compute::ICLTensor *values() const;
    /** Null unless the plan has a second stack. */
    const arm_compute::ICLTensor *second() const;
    /** Null without a mask. */
    const arm_compute::ICLTensor *mask() const;

    /** The number of its group of channels. */
    size_t group() const;
    /** Whether the pieces so far have covered all channels of the box. */
    bool ends_channels() const;

    /** Moves the locations to where they would be in a tensor of the plan's whole box. */
    arm_compute::ChannelStatistics placed(const arm_compute::ChannelStatistics &statistics) const;

    const Box box;
    const arm_compute::Selection selection;

private:
    const Plan &_plan;
    arm_compute::CLTensor _values;
    arm_compute::CLTensor _second;
    arm_compute::CLTensor _mask;
};

/** Brings pieces to the device. While one is worked on, a thread with its own queue decodes and uploads the next. */
class PieceLoader
{
public:
    explicit PieceLoader(arm_compute::CLRuntimeContext &context);

    arm_compute::CLRuntimeContext &context() const;

    /** Calls @p take with each piece of each box. After the last, the first of @p next is loaded, whose stack must then
     * stay. */
    void for_each(const Plan &plan, const std::string &activity, const std::function<void(const Piece &)> &take,
                  const Plan *next = nullptr);

    /** Frees the memory, before work that needs it in another shape. */
    void release();

private:
    /** Waits for a box, and starts on the one that follows it. The slot lasts until the next call. */
    const Slot &load(const Plan &plan, size_t index, Progress &progress, const Plan *next);
    /** Makes room in the slot that is not in use, and returns the work that fills it. */
    std::function<void()> prepare(const Plan &plan, const Box &box, Progress *progress);

    arm_compute::CLRuntimeContext &_context;
    cl::CommandQueue _queue;
    std::array<Slot, 2> _slots;
    size_t _free{0};
    const Stack *_pending_stack{nullptr};
    Box _pending_box;
    /** Last, so that it is waited for before the rest goes. */
    std::future<void> _pending;
};
} // namespace clstat::cli
