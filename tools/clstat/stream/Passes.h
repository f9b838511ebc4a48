#pragma once

#include "arm_compute/core/PieceSearch.h"
#include "tools/clstat/stream/PieceLoader.h"

#include <functional>
#include <vector>

namespace clstat::cli
{
/** Goes over the pieces of all the @p plans until each of the @p searches, one for each group of channels, has its
 *  result. The first pass also calls @p take.
 */
void run_passes(PieceLoader &loader, const std::vector<Plan> &plans,
                const std::vector<arm_compute::PieceSearch *> &searches,
                const std::function<void(const Piece &)> &take = {});

/** Runs a copy of @p search for each group of channels, which must be the same in all the @p plans. */
template <typename Search>
std::vector<Search> search_groups(PieceLoader &loader, const std::vector<Plan> &plans, const Search &search,
                                  const std::function<void(const Piece &)> &take = {})
{
    std::vector<Search> searches(plans.at(0).groups(), search);
    std::vector<arm_compute::PieceSearch *> running;
    for (Search &each : searches)
    {
        running.push_back(&each);
    }
    run_passes(loader, plans, running, take);
    return searches;
}

/** For each channel of each group in turn. */
template <typename Search>
auto results_of(const std::vector<Search> &searches)
{
    decltype(searches[0].result()) channels;
    for (const Search &search : searches)
    {
        const auto own = search.result();
        channels.insert(channels.end(), own.begin(), own.end());
    }
    return channels;
}

/** For each channel. The selection is that of the stacks. */
std::vector<arm_compute::ChannelQuantiles> quantiles_of(PieceLoader &loader, std::vector<Plan> plans,
                                                        arm_compute::QuantilesInfo info,
                                                        const std::function<void(const Piece &)> &take = {});

/** Merges the statistics of each channel of @p piece into @p channels, with locations in the plan's whole box. */
void add_statistics(PieceLoader &loader, const Piece &piece, unsigned int ddof,
                    std::vector<arm_compute::ChannelStatistics> &channels);
} // namespace clstat::cli
