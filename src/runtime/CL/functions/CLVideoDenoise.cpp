#include "arm_compute/runtime/CL/functions/CLVideoDenoise.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "src/core/CL/kernels/CLBadValuesKernel.h"
#include "src/core/CL/kernels/CLFrameCopyKernel.h"
#include "src/core/CL/kernels/CLNoiseCurveKernel.h"
#include "src/core/CL/kernels/CLPatchAverageKernel.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/runtime/CL/ConstantBuffer.h"
#include "src/runtime/CL/SameContext.h"
#include "src/runtime/CL/video/PatchSearchEngine.h"

#include <cfloat>
#include <cmath>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLVideoDenoise";

std::string text_of(double number)
{
    std::ostringstream text;
    text << number;
    return text.str();
}

PatchSearchInfo search_for(const VideoDenoiseInfo &info)
{
    PatchSearchInfo search(info.patch_width, info.window_width);
    search.past_frames = info.past_frames;
    search.future_frames = info.future_frames;
    search.step = info.step;
    search.best = info.best;
    search.ties = PatchTies::SmallestDisplacement;
    search.holds_integers = info.holds_integers;
    return search;
}

uint64_t reach_of(const VideoDenoiseInfo &info)
{
    return uint64_t{info.past_frames} + 1 + info.future_frames;
}

/** The frames of one search, grown until the last queries end at their edges. */
TensorInfo padded_info(const ITensorInfo &video, const VideoDenoiseInfo &info)
{
    const auto padded = [&info](size_t size)
    {
        const size_t patch = info.patch_width;
        return patch + ceil_to_multiple(std::max(size, patch) - patch, size_t{info.step});
    };
    const auto frames = static_cast<size_t>(std::min<uint64_t>(reach_of(info), video.dimension(2)));
    return {TensorShape(padded(video.dimension(0)), padded(video.dimension(1)), frames), video.num_channels(),
            video.data_type()};
}

TensorInfo frames_like(const ITensorInfo &video, size_t frames)
{
    return {TensorShape(video.dimension(0), video.dimension(1), frames), video.num_channels(), video.data_type()};
}

Status validate_denoise(const ITensorInfo *video, const ITensorInfo *output, const VideoDenoiseInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_video(video));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output == nullptr, "the output is null");
    const double sigma = info.sigma.value_or(0);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(sigma >= 0 && std::isfinite(sigma)),
                                    "sigma is " + text_of(sigma) + "; it must be finite and at least 0");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(info.strength > 0 && info.strength <= FLT_MAX),
                                    "the strength is " + text_of(info.strength) +
                                        "; it must be above 0, and within the range of F32");
    ARM_COMPUTE_RETURN_ON_ERROR(validate_search_options(search_for(info)));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.step > info.patch_width, "the step is " + std::to_string(info.step) +
                                                                      " but the patch width is " +
                                                                      std::to_string(info.patch_width) +
                                                                      "; a longer step would leave pixels in no patch");
    const TensorInfo padded = padded_info(*video, info);
    const TensorInfo positions;
    ARM_COMPUTE_RETURN_ON_ERROR(validate_patch_search({&padded, nullptr, &positions}, search_for(info)));
    return validate_output(output, frames_like(*video, output->dimension(2) == 1 ? 1 : video->dimension(2)),
                           "the output");
}

/** The second pass searches the first one's result, which is one frame. It removes the grain that a few matches leave.
 */
struct Pass
{
    explicit Pass(CLRuntimeContext *context) : frames(context), search(name, context)
    {
    }

    CLTensor frames;
    PatchSearchEngine search;
    CLPatchAverageKernel average;
};

device::MatchWeighting weighting_of(size_t pass, const VideoDenoiseInfo &info)
{
    // The first pass keeps a little more noise than an average of independent patches would. It keeps twice as much of
    // smooth noise, whose best matches are more alike by chance.
    const double noise_fraction = pass == 0 ? 1 : std::sqrt(1.28 / info.best);
    const double tolerance = (pass == 0 ? 0.7 : 0.3) * info.strength * info.strength;
    return {static_cast<float>(noise_fraction), static_cast<float>(pass == 0 ? 0 : noise_fraction),
            static_cast<float>(std::clamp(tolerance, 1e-30, 1e30))};
}

