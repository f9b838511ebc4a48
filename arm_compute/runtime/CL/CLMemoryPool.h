#pragma once

#include "arm_compute/core/CL/OpenCL.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A stretch of memory. A subclass holds whatever else keeps it alive. */
struct CLBlock
{
    CLBlock() = default;
    CLBlock(const CLBlock &) = delete;
    CLBlock &operator=(const CLBlock &) = delete;
    virtual ~CLBlock();

    /** For a tensor to import. It is null if kernels cannot reach the memory. */
    cl::Buffer buffer;
    /** Null if the host cannot reach the memory. */
    uint8_t *host{nullptr};
    size_t size{0};
};

/** Lends blocks, and keeps some of those that come back, since new memory costs more than a copy into it.
 *
 * A block comes back when its last owner goes, which may be on any thread and after the pool's own end. Any threads
 * may use a pool.
 */
class CLMemoryPool
{
public:
    /** Makes a block of at least this many bytes. */
    using Make = std::function<std::unique_ptr<CLBlock>(size_t)>;

    /** The most blocks that are kept, however small they are. */
    static constexpr size_t max_spare_blocks = 64;

    /** Beyond @p max_spare_bytes, the blocks that have been unused for longest are freed. */
    CLMemoryPool(Make make, size_t max_spare_bytes);

    /** A block of at least @p size bytes, with any contents. A spare one is at most a quarter larger. */
    std::shared_ptr<CLBlock> take(size_t size);

    /** Frees the spare blocks. Those that are lent now will be freed too, as they come back. */
    void clear();

    size_t spare_bytes() const;
    size_t lent_bytes() const;

private:
    struct Shelf;

    Make _make;
    std::shared_ptr<Shelf> _shelf;
};
} // namespace clstat_v1
} // namespace arm_compute
