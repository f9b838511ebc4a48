#include "python/binding/CudaDriver.h"

#include "arm_compute/core/CL/OpenCL.h"

#include <dlfcn.h>

#include <string>

namespace arm_compute::python
{
namespace
{
CudaDriver load()
{
    CudaDriver driver{};
#define FIND(name) driver.name = reinterpret_cast<decltype(driver.name)>(find_function("libcuda.so.1", #name))
    FIND(cuInit);
    FIND(cuGetErrorName);
    FIND(cuDeviceGetCount);
    FIND(cuDeviceGetUuid_v2);
    FIND(cuDevicePrimaryCtxRetain);
    FIND(cuCtxPushCurrent_v2);
    FIND(cuCtxPopCurrent_v2);
    FIND(cuCtxSynchronize);
    FIND(cuStreamCreate);
    FIND(cuStreamSynchronize);
    FIND(cuMemcpyDtoDAsync_v2);
    FIND(cuMemAlloc_v2);
    FIND(cuMemFree_v2);
    FIND(cuMemGetAllocationGranularity);
    FIND(cuMemCreate);
    FIND(cuMemRelease);
    FIND(cuMemAddressReserve);
    FIND(cuMemAddressFree);
    FIND(cuMemMap);
    FIND(cuMemUnmap);
    FIND(cuMemSetAccess);
    FIND(cuMemExportToShareableHandle);
#undef FIND
    driver.check(driver.cuInit(0), "start CUDA");
    return driver;
}
} // namespace

void *find_function(const char *library, const char *name)
{
    void *const handle = dlopen(library, RTLD_NOW);
    void *const function = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (function == nullptr)
    {
        throw CLError(CL_INVALID_OPERATION, "share memory with CUDA",
                      "That needs " + std::string(name) + " from " + library +
                          ". Install a recent driver of NVIDIA's and OpenCL loader, or move the tensor to the CPU.");
    }
    return function;
}

const CudaDriver &CudaDriver::get()
{
    static const CudaDriver driver = load();
    return driver;
}

void CudaDriver::check(int result, const char *action) const
{
    constexpr int out_of_memory = 2;
    if (result != 0)
    {
        const char *name = nullptr;
        cuGetErrorName(result, &name);
        throw CLError(result == out_of_memory ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_INVALID_OPERATION, action,
                      "CUDA says: " + (name != nullptr ? name : std::to_string(result)));
    }
}
} // namespace arm_compute::python
