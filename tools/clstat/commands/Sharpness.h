#pragma once

#include "tools/clstat/output/Value.h"
#include "tools/clstat/stream/PieceLoader.h"

namespace clstat::cli
{
/** Throws unless `stats --sharpness` can measure the stack, whose frames go whole to the device if @p fits. */
void check_sharpness(const StatsOptions &options, const Stack &stack, bool fits);

/** For each tile of each frame of a piece, the fields of each of its channels. */
std::vector<std::vector<Record>> sharpness_of(arm_compute::CLRuntimeContext &context, const Piece &piece,
                                              const arm_compute::TileGrid &grid);
} // namespace clstat::cli
