#pragma once

#include "src/runtime/CL/axis/LineEngine.h"

#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What quantiles and clipping share: both look at each line many times.
 *
 * Lines that fit a team's registers take one kernel. Longer ones are streamed by cl_kernels/axis_streamed.cl, with a
 * launch for each look. Clipping by mean and deviation streams them through a sieve, if it can in one launch.
 */
class RankingEngine : public LineEngine
{
protected:
    using LineEngine::LineEngine;

    /** As in axis_streamed.cl. */
    enum Step : cl_uint
    {
        Start,
        SeekQuantile,
        SeekMiddle,
        SeekDistances,
        ChooseDigit,
        StoreQuantile,
        Reject,
        EndClipping,
        StoreResults
    };

    /** What may go through cl_kernels/axis/sieve.h. */
    enum class Sifts
    {
        Nothing,
        Passes,
        Everything
    };

    struct Values
    {
        size_t held_bytes; /**< Of a value in registers. */
        size_t key_bits;
        bool are_ranked{true}; /**< Then their keys take registers too. */
        Sifts sifts{Sifts::Nothing};
    };

    /** @p features are build options. */
    void configure_kernels(const LineSetting &setting, const char *resident_name,
                           const std::vector<std::string> &features, Values values);

    /** The launches for a wave of lines that are streamed, after the step Start. */
    virtual void enqueue_streamed(const Window &lines, cl::CommandQueue &queue) = 0;

    void enqueue_step(const Window &lines, cl::CommandQueue &queue, Step step, size_t argument = 0);

    /** The step @p seek, and the passes that find what it asks for. */
    void enqueue_search(const Window &lines, cl::CommandQueue &queue, Step seek, size_t argument = 0);

    /** Built if there is a full output. */
    CLLineKernel _mark;

private:
    bool configure_resident(const CLCompileContext &compile_context, const char *name,
                            const std::vector<std::string> &features, Values values);
    bool configure_sifted(const LineSetting &setting, const std::vector<std::string> &features);
    std::optional<SievePlanner::Lists> configure_sifted_pass(const CLCompileContext &compile_context,
                                                             const CLBuildOptions &options);
    void enqueue_wave(const Window &lines, cl::CommandQueue &queue) override;

    bool _is_one_launch{false};
    size_t _key_bits{0};
    CLLineKernel _whole;
    std::optional<CLLineKernel> _guess;
    CLLineKernel _count;
    CLLineKernel _step;
};
} // namespace clstat_v1
} // namespace arm_compute
