#pragma once

#include "src/runtime/CL/axis/LineEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** What quantiles and clipping share: both look at each line many times.
 *
 * Lines that fit their lanes' registers, or a CPU's strips, take one kernel. Longer ones are streamed, with a launch
 * for each look. Where they can be taken in one launch, clipping by mean and deviation splits them into cores and
 * tails, and quantiles are bracketed.
 */
class RankingEngine : public LineEngine
{
protected:
    using LineEngine::LineEngine;

    /** What may go through cl_kernels/axis/tails.h. */
    enum class Splits
    {
        Nothing,
        Passes,
        Everything
    };

    /** An operation's own kernels. */
    struct Kernels
    {
        const LibraryKernel &strips;
        const LibraryKernel &whole;
        const LibraryKernel &step;
    };

    /** @p quantiles are those that may be bracketed, in the order of their turns. */
    void configure_kernels(const LineSetting &setting, Kernels own, Splits splits,
                           const std::vector<double> &quantiles = {});

    /** The launches for a batch of lines that are streamed, after STEP_START. */
    virtual void enqueue_streamed(const Window &lines, cl::CommandQueue &queue) = 0;

    void enqueue_step(const Window &lines, cl::CommandQueue &queue, device::LineStep step, size_t argument = 0);

    /** The step @p seek, and the passes that find what it asks for. */
    void enqueue_search(const Window &lines, cl::CommandQueue &queue, device::LineStep seek, size_t argument = 0);

    /** Built if rejected values are to be marked. */
    CLLineKernel _mark;

private:
    bool configure_strips(const CLCompileContext &compile_context, const LibraryKernel &code);
    bool configure_resident(const CLCompileContext &compile_context, const LibraryKernel &code);
    bool configure_bracketed(const LineSetting &setting, const std::vector<double> &quantiles);
    bool configure_split(const LineSetting &setting, const LibraryKernel &code);
    std::optional<TailPlanner::Lists> configure_split_pass(const CLCompileContext &compile_context,
                                                           const ItemShape &shape);
    ItemShape split_shape() const;
    size_t state_bytes() const;
    size_t counters_for(const LineTiling &tiling) const;
    size_t key_bits() const;
    void enqueue_batch(const Window &lines, cl::CommandQueue &queue) override;

    bool _is_one_launch{false};
    CLLineKernel _whole;
    std::optional<CLLineKernel> _guess;
    CLLineKernel _count;
    CLLineKernel _choose;
    CLLineKernel _step;
};
} // namespace clstat_v1
} // namespace arm_compute
