#include "arm_compute/runtime/CL/CLPieceMeasure.h"

#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "src/core/CL/kernels/CLIntervalCountKernel.h"
#include "src/core/CL/kernels/CLSigmaClipKernel.h"
#include "src/core/CL/kernels/order/ByteMap.h"
#include "src/core/pieces/Question.h"
#include "src/runtime/CL/ConstantBuffer.h"
#include "src/runtime/CL/order/HistogramEngine.h"
#include "src/runtime/CL/pieces/LinePartsOfPiece.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLPieceMeasure";

/** What one attempt at a piece works with. */
struct Setting
{
    CLCompileContext target;
    StatisticsInputs inputs;
    ICLTensor *output;
};

void check_piece(const StatisticsInputs &inputs, const Question &question)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate_statistics(name, infos_of(inputs),
                                                   make_request(Statistic::Count, ReductionScope{question.selection})));
    const ITensorInfo &piece = *inputs.input->info();
    ARM_COMPUTE_ERROR_ON_MSG(!holds_type(question.type, piece.data_type()),
                             std::string(name) + ": the piece is " + string_from_data_type(piece.data_type()) +
                                 ", but the search is for " + string_from_data_type(question.type) +
                                 "; give it a type that holds every piece's values");
    const size_t channels = question.windows.size() / question.window_sets;
    ARM_COMPUTE_ERROR_ON_MSG(channels > 1 && channels != piece.num_channels(),
                             std::string(name) + ": the piece has " + std::to_string(piece.num_channels()) +
                                 " channels, but earlier ones had " + std::to_string(channels));
}

/** The first order of a piece of @p type that is not below the question's @p order. */
int64_t order_in_piece(const Question &question, int64_t order, DataType type)
{
    if (type == question.type)
    {
        return order;
    }
    return order > all_orders(question.type).upper ? all_orders(type).upper + 1
                                                   : order_from(type, value_of_order(question.type, order));
}

ClipProblem clip_problem_of(const StatisticsInputs &inputs, const Question &question)
{
    SigmaClipInfo info;
    info.selection = question.selection;
    return {infos_of(inputs), info};
}

/** The state of a ClipProblem, with a @p set of the question's windows and no sums yet. */
std::vector<int64_t> state_of(const ClipProblem &problem, const Question &question, size_t set = 0)
{
    const size_t channels = question.windows.size() / question.window_sets;
    const DataType type = problem.sets.data_type;
    const OrderRange selected = orders_selected(type, problem.sets.info.selection.valid_range.value());
    std::vector<int64_t> state(problem.state_words());
    for (size_t channel = 0; channel < problem.sets.channels; ++channel)
    {
        const OrderRange &asked = question.windows[set * channels + channel % channels];
        device::ClipWindow window{};
        window.lower = std::max(order_in_piece(question, asked.lower, type), selected.lower);
        window.upper = std::min(order_in_piece(question, asked.upper + 1, type) - 1, selected.upper);
        if (window.lower > window.upper)
        {
            window.lower = 1;
            window.upper = 0;
        }
        std::memcpy(&state[channel * sizeof(window) / sizeof(int64_t)], &window, sizeof(window));
    }
    return state;
}

template <typename Word>
void read_words(cl::CommandQueue &queue, const cl::Buffer &buffer, std::vector<Word> &words)
{
    check_cl(queue.enqueueReadBuffer(buffer, CL_TRUE, 0, words.size() * sizeof(Word), words.data()),
             "read a piece's answer");
}
} // namespace

struct CLPieceMeasure::Impl
{
    /** A question's edges for pieces of one type and number of channels. All pieces of a pass share them. */
    struct Intervals
    {
        uint64_t fingerprint;
        DataType type;
        size_t channels;
        std::vector<int64_t> edges{};
        CLIntervalCountKernel::Buffers buffers{};
    };

    ~Impl()
    {
        keep_if_exiting(intervals);
    }

    const CLCompileContext &compile_context() const
    {
        return scheduler_of(context).compile_context();
    }

    cl::CommandQueue &queue() const
    {
        return scheduler_of(context).queue();
    }

