#pragma once

#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "src/core/video/PatchSearchProblem.h"

#include <initializer_list>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;

/** The frames that @p video holds now. */
FrameSpan frames_held(const CLVideo &video);

/** What the video functions do alike. Every error starts with the function's name. */
class VideoFunction
{
public:
    VideoFunction(const char *name, CLRuntimeContext *context) : _name(name), _context(context)
    {
    }

    const CLCompileContext &default_compile_context() const;

protected:
    void check_configured(bool is_configured) const;

    /** Throws if @p video is a ring without room for @p reach frames. */
    void check_capacity(const CLVideo &video, uint64_t reach) const;

    /** Throws unless the device can allocate @p bytes at once. @p what completes "... would take". */
    void check_fits(const CLCompileContext &compile_context, uint64_t bytes, const std::string &what) const;

    /** Gives each output that is empty its info, if the device has room for all. Null outputs are passed over. */
    void initialise(const CLCompileContext &compile_context,
                    std::initializer_list<std::pair<ICLTensor *, TensorInfo>> outputs) const;

    /** The frames around @p frame, cut off at the ends of the video. Throws if @p video lacks one of them. */
    FrameSpan frames_around(const CLVideo &video, size_t frame, size_t past, size_t future) const;

    const char *_name;
    CLRuntimeContext *_context;

private:
    [[noreturn]] void fail(const std::string &cause) const;
};
} // namespace clstat_v1
} // namespace arm_compute
