#include "arm_compute/runtime/CL/functions/CLPatchSearch.h"

#include "src/runtime/CL/video/PatchSearchEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLPatchSearch";
} // namespace

struct CLPatchSearch::Impl : PatchSearchEngine
{
    using PatchSearchEngine::PatchSearchEngine;

    size_t frame{0};
};

CLPatchSearch::CLPatchSearch(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLPatchSearch::CLPatchSearch(CLPatchSearch &&) noexcept = default;
CLPatchSearch &CLPatchSearch::operator=(CLPatchSearch &&) noexcept = default;
CLPatchSearch::~CLPatchSearch() = default;

void CLPatchSearch::configure(const CLVideo &video, ICLTensor *positions, ICLTensor *distances,
                              const PatchSearchInfo &info)
{
    configure(video, nullptr, positions, distances, nullptr, info);
}

void CLPatchSearch::configure(const CLVideo &video, const ICLTensor *flow, ICLTensor *positions, ICLTensor *distances,
                              ICLTensor *indices, const PatchSearchInfo &info)
{
    configure(_impl->default_compile_context(), video, flow, positions, distances, indices, info);
}

void CLPatchSearch::configure(const CLCompileContext &compile_context, const CLVideo &video, const ICLTensor *flow,
                              ICLTensor *positions, ICLTensor *distances, ICLTensor *indices,
                              const PatchSearchInfo &info)
{
    _impl->configure(compile_context, {video, flow, positions, distances, indices}, info);
}

Status CLPatchSearch::validate(const ITensorInfo *video, const ITensorInfo *positions, const ITensorInfo *distances,
                               const PatchSearchInfo &info)
{
    return validate(video, nullptr, positions, distances, nullptr, info);
}

Status CLPatchSearch::validate(const ITensorInfo *video, const ITensorInfo *flow, const ITensorInfo *positions,
                               const ITensorInfo *distances, const ITensorInfo *indices, const PatchSearchInfo &info)
{
    return named(name, validate_patch_search({video, flow, positions, distances, indices}, info));
}

void CLPatchSearch::set_frame(size_t frame)
{
    _impl->frame = frame;
}

void CLPatchSearch::run()
{
    _impl->run(_impl->frame);
}

size_t CLPatchSearch::scratch_bytes() const
{
    return _impl->scratch_bytes();
}
} // namespace clstat_v1
} // namespace arm_compute
