#include "tools/clstat/commands/Combiner.h"

#include "arm_compute/runtime/CL/functions/CLCombine.h"
#include "tools/clstat/output/TensorValues.h"
#include "utils/Bytes.h"

#include <list>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

class Combiner
{
public:
    Combiner(PieceLoader &loader, Stack &stack, const CombineInfo &info, const Companions &companions,
             const CombineTargets &targets)
        : _loader(loader), _stack(stack), _info(info), _companions(companions), _targets(targets),
          _real(real_type(stack.layout().data_type))
    {
        _totals.length = stack.layout().frames;
    }

    LineTotals run(const Budget &budget)
    {
        const Plan plan = plan_bands(budget);
        std::vector<StackSample> samples(_stack.layout().channels);
        // A lone piece is sampled and combined in one visit.
        if (plan.boxes.size() > 1 && StackModel::needs_sample(_info, _companions.flat != nullptr))
        {
            _loader.for_each(plan, "sampling",
                             [&](const Piece &piece) { add_sample(piece, samples[piece.box.channels.first]); });
            for (const StackSample &sample : samples)
            {
                _models.push_back(StackModel::of(sample, _totals.length, _info));
            }
        }
        _visits = 0;
        _loader.for_each(plan, "combining", [&](const Piece &piece) { combine(piece); });
        return _totals;
    }

private:
    bool wants_flags() const
    {
        return _targets.rejected != nullptr || _targets.preview != nullptr;
    }

    /** Its boxes overlap by their halos. */
    Plan plan_bands(const Budget &budget)
    {
        const auto frames = static_cast<double>(_totals.length);
        const auto real = static_cast<double>(io::SampleType::of(_real).bytes);
        const bool has_maps = _companions.weights != nullptr || _companions.variances != nullptr;
        // Each pixel has up to nine results, and three calibrations that pass through the host.
        const Cost cost{(wants_flags() ? 1 : 0) + (_info.grow >= 1 ? 2 : 0) + (has_maps ? 3 * real + 1 : 0) +
                        18 * real / frames};
        const Reduction reduced{{Axis::Frame}, static_cast<size_t>(_totals.length)};
        const Box whole = _stack.box();
        std::optional<Plan> plan = budget.plan(_stack, whole, reduced, cost);
        const size_t fitting = plan && plan->boxes[0].x == whole.x ? plan->boxes[0].y.count : 0;
        const size_t halo = _info.halo();
        if (fitting < std::min(2 * halo + 1, whole.y.count))
        {
            budget.refuse(_stack, "a band of " + std::to_string(2 * halo + 1) + " rows of all frames");
        }
        prepare_for_lines(_stack, reduced, plan);
        Plan bands = plan.value();
        bands.boxes.clear();
        bands.channels = Channels::Grouped;
        bands.separates_channels = true;
        const size_t rows = fitting == whole.y.count ? fitting : fitting - 2 * halo;
        for (size_t first = 0; first < whole.y.count; first += rows)
        {
            const size_t end = std::min(first + rows, whole.y.count);
            const StackBand &band =
                _bands.emplace_back(StackBand{first - std::min(first, halo), whole.y.count, std::min(first, halo),
                                              std::min(whole.y.count - end, halo)});
            bands.boxes.push_back(whole.with(Axis::Y, {band.first_row, end + band.rows_below - band.first_row}));
        }
        return bands;
    }

    /** Pieces come band by band, and in each channel by channel. */
    const StackBand &next_band()
    {
        return _bands.at(_visits++ / _stack.layout().channels);
    }

    void configure(CLCombine &function, const Piece &piece, const CombineOutputs &outputs)
    {
        const auto load = [&](Companion *companion)
        {
            return companion != nullptr ? companion->load(_loader.context(), piece.box, _real) : nullptr;
        };
        CombineInfo info = _info;
        info.selection = piece.selection;
        function.configure({piece.values(), piece.mask(), load(_companions.bias), load(_companions.dark),
                            load(_companions.flat), load(_companions.weights), load(_companions.variances)},
                           outputs, info);
    }

    void add_sample(const Piece &piece, StackSample &sample)
    {
        CLCombine function(&_loader.context());
        configure(function, piece, {});
        const StackSample own = function.sample(next_band());
        sample.insert(sample.end(), own.begin(), own.end());
    }