    /** Calls @p work with a Setting, and again if the driver refuses a launch. */
    template <typename Work>
    void attempt(const StatisticsInputs &inputs, ICLTensor *output, const Work &work) const
    {
        Planned<Setting> planned;
        planned.configure(
            compile_context(),
            [&](const CLCompileContext &target, HeldFrames &frames) {
                return std::make_unique<Setting>(Setting{target, frames.inputs(inputs), frames.output(output)});
            });
        planned.run(work);
    }

    ValueRange extremes(const StatisticsInputs &inputs, const Question &question) const
    {
        StatisticsInfo info(Statistic::Min | Statistic::Max);
        info.selection = question.selection;
        info.selection.nan_policy = NanPolicy::Omit;
        CLStatistics function(context);
        function.configure(inputs.input, inputs.mask, info);
        const ChannelStatistics all = function.run_async().result().pooled();
        return all.count() != 0 ? ValueRange{all.min(), all.max()} : Answer().extremes;
    }

    /** CLHistogram would refuse a default range that is too narrow for distinct edges, since here it is given. */
    std::vector<uint64_t> count_bins(const StatisticsInputs &inputs, const Question &question) const
    {
        HistogramInfo info(question.bins, question.range);
        info.selection = question.selection;
        EngineHolder<HistogramEngine> engine(name, context);
        engine.configure(compile_context(), inputs, info, default_counting_tuning(compile_context().description()));
        const HistogramResult result = engine.run().result();
        std::vector<uint64_t> all(question.bins * result.num_channels());
        for (size_t channel = 0; channel < result.num_channels(); ++channel)
        {
            const std::vector<uint64_t> counts = result[channel].counts();
            for (size_t bin = 0; bin < counts.size(); ++bin)
            {
                all[bin * result.num_channels() + channel] = counts[bin];
            }
        }
        return all;
    }

    std::vector<ExactTotals> sums(const StatisticsInputs &inputs, const Question &question, size_t set) const
    {
        std::vector<ExactTotals> totals;
        attempt(inputs, nullptr,
                [&](const Setting &setting)
                {
                    const ClipProblem problem = clip_problem_of(setting.inputs, question);
                    const auto words = std::make_shared<std::vector<int64_t>>(state_of(problem, question, set));
                    const cl::Buffer state = constant_buffer(setting.target, *words);
                    CLSigmaClipKernel kernel;
                    kernel.configure_sums(name, setting.target, setting.inputs, problem, &state);
                    kernel.check_ready();
                    kernel.run(kernel.window(), queue());
                    read_words(queue(), state, *words);
                    const Records records{problem.sums, {words, words->data() + problem.records_at()}, 0, 1, 0, 1};
                    for (size_t channel = 0; channel < problem.sets.channels; ++channel)
                    {
                        totals.push_back(records.totals(channel, 1));
                    }
                });
        return totals;
    }

    const Intervals &intervals_for(const SetProblem &problem, const Question &question)
    {
        if (!intervals || intervals->fingerprint != question.fingerprint || intervals->type != problem.data_type ||
            intervals->channels != problem.channels)
        {
            intervals.reset();
            auto made =
                std::make_unique<Intervals>(Intervals{question.fingerprint, problem.data_type, problem.channels});
            for (const int64_t edge : question.edges)
            {
                made->edges.push_back(order_in_piece(question, edge, made->type));
            }
            made->buffers = {
                constant_buffer(compile_context(), made->edges),
                constant_buffer(compile_context(), CLIntervalCountKernel::edges_before_cells(made->type, made->edges)),
                CLMemory(context, (made->edges.size() + 1) * made->channels, sizeof(uint64_t)).cl_buffer()};
            intervals = std::move(made);
        }
        return *intervals;
    }

