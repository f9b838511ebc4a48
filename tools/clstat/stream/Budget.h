#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"
#include "tools/clstat/input/Box.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
class Stack;

/** The most that a tensor can have. */
constexpr size_t library_channels = 4;

/** The bytes that some work takes beside its input. */
struct Cost
{
    double value{0};
    /** Of one frame: all frames share it. */
    uint64_t pixel{0};
    uint64_t frame{0};
};

/** How tensors hold a stack's channels. The library takes one mask for all the channels of a tensor. */
enum class Channels
{
    Grouped, /**< A few in each tensor. */
    Split,   /**< Along dimension 0 of a tensor with one channel. */
    AsImages /**< As the images of a tensor with one channel, which holds one frame. */
};

/** The boxes in which a part of a Stack goes to the device, in C order. Each has all channels. */
struct Plan
{
    Stack *stack;
    Box whole;
    std::vector<Box> boxes;
    Channels channels{Channels::Grouped};
    /** If frames are reduced, so many lie along one dimension of the tensors, and the lines along the next. */
    std::optional<size_t> line_frames{};
    /** Another stack of the same size, whose boxes are loaded with those of the first. */
    Stack *second{nullptr};
    /** Each channel gets a Piece of its own. */
    bool separates_channels{false};

    bool splits_pixels() const;
    /** Whether the mask may differ between a pixel's channels, as flags of bad values do. */
    bool masks_channels() const;
    bool has_mask() const;
    /** Whether that has a flag for each value, and not for each pixel. */
    bool masks_values() const;
    /** The most channels that a Piece has, if they are grouped. */
    size_t group_size() const;
    /** The pieces of each box, if its channels are grouped; else 1. */
    size_t groups() const;
};

/** A box for each line of @p whole along the @p reduced axes, with all its channels. For lines that fit no plan. */
std::vector<Box> each_line(const Box &whole, const Reduction &reduced);

/** Warns the stack if the pieces of @p plan, or else its single lines, take it through its files many times. */
void prepare_for_lines(Stack &stack, const Reduction &reduced, const std::optional<Plan> &plan);

/** Cuts work into pieces that stay within --memory-limit, and within what the device allocates. */
class Budget
{
public:
    /** Without a @p limit, a share of the device's memory. */
    Budget(std::optional<uint64_t> limit, const arm_compute::CLDeviceDescription &device);

    uint64_t limit() const;

    /** Pieces that hold whole lines along the @p reduced axes; nothing if not even one line fits. */
    std::optional<Plan> plan(Stack &stack, const Box &whole, const Reduction &reduced, const Cost &cost) const;

    /** Pieces of any shape, for work whose results merge. Throws a FileError if not even a pixel fits. */
    Plan plan_freely(Stack &stack, const Box &whole, const Cost &cost = {}, bool splits_pixels = false) const;

    /** Whether such a box can be worked on while another is loaded. */
    bool holds_two(const Plan &plan, const Box &box, const Cost &cost) const;

    /** Throws a FileError unless so many bytes fit in all, and the @p largest buffer among them. */
    void require(const std::string &name, const std::string &what, uint64_t bytes, uint64_t largest) const;

    /** Throws the FileError which says that @p what must fit. */
    [[noreturn]] void refuse(const Stack &stack, const std::string &what) const;

private:
    bool holds(const Plan &plan, const Box &box, const Cost &cost, int copies) const;
    std::optional<Plan> cut(Plan plan, const Reduction &uncut, const Cost &cost) const;
    std::string limits() const;

    uint64_t _limit;
    uint64_t _max_allocation;
    /** Frames that need not go together go in batches of about this size. */
    uint64_t _batch_bytes;
};
} // namespace clstat::cli