struct Configuration
{
    Configuration(CLRuntimeContext *context, const CLVideo &frames, const VideoDenoiseInfo &options)
        : video(frames), info(options), passes{Pass(context), Pass(context)}, positions(context), distances(context)
    {
    }

    CLVideo video;
    VideoDenoiseInfo info;
    /** The video and the output. */
    std::vector<ConfiguredTensor> tensors;
    std::array<Pass, 2> passes;
    CLTensor positions;
    CLTensor distances;
    cl::Buffer noise;
    CLFrameCopyKernel pad;
    CLBadValuesKernel bad_values;
    CLNoiseCurveKernel estimate;
    bool has_run{false};
};
} // namespace

struct CLVideoDenoise::Impl : VideoFunction
{
    using VideoFunction::VideoFunction;

    void configure(const CLCompileContext &compile_context, const CLVideo &video, ICLTensor *output,
                   const VideoDenoiseInfo &info);
    std::unique_ptr<Configuration> make(const CLCompileContext &compile_context, const CLVideo &video,
                                        ICLTensor *output, const VideoDenoiseInfo &info) const;
    void run();
    void denoise(Configuration &c, size_t number) const;
    double sigma() const;

    Planned<Configuration> configuration;
    size_t frame{0};
};

void CLVideoDenoise::Impl::configure(const CLCompileContext &compile_context, const CLVideo &video, ICLTensor *output,
                                     const VideoDenoiseInfo &info)
{
    const ITensorInfo *frames = info_of(video.tensor());
    ARM_COMPUTE_ERROR_THROW_ON(validate(frames, info_of(output), info));
    check_same_context(_name, compile_context, _context);
    check_capacity(video, reach_of(info));
    const TensorInfo whole_output = frames_like(*frames, video.ring() != nullptr ? 1 : frames->dimension(2));
    if (output->info()->num_dimensions() == 0)
    {
        initialise(compile_context, {{output, whole_output}});
    }
    else if (video.ring() != nullptr)
    {
        ARM_COMPUTE_ERROR_THROW_ON(named(name, validate_output(output->info(), whole_output, "the output")));
    }
    configuration.configure(compile_context, [this, video, output, info](const CLCompileContext &target)
                            { return make(target, video, output, info); });
}

std::unique_ptr<Configuration> CLVideoDenoise::Impl::make(const CLCompileContext &compile_context, const CLVideo &video,
                                                          ICLTensor *output, const VideoDenoiseInfo &info) const
{
    auto next = std::make_unique<Configuration>(_context, video, info);
    Configuration &c = *next;
    c.tensors = {{video.tensor(), name + std::string(": the video"), compile_context.context()},
                 {output, name + std::string(": the output"), compile_context.context(), Use::Written}};
    const TensorInfo padded = padded_info(*video.tensor()->info(), info);
    c.passes[0].frames.allocator()->init(padded);
    c.passes[1].frames.allocator()->init(frames_like(padded, 1));
    const cl::Buffer scale = CLMemory(_context, sizeof(device::VideoScale), 1).cl_buffer();
    for (Pass &pass : c.passes)
    {
        pass.search.configure(compile_context, {&pass.frames, nullptr, &c.positions, &c.distances, nullptr, scale},
                              search_for(info));
        pass.frames.allocator()->allocate();
    }
    c.positions.allocator()->allocate();
    c.distances.allocator()->allocate();
    c.pad.configure(compile_context, &c.passes[0].frames);
    c.bad_values.configure(compile_context, video.tensor());

    device::NoiseCurve given{};
    given.typical = static_cast<cl_float>(std::frexp(info.sigma.value_or(0), &given.exponent));
    given.exponent = -given.exponent;
    c.noise = constant_buffer(compile_context, std::vector{given});

    const CLMemory weights(_context, c.positions.info()->tensor_shape().total_size(), sizeof(device::WeightedMatch));
    for (size_t i = 0; i < c.passes.size(); ++i)
    {
        ICLTensor *result = i == 0 ? &c.passes[1].frames : output;
        const CLPatchAverageKernel::Operands operands{
            &c.passes[i].frames, &c.positions, &c.distances, result, c.noise, scale, weights.cl_buffer()};
        c.passes[i].average.configure(compile_context, operands, search_for(info), weighting_of(i, info));
        if (i == 0 && !info.sigma)
        {
            c.estimate.configure(compile_context, operands, search_for(info), video.tensor()->info()->tensor_shape(),
                                 CLMemory(_context, sizeof(device::NoiseSamples), 1).cl_buffer());
        }
    }
    return next;
}