    std::vector<uint64_t> count_intervals(const StatisticsInputs &inputs, const Question &question)
    {
        std::vector<uint64_t> counts((question.edges.size() + 1) * inputs.input->info()->num_channels());
        attempt(inputs, nullptr,
                [&](const Setting &setting)
                {
                    const SetProblem problem(infos_of(setting.inputs), {question.selection}, false);
                    const Intervals &table = intervals_for(problem, question);
                    CLIntervalCountKernel kernel;
                    kernel.configure(name, setting.target, setting.inputs, problem, table.edges, &table.buffers);
                    kernel.check_ready();
                    clear_words(queue(), table.buffers.counts, 0, counts.size());
                    kernel.run(kernel.window(), queue());
                    read_words(queue(), table.buffers.counts, counts);
                });
        return counts;
    }

    CLRuntimeContext *context{nullptr};
    std::unique_ptr<Intervals> intervals{};
};

CLPieceMeasure::CLPieceMeasure(CLRuntimeContext *context) : _impl(std::make_unique<Impl>())
{
    _impl->context = context;
}

CLPieceMeasure::CLPieceMeasure(CLPieceMeasure &&) noexcept = default;
CLPieceMeasure &CLPieceMeasure::operator=(CLPieceMeasure &&) noexcept = default;
CLPieceMeasure::~CLPieceMeasure() = default;

PieceAnswer CLPieceMeasure::answer(const ICLTensor *piece, const PieceQuestion &question)
{
    return answer(piece, nullptr, question);
}

PieceAnswer CLPieceMeasure::answer(const ICLTensor *piece, const ICLTensor *mask, const PieceQuestion &question)
{
    const StatisticsInputs inputs{piece, nullptr, mask};
    const Question &asked = question.content();
    check_piece(inputs, asked);
    Answer found{asked.fingerprint, piece->info()->num_channels()};
    if (asked.wants_extremes)
    {
        found.extremes = _impl->extremes(inputs, asked);
    }
    for (size_t set = 0; !asked.windows.empty() && set < asked.window_sets; ++set)
    {
        const std::vector<ExactTotals> sums = _impl->sums(inputs, asked, set);
        found.sums.insert(found.sums.end(), sums.begin(), sums.end());
    }
    if (asked.bins != 0 || !asked.edges.empty())
    {
        found.counts = asked.bins != 0 ? _impl->count_bins(inputs, asked) : _impl->count_intervals(inputs, asked);
    }
    return PieceAnswer(std::move(found));
}

void CLPieceMeasure::mark_rejected(const ICLTensor *piece, const ICLTensor *mask, const PieceQuestion &kept,
                                   ICLTensor *rejected)
{
    const StatisticsInputs inputs{piece, nullptr, mask};
    const Question &asked = kept.content();
    check_piece(inputs, asked);
    ARM_COMPUTE_ERROR_ON_MSG(asked.windows.empty(),
                             std::string(name) + ": the question says nothing of what is kept; use ClipSearch::kept()");
    ARM_COMPUTE_ERROR_ON_MSG(rejected == nullptr || rejected->info()->num_dimensions() == 0,
                             std::string(name) + ": the output for rejected values needs a shape and memory");
    ARM_COMPUTE_ERROR_THROW_ON(validate_rejected(name, *piece->info(), rejected->info()));
    _impl->attempt(inputs, rejected,
                   [&](const Setting &setting)
                   {
                       const ClipProblem problem = clip_problem_of(setting.inputs, asked);
                       SetProblem uncounted = problem.sets;
                       uncounted.info.statistics = Statistic::Count;
                       ByteMap mark(name, "the output for rejected values", setting.target, kernels::clip_mark,
                                    {setting.inputs.input, setting.output, setting.inputs.mask}, uncounted);
                       mark.check_ready();
                       mark.check_apart();
                       mark.enqueue(_impl->queue(), constant_buffer(setting.target, state_of(problem, asked)),
                                    cl_uchar{1});
                       check_cl(_impl->queue().finish(), "mark the rejected values");
                   });
}

LineMoments CLPieceMeasure::line_moments(const ICLTensor *piece, const ICLTensor *mask, const ReductionAxes &axes,
                                         const LineMomentsInfo &info)
{
    ARM_COMPUTE_ERROR_ON_MSG(piece == nullptr, std::string(name) + ": the input is null");
    return LineMoments(line_parts_of(_impl->context, {piece, nullptr, mask}, axes, info));
}
} // namespace clstat_v1
} // namespace arm_compute
