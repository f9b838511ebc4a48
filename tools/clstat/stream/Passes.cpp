#include "tools/clstat/stream/Passes.h"

#include "arm_compute/runtime/CL/CLPieceMeasure.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"

namespace clstat::cli
{
using namespace arm_compute;

void run_passes(PieceLoader &loader, const std::vector<Plan> &plans, PieceSearch &search,
                const std::function<void(const Piece &)> &take)
{
    CLPieceMeasure measure(&loader.context());
    for (size_t pass = 1; const auto question = search.next_question(); ++pass)
    {
        PieceAnswer total;
        for (const Plan &plan : plans)
        {
            loader.for_each(plan, "pass " + std::to_string(pass),
                            [&](const Piece &piece)
                            {
                                total += measure.answer(piece.values(), piece.mask(), *question);
                                pass == 1 && take ? take(piece) : void();
                            });
            if (plans.size() > 1)
            {
                plan.stack->sequence().close();
            }
        }
        search.advance(total);
    }
}

std::vector<ChannelQuantiles> quantiles_of(PieceLoader &loader, const std::vector<Plan> &plans, QuantilesInfo info,
                                           const std::function<void(const Piece &)> &take)
{
    DataType type = plans.at(0).stack->layout().data_type;
    for (const Plan &plan : plans)
    {
        type = plan.stack->layout().data_type == type ? type : DataType::F64;
    }
    info.selection = plans[0].stack->selection();
    QuantileSearch search(info, type);
    run_passes(loader, plans, search, take);
    return search.result();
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
    channels.resize(result.num_channels());
    for (size_t channel = 0; channel < channels.size(); ++channel)
    {
        channels[channel].merge(piece.placed(result[channel]));
    }
}
} // namespace clstat::cli
