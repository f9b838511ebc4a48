#pragma once

#include "python/binding/CudaDriver.h"
#include "python/binding/Runtime.h"

#include <optional>

namespace arm_compute::python
{
/** Memory that CUDA and OpenCL both see: CUDA allocates and exports it, and OpenCL imports it.
 *
 * Whichever side hands memory over first waits for its own work. CUDA's memory cannot be exported after the event, so
 * another library's tensor must be copied.
 */
class Cuda
{
public:
    /** What CUDA has been given. It stays valid for as long as @p owner lives. */
    struct Loan
    {
        CudaDriver::Address address;
        std::shared_ptr<void> owner;
    };

    /** CUDA's number for an OpenCL device that can import its memory. For any other, no driver is loaded. */
    static std::optional<int> ordinal_of(const cl::Device &device);

    Cuda(const Context &context, int ordinal);

    /** Of the copies. A tensor's library makes it wait for the work that writes the tensor. */
    void *stream() const;

    CLMemoryPool &pool();

    /** Each shared block takes a file descriptor, and at least 2 MiB. So only so many may be kept for long. */
    bool has_room() const;

    std::shared_ptr<CLBlock> shared_memory(size_t size);

    /** A copy of CUDA's memory. */
    std::shared_ptr<CLBlock> copy_in(CudaDriver::Address from, size_t size);

    /** Part of a block: in place if it is shared, and else a copy. */
    Loan lend(const std::shared_ptr<CLBlock> &block, size_t offset, size_t size);

    static bool shares(const CLBlock &block);

    /** Makes any block ready for OpenCL's commands. */
    static void take_back(CLBlock &block);

private:
    struct Link;
    struct Block;

    void copy(CudaDriver::Address to, CudaDriver::Address from, size_t size) const;
    void copy(const CLBlock &to, const CLBlock &from, size_t offset, size_t size) const;

    std::shared_ptr<CLTransfers> _transfers;
    std::shared_ptr<Link> _link;
    CLMemoryPool _pool;
};
} // namespace arm_compute::python
