/* CUB's reduce, segmented reduce and histogram as C functions, for cub_library.py.
 *
 * Each takes a Request, returns a cudaError_t, and is back once the results are complete.
 */
#include "totals.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

namespace
{
cudaError_t finish(cudaError_t status, const Request &request)
{
    if (status != cudaSuccess || request.scratch == nullptr)
    {
        return status;
    }
    return request.host_results == nullptr
               ? cudaStreamSynchronize(nullptr)
               : cudaMemcpy(request.host_results, request.results, request.results_size, cudaMemcpyDeviceToHost);
}

/** One Results of all rows. Zeros fill up the last chunk of an image that is not cropped. */
template <typename T, int Channels, Source From, bool Cropped, template <typename, int> class... Parts>
cudaError_t reduce(Request &request)
{
    using Work = Reduction<T, Channels, 4, From, Cropped, Parts...>;
    const typename Work::Read read = Work::reader(request);
    const typename Work::Report report{static_cast<uint32_t>(request.rows * request.width)};
    return finish(cub::DeviceReduce::TransformReduce(
                      request.scratch, request.scratch_size, thrust::counting_iterator<int>(0),
                      thrust::make_transform_output_iterator(static_cast<Results *>(request.results), report),
                      request.rows * static_cast<int>(read.chunks_in_row), typename Work::Merge(), read,
                      Work::nothing()),
                  request);
}

struct RowStart
{
    int chunks_in_row;

    __host__ __device__ int operator()(int row) const
    {
        return row * chunks_in_row;
    }
};

template <typename Work>
struct WriteRow
{
    typename Work::Report report;
    float2 *rows;

    __host__ __device__ void operator()(ptrdiff_t row, const typename Work::Totals &totals) const
    {
        const Results results = report(totals);
        rows[row] = {static_cast<float>(results.channels[0].mean), static_cast<float>(results.channels[0].stddev)};
    }
};

/** The mean and the deviation of each row, which is a whole number of chunks. */
template <typename T, int Words>
cudaError_t reduce_rows(Request &request)
{
    using Work = Reduction<T, 1, Words, Source::Plain, false, Moments>;
    const typename Work::Read read = Work::reader(request);
    const thrust::counting_iterator<int> numbers(0);
    const auto starts = thrust::make_transform_iterator(numbers, RowStart{static_cast<int>(read.chunks_in_row)});
    const WriteRow<Work> write{{static_cast<uint32_t>(request.width)}, static_cast<float2 *>(request.results)};
    return finish(cub::DeviceSegmentedReduce::Reduce(request.scratch, request.scratch_size,
                                                     thrust::make_transform_iterator(numbers, read),
                                                     thrust::make_tabulate_output_iterator(write), request.rows, starts,
                                                     starts + 1, typename Work::Merge(), Work::nothing()),
                  request);
}

/** 32-bit counts of one row. With levels of float, CUB multiplies where it would otherwise divide. */
template <typename T>
cudaError_t histogram(Request &request)
{
    return finish(cub::DeviceHistogram::HistogramEven(request.scratch, request.scratch_size,
                                                      static_cast<const T *>(request.values),
                                                      static_cast<unsigned int *>(request.results), request.bins + 1,
                                                      request.lower, request.upper, request.width),
                  request);
}
} // namespace

#define EXPORTED extern "C" __attribute__((visibility("default")))
#define FUNCTION(name, ...)                                                                                            \
    EXPORTED int name(Request *request)                                                                                \
    {                                                                                                                  \
        return __VA_ARGS__(*request);                                                                                  \
    }

// Only what the workloads need, since each takes seconds to compile.
#define MEAN_STDDEV(name, T, channels)                                                                                 \
    FUNCTION(mean_stddev_##name##x##channels, reduce<T, channels, Source::Plain, false, Moments>)
#define MASKED(name, T, channels)                                                                                      \
    FUNCTION(mean_stddev_##name##x##channels##_masked, reduce<T, channels, Source::Masked, false, Moments, Count>)
#define OF_CHANNELS(name, T, channels) MEAN_STDDEV(name, T, channels) MASKED(name, T, channels)
#define OF_TYPE(name, T) OF_CHANNELS(name, T, 1) OF_CHANNELS(name, T, 2) OF_CHANNELS(name, T, 3) OF_CHANNELS(name, T, 4)
#define ALL(name, T, channels)                                                                                         \
    FUNCTION(all_##name##x##channels, reduce<T, channels, Source::Plain, false, Moments, Extrema>)
#define OF_MAIN_TYPE(name, T)                                                                                          \
    OF_TYPE(name, T)                                                                                                   \
    ALL(name, T, 1)                                                                                                    \
    FUNCTION(mean_stddev_##name##x1_cropped, reduce<T, 1, Source::Plain, true, Moments>)                               \
    FUNCTION(min_max_##name##x1, reduce<T, 1, Source::Plain, false, Extrema>)                                          \
    FUNCTION(l2_difference_##name##x1, reduce<T, 1, Source::Difference, false, Moments>)                               \
    FUNCTION(rows_##name, reduce_rows<T, 4>)                                                                           \
    FUNCTION(histogram_##name, histogram<T>)

OF_MAIN_TYPE(U8, uint8_t)
OF_MAIN_TYPE(U16, uint16_t)
OF_MAIN_TYPE(F32, float)
OF_TYPE(S8, int8_t)
OF_TYPE(S16, int16_t)
OF_TYPE(U32, uint32_t)
OF_TYPE(S32, int32_t)
OF_TYPE(F16, __half)
MEAN_STDDEV(F64, double, 1)
ALL(U8, uint8_t, 3)
ALL(F32, float, 4)
FUNCTION(mean_stddev_U8x3_masked_cropped, reduce<uint8_t, 3, Source::Masked, true, Moments, Count>)
FUNCTION(mean_stddev_F32x1_finite, reduce<float, 1, Source::Finite, false, Moments, Count>)
FUNCTION(inf_difference_F32x1, reduce<float, 1, Source::Difference, false, Extrema>)
FUNCTION(rows_F32_unaligned, reduce_rows<float, 1>)

EXPORTED int cub_version()
{
    return CUB_VERSION;
}
