// An app without exceptions that takes a mean.
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLMeanStdDev.h"

#include <cstdio>
#include <cstring>

using namespace arm_compute;

int main()
{
    CLImage image;
    CLMeanStdDev function;
    float mean = 0;
    const Status early = status_of([&] { function.run(); });
    std::puts(early ? "ran" : early.error_description().c_str());

    const Status status = status_of(
        [&]
        {
            image.allocator()->init(TensorInfo(4, 4, Format::U8));
            function.configure(&image, &mean);
            image.allocator()->allocate();
            image.map();
            std::memset(image.buffer(), 7, image.info()->total_size());
            image.unmap();
            function.run();
        });
    std::printf("mean %g %s\n", mean, status.error_description().c_str());
    return status ? 0 : 1;
}
