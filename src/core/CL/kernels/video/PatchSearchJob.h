#pragma once

#include "src/core/CL/kernels/KernelLayout.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** As Job in cl_kernels/video/job.h. */
struct PatchSearchJob
{
    device::Layout centres;
    cl_ulong staged_guard{0};
    cl_ulong staged_frame{0};
    cl_ulong list_stride{0};
    cl_ulong column_stride{0};
    cl_ulong row_stride{0};
    cl_int width{0};
    cl_int height{0};
    cl_int x{0};
    cl_int y{0};
    cl_int columns{0};
    cl_int rows{0};
    cl_int first_row{0};
    cl_int step{0};
    cl_int window{0};
    cl_int slots{0};
    cl_int own_slot{0};
    cl_int first_frame{0};
    cl_int first_neighbour{0};
    cl_int keep{0};
    cl_int prefer_nearest{0};
    cl_int centre_type{0};
};
} // namespace clstat_v1
} // namespace arm_compute