void CLVideoDenoise::Impl::run()
{
    check_configured(configuration.is_configured());
    configuration->has_run = false;
    check_ready_and_apart(configuration->tensors);
    const ICLTensor *output = configuration->tensors[1].get();
    const size_t count = output->info()->dimension(2);
    configuration.run(
        [&](Configuration &c)
        {
            for (size_t i = 0; i < count; ++i)
            {
                denoise(c, count == 1 ? frame : i);
            }
            c.has_run = true;
        });
}

void CLVideoDenoise::Impl::denoise(Configuration &c, size_t number) const
{
    CLScheduler &scheduler = scheduler_of(_context);
    const FrameSpan around = frames_around(c.video, number, c.info.past_frames, c.info.future_frames);
    const size_t own = number - around.first;

    c.pad.set_frames(c.video.tensor(), around, 0);
    scheduler.enqueue(c.pad, false);
    c.bad_values.fill(scheduler.queue(), around, &c.passes[0].frames);
    c.passes[0].search.run(own, {0, around.count()});
    if (!c.info.sigma)
    {
        c.estimate.enqueue(scheduler.queue(), own);
    }
    c.passes[0].average.set_frames(own, 0);
    scheduler.enqueue(c.passes[0].average, false);
    c.passes[1].search.run(0);
    c.passes[1].average.set_frames(0, number);
    scheduler.enqueue(c.passes[1].average, false);
    c.bad_values.restore(scheduler.queue(), number, c.tensors[1].get());
    check_cl(scheduler.queue().flush(), "submit a run");
}

double CLVideoDenoise::Impl::sigma() const
{
    ARM_COMPUTE_ERROR_ON_MSG(!configuration.is_configured() || !configuration->has_run,
                             name + std::string(": there is no noise level; call run() before sigma()"));
    device::NoiseCurve curve{};
    check_cl(scheduler_of(_context).queue().enqueueReadBuffer(configuration->noise, CL_TRUE, 0, sizeof(curve), &curve),
             "read the noise level");
    return configuration->info.sigma.value_or(std::ldexp(double{curve.typical}, -curve.exponent));
}

CLVideoDenoise::CLVideoDenoise(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLVideoDenoise::CLVideoDenoise(CLVideoDenoise &&) noexcept = default;
CLVideoDenoise &CLVideoDenoise::operator=(CLVideoDenoise &&) noexcept = default;
CLVideoDenoise::~CLVideoDenoise() = default;

void CLVideoDenoise::configure(const CLVideo &video, ICLTensor *output, const VideoDenoiseInfo &info)
{
    configure(_impl->default_compile_context(), video, output, info);
}

void CLVideoDenoise::configure(const CLCompileContext &compile_context, const CLVideo &video, ICLTensor *output,
                               const VideoDenoiseInfo &info)
{
    _impl->configure(compile_context, video, output, info);
}

Status CLVideoDenoise::validate(const ITensorInfo *video, const ITensorInfo *output, const VideoDenoiseInfo &info)
{
    return named(name, validate_denoise(video, output, info));
}

void CLVideoDenoise::set_frame(size_t frame)
{
    _impl->frame = frame;
}

void CLVideoDenoise::run()
{
    _impl->run();
}

double CLVideoDenoise::sigma() const
{
    return _impl->sigma();
}
} // namespace clstat_v1
} // namespace arm_compute
