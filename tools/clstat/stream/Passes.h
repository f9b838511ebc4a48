#pragma once

#include "arm_compute/core/PieceSearch.h"
#include "tools/clstat/stream/PieceLoader.h"

#include <functional>
#include <vector>

namespace clstat::cli
{
/** Goes over the pieces of all the @p plans until @p search has its result. The first pass also calls @p take. */
void run_passes(PieceLoader &loader, const std::vector<Plan> &plans, arm_compute::PieceSearch &search,
                const std::function<void(const Piece &)> &take = {});

/** For each channel. The selection is that of the stacks. */
std::vector<arm_compute::ChannelQuantiles> quantiles_of(PieceLoader &loader, const std::vector<Plan> &plans,
                                                        arm_compute::QuantilesInfo info,
                                                        const std::function<void(const Piece &)> &take = {});

/** Merges the statistics of each channel of @p piece into @p channels, with locations in the plan's whole box. */
void add_statistics(PieceLoader &loader, const Piece &piece, unsigned int ddof,
                    std::vector<arm_compute::ChannelStatistics> &channels);
} // namespace clstat::cli
