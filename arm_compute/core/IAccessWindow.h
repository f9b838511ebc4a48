#pragma once

#include "arm_compute/core/ITensorInfo.h"
#include "arm_compute/core/Window.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The elements of one tensor that a kernel touches at each position of its window. */
class IAccessWindow
{
public:
    virtual ~IAccessWindow() = default;

    /** Asks a resizable tensor for the padding that @p window needs. True if its layout changed. */
    virtual bool update_padding_if_needed(const Window &window) = 0;
    /** Removes the positions whose accesses leave the tensor and its padding. True if there were any. */
    virtual bool update_window_if_needed(Window &window) const = 0;
};

/** A block of @p width by @p height elements whose corner lies at (@p x, @p y) from each position. */
class AccessWindowRectangle : public IAccessWindow
{
public:
    /** A null @p info, as of an optional tensor, needs nothing. */
    AccessWindowRectangle(ITensorInfo *info, int x, int y, int width, int height);

    bool update_padding_if_needed(const Window &window) override;
    bool update_window_if_needed(Window &window) const override;

private:
    ITensorInfo *_info;
    int _x;
    int _y;
    int _width;
    int _height;
};

/** A run of @p width elements that starts @p x from each position. */
class AccessWindowHorizontal : public AccessWindowRectangle
{
public:
    AccessWindowHorizontal(ITensorInfo *info, int x, int width) : AccessWindowRectangle(info, x, 0, width, 1)
    {
    }
};

/** Pads the tensors that can be padded, and shrinks @p window to what is safe for the others.
 *
 * A tensor that imports memory afterwards loses this padding, so a kernel that relies on it checks
 * ITensorInfo::padding() when it runs.
 *
 * @return True if the window shrank, which leaves some elements unvisited.
 */
template <typename... Accesses>
bool update_window_and_padding(Window &window, Accesses &&...accesses)
{
    (accesses.update_padding_if_needed(window), ...);
    bool shrank = false;
    ((shrank = accesses.update_window_if_needed(window) || shrank), ...);
    return shrank;
}
} // namespace clstat_v1
} // namespace arm_compute
