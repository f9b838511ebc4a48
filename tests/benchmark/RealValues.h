#pragma once

#include "arm_compute/core/Selection.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "tests/benchmark/Workload.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <vector>

namespace arm_compute::test
{
/** The F32 of the file that CLSTAT_REAL_VALUES names, which has no header; none if there is no such file. */
inline std::vector<float> real_values()
{
    const char *path = std::getenv("CLSTAT_REAL_VALUES");
    std::ifstream file(path != nullptr ? path : "", std::ios::binary);
    std::vector<float> values;
    for (float value = 0; file.read(reinterpret_cast<char *>(&value), sizeof(value));)
    {
        values.push_back(value);
    }
    return values;
}

/** Of the finite ones. */
inline ValueRange real_quartiles()
{
    std::vector<float> values = real_values();
    values.erase(std::remove_if(values.begin(), values.end(), [](float value) { return !std::isfinite(value); }),
                 values.end());
    std::sort(values.begin(), values.end());
    return values.empty() ? ValueRange{0, 0} : ValueRange{values[values.size() / 4], values[values.size() * 3 / 4]};
}

/** A dense tensor of F32 that repeats them. */
inline std::shared_ptr<CLTensor> real_tensor(const TensorInfo &info)
{
    const std::vector<float> values = real_values();
    if (values.empty())
    {
        throw Unsupported("CLSTAT_REAL_VALUES names no file of F32 values");
    }
    auto tensor = std::make_shared<CLTensor>();
    tensor->allocator()->init(info);
    tensor->allocator()->allocate();
    cl::CommandQueue &queue = CLScheduler::get().queue();
    const cl::Buffer &buffer = tensor->cl_buffer();
    size_t filled = std::min(values.size() * sizeof(float), info.total_size());
    check_cl(queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, filled, values.data()), "write real values");
    for (; filled < info.total_size(); filled *= 2)
    {
        check_cl(queue.enqueueCopyBuffer(buffer, buffer, 0, filled, std::min(filled, info.total_size() - filled)),
                 "repeat real values");
    }
    CLScheduler::get().sync();
    return tensor;
}
} // namespace arm_compute::test
