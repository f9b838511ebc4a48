#include "tools/clstat/input/MaskFit.h"

#include "tools/clstat/input/AxisNames.h"
#include "utils/Words.h"

#include <string>
#include <vector>

namespace clstat::cli
{
namespace
{
using Axes = std::vector<io::ArrayAxis>;

/** The one of the input's axes from @p first on that has the size of @p own, and its name unless either has none. */
std::optional<size_t> partner_of(const io::ArrayAxis &own, const Axes &input, size_t first)
{
    std::vector<size_t> found;
    for (size_t i = first; i < leading_axes(input); ++i)
    {
        const bool is_unnamed = own.name == io::AxisName::None || input[i].name == io::AxisName::None;
        found.insert(found.end(), input[i].size == own.size && (is_unnamed || input[i].name == own.name) ? 1 : 0, i);
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

/** For each of the input's leading axes, the step in the mask's frames; nothing unless each of those has a partner. */
std::optional<std::vector<size_t>> steps_by_partners(const Axes &mask, const Axes &input, size_t first)
{
    std::vector<size_t> steps(leading_axes(input));
    for (const size_t axis : frame_axes(mask))
    {
        const std::optional<size_t> partner = partner_of(mask[axis], input, first);
        if (!partner || steps[*partner] != 0)
        {
            return std::nullopt;
        }
        steps[*partner] = PlaneOrder(mask).step_of(axis).frame;
    }
    return steps;
}

/** The same for a mask whose frames count the input's in order: all its planes, or only its frames. */
std::vector<size_t> steps_in_order(const Axes &input, bool counts_planes)
{
    std::vector<size_t> steps(leading_axes(input));
    for (size_t i = steps.size(), count = 1; i-- > 0;)
    {
        const bool counts = counts_planes || input[i].name != io::AxisName::Channel;
        steps[i] = counts ? count : 0;
        count *= counts ? static_cast<size_t>(input[i].size) : 1;
    }
    return steps;
}
} // namespace

MaskFit::MaskFit(const FrameSequence &mask, const FrameSequence &input, const std::optional<SequencePlace> &place)
    : _input(input.description().axes), _has_planes(mask.planes() > 1 && mask.planes() == input.planes())
{
    const io::ImageLayout &found = mask.layout();
    const io::ImageLayout &wanted = input.layout();
    if (found.width != wanted.width || found.height != wanted.height)
    {
        throw io::FileError(input.name(), "the mask " + mask.name() + " is " +
                                              io::size_text(found.width, found.height) + " but the image is " +
                                              io::size_text(wanted.width, wanted.height) +
                                              "; they must have the same size");
    }
    const Axes &axes = input.description().axes;
    const size_t frames = place ? place->total_frames : input.total_frames();
    // One file of a longer sequence has only a part of that one's first axis.
    const size_t first_whole = place && length_in_stack(input.description(), io::AxisOrder::Guess) ? 1 : 0;
    std::optional<std::vector<size_t>> steps = steps_by_partners(mask.description().axes, axes, first_whole);
    const bool counts_planes = !_has_planes && found.frames != frames && found.frames == frames * input.planes();
    // Several axes with partners may stand in another order than the input's.
    const bool is_in_order = frame_axes(mask.description().axes).size() < 2 || place;
    if ((found.frames == frames || counts_planes) && found.frames > 1 && (!steps || is_in_order))
    {
        steps = steps_in_order(axes, counts_planes);
        _first_frame = place ? place->first_frame * (found.frames / frames) : 0;
    }
    if (!steps)
    {
        throw io::FileError(
            input.name(), "the mask " + mask.name() + " has " + io::counted(found.frames, "frame") +
                              " but the image has " + std::to_string(frames) + "; it needs one, or one for each" +
                              (leading_axes(axes) > 1 ? ", or axes that are clearly some of " + axes_text(axes) : ""));
    }
    for (size_t i = 0; i < steps->size(); ++i)
    {
        const PlaneOrder::Place step{(*steps)[i], _has_planes ? _input.step_of(i).channel : 0};
        _mask.add_axis(axes[i].size, step);
        bool &varies = axes[i].name == io::AxisName::Channel ? _is_per_channel : _is_per_frame;
        varies = varies || (axes[i].size > 1 && step.frame + step.channel > 0);
    }
}

bool MaskFit::is_per_frame() const
{
    return _is_per_frame;
}

bool MaskFit::is_per_channel() const
{
    return _is_per_channel;
}

FrameRows MaskFit::part_for(PlaneOrder::Place input, io::Span rows) const
{
    const PlaneOrder::Place place = _mask.place_of(_input.plane_at(input));
    return {_first_frame + place.frame, rows, _has_planes ? std::optional(place.channel) : std::nullopt};
}
} // namespace clstat::cli