    void combine(const Piece &piece)
    {
        std::list<CLTensor> tensors;
        const auto make = [&](bool is_wanted)
        {
            return is_wanted ? &tensors.emplace_back(&_loader.context()) : nullptr;
        };
        const auto &[means, medians, deviations, counts, lower, upper] = _targets.numbers;
        const std::array numbers{make(means != nullptr || _targets.preview != nullptr),
                                 make(medians != nullptr),
                                 make(deviations != nullptr),
                                 make(true),
                                 make(lower != nullptr),
                                 make(upper != nullptr)};
        CLTensor *const uncertainty = make(_targets.uncertainty != nullptr);
        CLTensor *const rejections = make(true);
        CLTensor *const flags = make(wants_flags());
        CLCombine function(&_loader.context());
        configure(
            function, piece,
            {numbers[0], numbers[1], numbers[2], uncertainty, numbers[4], numbers[5], numbers[3], rejections, flags});
        for (CLTensor &tensor : tensors)
        {
            tensor.allocator()->allocate();
        }
        if (!_models.empty())
        {
            function.set_model(_models[piece.box.channels.first]);
        }
        function.run();

        const StackBand &band = next_band();
        const Box own = piece.box.with(
            Axis::Y, {band.first_row + band.rows_above, piece.box.y.count - band.rows_above - band.rows_below});
        const auto read = [&](CLTensor *tensor, const auto &take)
        {
            const auto each_frame = [&](const uint8_t *values, size_t count)
            {
                const size_t row = own.x.count * tensor->info()->element_size();
                for (size_t frame = 0; frame < count / piece.box.area(); ++frame)
                {
                    take(own.with(Axis::Frame, {frame, 1}),
                         values + (frame * piece.box.y.count + band.rows_above) * row);
                }
            };
            tensor != nullptr ? with_dense(*tensor, each_frame) : void();
        };
        const auto put = [&](CLTensor *tensor, ResultArray *array)
        {
            read(array != nullptr ? tensor : nullptr,
                 [array](const Box &box, const uint8_t *values) { array->put(box, values); });
        };
        for (size_t i = 0; i < numbers.size(); ++i)
        {
            put(numbers.at(i), _targets.numbers.at(i));
        }
        put(uncertainty, _targets.uncertainty);
        put(flags, _targets.rejected);
        read(numbers[3], [&](const Box &box, const uint8_t *values) { take_counts(box, values); });
        read(rejections,
             [&](const Box &box, const uint8_t *values)
             {
                 for (size_t i = 0; i < box.area(); ++i)
                 {
                     _totals.rejected += io::load<uint32_t>(values, i);
                 }
             });
        if (Preview *const preview = _targets.preview)
        {
            read(numbers[0], [&](const Box &box, const uint8_t *values)
                 { preview->add_values(box, io::SampleType::of(_real), values); });
            read(flags, [&](const Box &box, const uint8_t *values) { preview->add_rejected(box, values); });
        }
    }

    void take_counts(const Box &box, const uint8_t *counts)
    {
        std::vector<uint8_t> is_empty(box.area());
        for (size_t i = 0; i < is_empty.size(); ++i)
        {
            _totals.add_line(io::load<uint32_t>(counts, i));
            is_empty[i] = io::load<uint32_t>(counts, i) == 0 ? 1 : 0;
        }
        if (_targets.mask != nullptr)
        {
            _targets.mask->put(box, is_empty.data());
        }
    }

    PieceLoader &_loader;
    Stack &_stack;
    const CombineInfo &_info;
    const Companions &_companions;
    const CombineTargets &_targets;
    DataType _real;
    std::vector<StackBand> _bands;
    size_t _visits{0};
    std::vector<StackModel> _models;
    LineTotals _totals;
};
} // namespace

LineTotals combine_stack(PieceLoader &loader, const Budget &budget, Stack &stack, const CombineInfo &info,
                         const Companions &companions, const CombineTargets &targets)
{
    try
    {
        return Combiner(loader, stack, info, companions, targets).run(budget);
    }
    catch (const FrameMedianError &error)
    {
        throw error.renumbered(stack.frame_number(error.frame()), std::nullopt);
    }
}
} // namespace clstat::cli
