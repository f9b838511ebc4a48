#include "utils/fits/DeriveHeader.h"

#include "utils/fits/AxisNames.h"
#include "utils/fits/Combination.h"
#include "utils/fits/Parts.h"
#include "utils/fits/WorldCoordinates.h"
#include "utils/Shape.h"

#include <map>
#include <memory>
#include <utility>

namespace clstat::io::fits
{
namespace
{
using Kind = AxisChange::Kind;
using Fate = AxisMove::Fate;

/** One of the input's axes, with what becomes of it. */
struct Axis
{
    AxisName name;
    uint64_t size;
    /** In values. */
    uint64_t stride;
    AxisChange change;
    /** In the result, as FITS counts. 0 if it is reduced. */
    size_t number;
};

std::vector<Axis> axes_of(const Description &input, const Operation &operation, size_t rank)
{
    std::vector<Axis> axes;
    uint64_t stride = count_values(shape_of(input.axes));
    for (const AxisChange &change : operation.axes)
    {
        const size_t number = change.kind == Kind::Reduced ? 0 : rank--;
        if (change.kind != Kind::Added)
        {
            const ArrayAxis &axis = input.axes[axes.size()];
            stride /= axis.size;
            axes.push_back({axis.name, axis.size, stride, change, number});
        }
    }
    return axes;
}

/** Goes by the header where it can, since a spectrum's one axis has the name of a row's. */
uint64_t count_exposures(const std::vector<Axis> &axes, const Header &header)
{
    const size_t rank = header.sizes().size();
    uint64_t count = 1;
    size_t number = axes.size();
    for (const Axis &axis : axes)
    {
        const AxisName own = number <= rank ? name_of_axis(header, number) : AxisName::None;
        const AxisName name = own == AxisName::None ? axis.name : own;
        count *= axis.number == 0 && (name == AxisName::None || name == AxisName::Time) ? axis.change.count : 1;
        --number;
    }
    return count;
}

/** A header's axes are the array's last. One that is longer in the array goes through several headers' values, and
 *  keeps its coordinates only if all that is taken lies in the one that starts at @p only_start.
 */
AxisMoves moves_of(const std::vector<Axis> &axes, const std::vector<uint64_t> &sizes,
                   std::optional<uint64_t> only_start)
{
    AxisMoves moves;
    for (size_t number = 1; number <= sizes.size(); ++number)
    {
        AxisMove &move = moves.axes[number];
        move.fate = Fate::Lost;
        if (number > axes.size())
        {
            continue;
        }
        const Axis &axis = axes[axes.size() - number];
        const uint64_t size = sizes[number - 1];
        const bool is_within = axis.size > size && number == sizes.size() && only_start;
        const uint64_t before = is_within ? *only_start / axis.stride % axis.size : 0;
        AxisChange change = axis.change;
        change.first -= before;
        const uint64_t end = change.first + (change.count - 1) * change.step + 1;
        if ((axis.size == size || is_within) && change.first < size && end <= size)
        {
            move = {axis.number == 0 ? Fate::Reduced : Fate::Kept, axis.number, sampling_of(change), size - end};
        }
    }
    return moves;
}

/** How often each part goes into the same elements of the result. */
using Weights = std::map<size_t, uint64_t>;

/** For each element of the result's axes among the @p leading ones, in C order. */
std::vector<Weights> weigh_parts(const Parts &parts, const std::vector<Axis> &leading)
{
    uint64_t taken = 1;
    uint64_t kept = 1;
    for (const Axis &axis : leading)
    {
        taken *= axis.change.count;
        kept *= axis.change.kind == Kind::Kept ? axis.change.count : 1;
    }
    std::vector<Weights> all(static_cast<size_t>(kept));
    for (uint64_t element = 0; element < taken; ++element)
    {
        uint64_t index = 0;
        uint64_t target = 0;
        uint64_t below = taken;
        for (const Axis &axis : leading)
        {
            below /= axis.change.count;
            const uint64_t place = element / below % axis.change.count;
            index += (axis.change.first + place * axis.change.step) * axis.stride;
            target = axis.change.kind == Kind::Kept ? target * axis.change.count + place : target;
        }
        ++all[static_cast<size_t>(target)][parts.holding(index)];
    }
    return all;
}

class Derivation
{
public:
    Derivation(const Description &input, const Operation &operation, Description &result)
        : _operation(operation), _axes(axes_of(input, operation, result.axes.size())), _notices(result.notices)
    {
        const std::vector<uint64_t> shape = shape_of(result.axes);
        _sizes.assign(shape.rbegin(), shape.rend());
    }

