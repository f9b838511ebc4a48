#pragma once

#include "tests/benchmark/whole_image/ImageCase.h"

namespace arm_compute::test
{
/** Makes the data, configures our function, checks its answer, and sets the references up beside it. */
PreparedWork prepare_work(const ImageCase &image_case);
} // namespace arm_compute::test
