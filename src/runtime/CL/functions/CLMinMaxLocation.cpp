#include "arm_compute/runtime/CL/functions/CLMinMaxLocation.h"

#include "src/core/CL/kernels/CLExtremaTiesKernel.h"
#include "src/runtime/CL/statistics/StatisticsEngine.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLMinMaxLocation";

template <typename T>
void store_as(void *destination, double value)
{
    // An image with no pixels has NaN for extrema, which no integer holds.
    const T converted = std::is_integral_v<T> && std::isnan(value) ? T{0} : static_cast<T>(value);
    std::memcpy(destination, &converted, sizeof(T));
}

void store(void *destination, DataType image_type, double value)
{
    switch (image_type)
    {
        case DataType::U32:
            return store_as<uint32_t>(destination, value);
        case DataType::F16:
        case DataType::F32:
            return store_as<float>(destination, value);
        case DataType::F64:
            return store_as<double>(destination, value);
        default:
            return store_as<int32_t>(destination, value);
    }
}

/** The second pass over the image, for the callers who want the places or their numbers. */
struct Ties
{
    Ties(CLRuntimeContext *context, const CLCompileContext &compile_context, const ICLImage *input,
         const std::array<ICLCoordinates2DArray *, 2> &arrays, const std::array<uint32_t *, 2> &numbers)
        : places(arrays), counts(numbers)
    {
        kernel.configure(name, compile_context, input, places, &buffers);
        const auto allocate = [context](size_t bytes)
        {
            return CLMemory(context, bytes, 1).cl_buffer();
        };
        buffers = {allocate(kernel.counts_bytes()), {allocate(2 * sizeof(cl_ulong)), allocate(2 * sizeof(cl_ulong))}};
    }

    void run(CLScheduler &scheduler, const ChannelStatistics &extrema)
    {
        for (const ICLCoordinates2DArray *array : places)
        {
            if (array != nullptr && array->max_num_values() != 0)
            {
                const std::string array_name = std::string(name) + ": an array of locations";
                check_buffer(array->cl_buffer(), array->max_num_values() * sizeof(Coordinates2D), scheduler.context(),
                             array_name);
                ARM_COMPUTE_ERROR_ON_MSG(array->buffer() != nullptr,
                                         array_name + " is still mapped; call unmap() before run()");
            }
        }
        kernel.set_extrema(extrema.min(), extrema.max());
        kernel.run(kernel.window(), scheduler.queue());

        std::array<cl_ulong, 2> found{};
        check_cl(scheduler.queue().enqueueReadBuffer(kernel.totals(), CL_TRUE, 0, sizeof(found), found.data()),
                 "read the numbers of ties");
        for (size_t i = 0; i < found.size(); ++i)
        {
            if (places[i] != nullptr)
            {
                places[i]->resize(static_cast<size_t>(std::min<cl_ulong>(found[i], SIZE_MAX)));
            }
            if (counts[i] != nullptr)
            {
                *counts[i] = static_cast<uint32_t>(std::min<cl_ulong>(found[i], UINT32_MAX));
            }
        }
    }

    std::array<ICLCoordinates2DArray *, 2> places;
    std::array<uint32_t *, 2> counts;
    CLExtremaTiesKernel::Buffers buffers;
    CLExtremaTiesKernel kernel;
};
} // namespace

struct CLMinMaxLocation::Impl
{
    explicit Impl(CLRuntimeContext *runtime_context) : context(runtime_context), engine(name, runtime_context)
    {
    }

    CLRuntimeContext *context;
    StatisticsEngine engine;
    Planned<Ties> ties;
    DataType data_type{DataType::UNKNOWN};
    void *min{nullptr};
    void *max{nullptr};
};

CLMinMaxLocation::CLMinMaxLocation(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(context))
{
}

CLMinMaxLocation::CLMinMaxLocation(CLMinMaxLocation &&) noexcept = default;
CLMinMaxLocation &CLMinMaxLocation::operator=(CLMinMaxLocation &&) noexcept = default;
CLMinMaxLocation::~CLMinMaxLocation() = default;

Status CLMinMaxLocation::validate(const ITensorInfo *input, const void *min, const void *max,
                                  const CLCoordinates2DArray *min_loc, const CLCoordinates2DArray *max_loc,
                                  const uint32_t * /*min_count*/, const uint32_t * /*max_count*/)
{
    ARM_COMPUTE_RETURN_ON_ERROR(CLExtremaTiesKernel::validate(name, input));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(min == nullptr || max == nullptr, std::string(name) + ": the pointer for the " +
                                                                          (min == nullptr ? "minimum" : "maximum") +
                                                                          " is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(min_loc != nullptr && min_loc == max_loc,
                                    std::string(name) + ": min_loc and max_loc are the same array; each needs its own");
    return {};
}

void CLMinMaxLocation::configure(const ICLImage *input, void *min, void *max, CLCoordinates2DArray *min_loc,
                                 CLCoordinates2DArray *max_loc, uint32_t *min_count, uint32_t *max_count)
{
    configure(_impl->engine.default_compile_context(), input, min, max, min_loc, max_loc, min_count, max_count);
}

void CLMinMaxLocation::configure(const CLCompileContext &compile_context, const ICLImage *input, void *min, void *max,
                                 CLCoordinates2DArray *min_loc, CLCoordinates2DArray *max_loc, uint32_t *min_count,
                                 uint32_t *max_count)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), min, max, min_loc, max_loc, min_count, max_count));
    Planned<Ties> ties;
    if (min_loc != nullptr || max_loc != nullptr || min_count != nullptr || max_count != nullptr)
    {
        const std::array<ICLCoordinates2DArray *, 2> places{min_loc, max_loc};
        const std::array<uint32_t *, 2> counts{min_count, max_count};
        ties.configure(
            compile_context,
            [context = _impl->context, input, places, counts](const CLCompileContext &target, HeldFrames &frames)
            { return std::make_unique<Ties>(context, target, frames.nonempty_input(input, name), places, counts); });
    }
    _impl->engine.configure(compile_context, {input}, make_request(Statistic::Min | Statistic::Max));
    _impl->ties = std::move(ties);
    _impl->data_type = input->info()->data_type();
    _impl->min = min;
    _impl->max = max;
}

void CLMinMaxLocation::run()
{
    const ChannelStatistics extrema = _impl->engine.run().result()[0];
    if (_impl->ties.is_configured())
    {
        _impl->ties.run([&](Ties &ties) { ties.run(scheduler_of(_impl->context), extrema); });
    }
    store(_impl->min, _impl->data_type, extrema.min());
    store(_impl->max, _impl->data_type, extrema.max());
}
} // namespace clstat_v1
} // namespace arm_compute