    /** The axes along which one part gives way to another. */
    std::vector<Axis> leading_axes(const Parts &parts) const
    {
        return {_axes.begin(),
                std::find_if(_axes.begin(), _axes.end(),
                             [&](const Axis &axis) { return parts.grain() % (axis.size * axis.stride) == 0; })};
    }

    Header derive(const Parts &parts, const Weights &weights)
    {
        Combination combination;
        for (const auto &[part, weight] : weights)
        {
            combination.add(parts.header(part), weight);
        }
        const size_t first = weights.begin()->first;
        Header header = combination.result(_operation, count_exposures(_axes, parts.header(first)));
        AxisMoves moves =
            moves_of(_axes, header.sizes(), weights.size() == 1 ? std::optional(parts.start(first)) : std::nullopt);
        if (!move(header, std::move(moves), combination))
        {
            notify(of_the_first);
        }
        return header;
    }

    /** One header for an array whose parts have been derived. */
    Header merge(const Parts &parts)
    {
        Combination combination;
        for (size_t part = 0; part < parts.size(); ++part)
        {
            combination.add(parts.header(part), 1);
        }
        Header header = combination.result({}, 1);
        AxisMoves moves;
        for (size_t number = 1; number <= _sizes.size(); ++number)
        {
            moves.axes[number] = {Fate::Kept, number};
        }
        move(header, std::move(moves), combination);
        return header;
    }

private:
    static constexpr const char *of_the_first =
        "the inputs' world coordinates differ, and the result has those of the first";

    /** Returns whether the coordinates that stay are those of all the headers. */
    bool move(Header &header, AxisMoves moves, const Combination &combination)
    {
        bool are_shared = true;
        moves.rank = std::max<size_t>(_sizes.size(), 1);
        for (const size_t axis : combination.differing_axes())
        {
            // Images that were aligned with the first often keep their old coordinates.
            are_shared = are_shared && moves[axis].fate != Fate::Kept;
            if (moves[axis].fate == Fate::Beyond)
            {
                moves.axes[axis].fate = Fate::Lost;
            }
        }
        for (const std::string &notice : move_axes(header, moves))
        {
            notify(notice);
        }
        header.add_history(are_shared ? "" : of_the_first);
        header.set_sizes(_sizes);
        return are_shared;
    }

    void notify(const std::string &notice)
    {
        _notices.insert(_notices.end(), std::count(_notices.begin(), _notices.end(), notice) == 0 ? 1 : 0, notice);
    }

    const Operation &_operation;
    std::vector<Axis> _axes;
    std::vector<uint64_t> _sizes;
    std::vector<std::string> &_notices;
};

std::shared_ptr<Parts> parts_of(const Description &description)
{
    const uint64_t values = count_values(shape_of(description.axes));
    if (description.parts && description.parts->start(description.parts->size()) == values)
    {
        return description.parts;
    }
    auto parts = std::make_shared<Parts>();
    parts->add(Header(description.cards), values);
    return parts;
}
} // namespace

void derive_header(const Description &input, const Operation &operation, Description &result)
{
    result.parts.reset();
    if (input.cards.empty())
    {
        return;
    }
    const std::shared_ptr<const Parts> parts = parts_of(input);
    Derivation derivation(input, operation, result);
    const std::vector<Weights> all = weigh_parts(*parts, derivation.leading_axes(*parts));
    const uint64_t values = count_values(shape_of(result.axes));
    // Along an added first axis, as of quantiles, the parts come again.
    const uint64_t repeats =
        !operation.axes.empty() && operation.axes[0].kind == Kind::Added ? operation.axes[0].count : 1;
    auto derived = std::make_shared<Parts>();
    for (auto run = all.begin(); run != all.end();)
    {
        const auto end = std::find_if(run, all.end(), [&run](const Weights &weights) { return weights != *run; });
        derived->add(derivation.derive(*parts, *run), values / repeats / all.size() * static_cast<uint64_t>(end - run));
        run = end;
    }
    const size_t count = derived->size();
    result.cards = (count == 1 ? derived->header(0) : derivation.merge(*derived)).texts();
    if (count > 1)
    {
        for (size_t part = 0; derived->start(derived->size()) < values; ++part)
        {
            derived->add(derived->header(part), derived->start(part + 1) - derived->start(part));
        }
        result.parts = std::move(derived);
    }
}

void append_header(Description &stack, const Description &next)
{
    if (stack.cards.empty())
    {
        return;
    }
    stack.parts = parts_of(stack);
    if (stack.parts.use_count() > 1)
    {
        stack.parts = std::make_shared<Parts>(*stack.parts);
    }
    const std::shared_ptr<const Parts> more = parts_of(next);
    for (size_t part = 0; part < more->size(); ++part)
    {
        stack.parts->add(more->header(part), more->start(part + 1) - more->start(part));
    }
}
} // namespace clstat::io::fits
