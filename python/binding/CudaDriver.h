#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace arm_compute::python
{
/** The few calls of CUDA's driver that sharing memory takes, declared here so that a build needs nothing of CUDA's. */
struct CudaDriver
{
    using Address = uint64_t;
    using Allocation = uint64_t;
    using Uuid = std::array<uint8_t, 16>;

    /** CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR */
    static constexpr int file_descriptor = 1;
    /** CU_STREAM_NON_BLOCKING */
    static constexpr unsigned int non_blocking = 1;

    /** CUmemAllocationProp, for memory on a device that can be exported. */
    struct Properties
    {
        int type{1};
        int handle_types{file_descriptor};
        int location_type{1};
        int device{0};
        void *security{nullptr};
        uint64_t flags{0};
    };

    /** CUmemAccessDesc, for a device that reads and writes. */
    struct Access
    {
        int location_type{1};
        int device{0};
        int flags{3};
    };

    /** Loads and starts the driver at the first call. Throws if there is none. */
    static const CudaDriver &get();

    /** Throws a CLError unless @p result is 0. @p action completes "cannot ...". */
    void check(int result, const char *action) const;

    int (*cuInit)(unsigned int);
    int (*cuGetErrorName)(int, const char **);
    int (*cuDeviceGetCount)(int *);
    int (*cuDeviceGetUuid_v2)(Uuid *, int);
    int (*cuDevicePrimaryCtxRetain)(void **, int);
    int (*cuCtxPushCurrent_v2)(void *);
    int (*cuCtxPopCurrent_v2)(void **);
    int (*cuCtxSynchronize)();
    int (*cuStreamCreate)(void **, unsigned int);
    int (*cuStreamSynchronize)(void *);
    int (*cuMemcpyDtoDAsync_v2)(Address, Address, size_t, void *);
    int (*cuMemAlloc_v2)(Address *, size_t);
    int (*cuMemFree_v2)(Address);
    int (*cuMemGetAllocationGranularity)(size_t *, const Properties *, int);
    int (*cuMemCreate)(Allocation *, size_t, const Properties *, uint64_t);
    int (*cuMemRelease)(Allocation);
    int (*cuMemAddressReserve)(Address *, size_t, size_t, Address, uint64_t);
    int (*cuMemAddressFree)(Address, size_t);
    int (*cuMemMap)(Address, size_t, size_t, Allocation, uint64_t);
    int (*cuMemUnmap)(Address, size_t);
    int (*cuMemSetAccess)(Address, size_t, const Access *, size_t);
    int (*cuMemExportToShareableHandle)(void *, Allocation, int, uint64_t);
};

/** A function of a shared library, which is loaded for good. Throws if either is missing. */
void *find_function(const char *library, const char *name);
} // namespace arm_compute::python
