#include "tools/clstat/stream/Passes.h"

#include "arm_compute/runtime/CL/CLPieceMeasure.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"

#include <algorithm>
#include <optional>

namespace clstat::cli
{
using namespace arm_compute;

void run_passes(PieceLoader &loader, const std::vector<Plan> &plans, const std::vector<PieceSearch *> &searches,
                const std::function<void(const Piece &)> &take)
{
    CLPieceMeasure measure(&loader.context());
    for (size_t pass = 1;; ++pass)
    {
        std::vector<std::optional<PieceQuestion>> questions(searches.size());
        std::transform(searches.begin(), searches.end(), questions.begin(), std::mem_fn(&PieceSearch::next_question));
        if (std::none_of(questions.begin(), questions.end(), [](const auto &question) { return question.has_value(); }))
        {
            return;
        }
        std::vector<PieceAnswer> totals(searches.size());
        for (const Plan &plan : plans)
        {
            loader.for_each(plan, "pass " + std::to_string(pass),
                            [&](const Piece &piece)
                            {
                                if (const size_t group = piece.group(); questions.at(group))
                                {
                                    totals[group] += measure.answer(piece.values(), piece.mask(), *questions[group]);
                                }
                                pass == 1 && take ? take(piece) : void();
                            });
            if (plans.size() > 1)
            {
                plan.stack->sequence().close();
            }
        }
        for (size_t group = 0; group < searches.size(); ++group)
        {
            questions[group] ? searches[group]->advance(totals[group]) : void();
        }
    }
}

std::vector<ChannelQuantiles> quantiles_of(PieceLoader &loader, std::vector<Plan> plans, QuantilesInfo info,
                                           const std::function<void(const Piece &)> &take)
{
    DataType type = plans.at(0).stack->layout().data_type;
    const bool has_flags = std::any_of(plans.begin(), plans.end(), std::mem_fn(&Plan::masks_channels));
    for (Plan &plan : plans)
    {
        type = plan.stack->layout().data_type == type ? type : DataType::F64;
        plan.separates_channels = has_flags;
    }
    info.selection = plans[0].stack->selection();
    return results_of(search_groups(loader, plans, QuantileSearch(info, type), take));
}

void add_statistics(PieceLoader &loader, const Piece &piece, unsigned int ddof,
                    std::vector<ChannelStatistics> &channels)
{
    StatisticsInfo info;
    info.selection = piece.selection;
    info.ddof = ddof;
    CLStatistics function(&loader.context());
    function.configure(piece.values(), piece.mask(), info);
    const StatisticsResult result = function.run_async().result();
    const size_t first = piece.box.channels.first;
    channels.resize(std::max(channels.size(), first + result.num_channels()));
    for (size_t channel = 0; channel < result.num_channels(); ++channel)
    {
        channels[first + channel].merge(piece.placed(result[channel]));
    }
}
} // namespace clstat::cli
