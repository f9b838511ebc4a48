#pragma once

#include "arm_compute/core/PatchSearchInfo.h"
#include "src/core/CL/cl_kernels/shared/patch_search.h"

#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
std::vector<device::WindowPlace> places_in_tie_order(const PatchSearchInfo &info);

/** The words of tag_tables(). */
size_t tag_table_words(size_t tags);

/** The order that cl_kernels/video/key_lists.h reads, for lists whose candidates come from so many @p slots. */
std::vector<uint32_t> tag_tables(const PatchSearchInfo &info, size_t slots, size_t tags);
} // namespace clstat_v1
} // namespace arm_compute
