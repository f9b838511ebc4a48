#pragma once

#include "arm_compute/runtime/CL/CLAsyncResult.h"
#include "arm_compute/runtime/CL/CLMemoryPool.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;
class ICLTensor;

/** Copies ordinary memory into a buffer, after all that the context has enqueued, and waits.
 *
 * For a discrete GPU, a large copy goes through pinned buffers from up to 12 threads. The context keeps both. The
 * buffers take up to 48 MiB. A null @p context means CLScheduler::get().
 */
void copy_to_device(const cl::Buffer &to, size_t offset, const void *from, size_t size,
                    CLRuntimeContext *context = nullptr);
/** The reverse. */
void copy_to_host(void *to, const cl::Buffer &from, size_t offset, size_t size, CLRuntimeContext *context = nullptr);

/** Memory for the inputs and the results of a program whose data is on the host, in the fastest way for the device.
 *
 * Tensors import the blocks' buffers. A block is lent again once its last owner has gone, so hold it until the runs
 * that use it are enqueued. Any threads may use one of these. Its context must outlive it, and blocks may outlive both.
 */
class CLTransfers
{
public:
    /** An input must start at a multiple of this many bytes to be read in place. */
    static constexpr size_t alignment = 128;

    /** @p cap limits each of three things: spare memory on the device, spare memory on the host, and pinned memory that
     *  is lent. By default it is 1 GiB, or a sixteenth of the device's memory if that is less.
     */
    explicit CLTransfers(CLRuntimeContext *context = nullptr, std::optional<size_t> cap = std::nullopt);
    CLTransfers(const CLTransfers &) = delete;
    CLTransfers &operator=(const CLTransfers &) = delete;
    ~CLTransfers();

    size_t cap() const;

    /** Whether kernels reach the host's memory: on a CPU, or with cl_arm_import_memory. */
    bool shares_memory() const;

    /** The bytes for kernels to read: in place if the device allows it, and else a copy. They must stay as they are
     *  until the runs that read them have ended.
     */
    std::shared_ptr<CLBlock> input(const void *memory, size_t size);

    /** Memory on the device, with any contents. */
    std::shared_ptr<CLBlock> device_memory(size_t size);

    /** Memory on the host for a result. Where memory is shared, it has a buffer too, which kernels write to. Elsewhere
     *  it is pinned, within the cap, so that read() fills it at the full speed of the bus.
     */
    std::shared_ptr<CLBlock> host_memory(size_t size);

    /** Waits for the context's work, and brings @p size bytes to the start of a block from host_memory(). If @p from is
     *  that block's own buffer, nothing is copied.
     */
    void read(const CLBlock &to, const cl::Buffer &from, size_t offset, size_t size);

    /** Enqueues a copy of a tensor's bytes, as its info() lays them out, into a block from host_memory(). The handle
     *  waits for no work that is enqueued later, and later runs may overwrite the tensor.
     */
    CLAsyncResult<std::shared_ptr<const CLBlock>> read_async(const ICLTensor &tensor);

    /** What is kept for later, on the device and on the host together. */
    size_t spare_bytes() const;
    /** Frees that. */
    void clear();

private:
    struct State;
    std::unique_ptr<State> _state;
};
} // namespace clstat_v1
} // namespace arm_compute
