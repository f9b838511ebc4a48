// The mean and deviation of the pixels that a mask selects.
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"

#include <exception>
#include <iostream>

using namespace arm_compute;

int main()
try
{
    CLTensor image;
    CLTensor mask;
    image.allocator()->init(TensorInfo(256, 256, Format::U8));
    mask.allocator()->init(TensorInfo(256, 256, Format::U8));

    CLStatistics statistics;
    statistics.configure(&image, &mask, StatisticsInfo(Statistic::Mean | Statistic::StdDev));
    image.allocator()->allocate();
    mask.allocator()->allocate();

    image.map();
    mask.map();
    for (int y = 0; y < 256; ++y)
    {
        for (int x = 0; x < 256; ++x)
        {
            *image.ptr_to_element({x, y}) = static_cast<uint8_t>(x); // A ramp,
            *mask.ptr_to_element({x, y}) = x < 128 ? 1 : 0;          // and its left half.
        }
    }
    image.unmap();
    mask.unmap();

    statistics.run();                                        // Enqueues.
    const ChannelStatistics result = statistics.result()[0]; // Waits.
    std::cout << "mean " << result.mean() << ", deviation " << result.stddev() << '\n';
    return 0;
}
catch (const std::exception &error)
{
    std::cerr << error.what() << '\n';
    return 1;
}
