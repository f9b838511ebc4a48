#pragma once

#include "src/core/CL/kernels/axis/LinePlan.h"

#include <cstdint>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Shares out the scratch memory that the lists of cl_kernels/axis/tails.h may take. */
class TailPlanner
{
public:
    /** Bytes of scratch memory besides the lists. */
    struct Extras
    {
        size_t item; /**< For each work-item. */
        size_t part; /**< For each part of a line. */
        size_t line;
    };

    TailPlanner(const LineProblem &problem, const CLDeviceDescription &device, const LineTuning::Splitting &tuning,
                Extras extras = {});

    /** How many work-items may share all the lines at once; 0 if even their lists would not fit. */
    size_t most_items() const;

    struct Lists
    {
        size_t slots;       /**< In each list. */
        size_t batch_lines; /**< That are served at once. */
        size_t items;       /**< That those lines take. */
        size_t bytes;       /**< For their lists, and what each work-item keeps besides. */
    };

    /** Nothing if there is no room for even one group's lines. */
    std::optional<Lists> lists_for(const LineTiling &tiling) const;

private:
    size_t _lines;
    size_t _length;
    size_t _element_bytes;
    Extras _extras;
    size_t _least_slots;
    uint64_t _budget;
};
} // namespace clstat_v1
} // namespace arm_compute
