#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLMeanStdDev.h"
#include "arm_compute/runtime/CL/functions/CLMinMaxLocation.h"
#include "src/core/CL/kernels/CLMeanStdDevKernel.h"
#include "tests/datasets/ShapeDatasets.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/reference/MinMaxLocation.h"
#include "tests/validation/Validation.h"

#include <algorithm>

namespace arm_compute::test
{
namespace
{
/** Calls `test(context, values, tensor)` for each shape and kind of values, in random layouts. */
template <typename Test>
void for_each_image(Target target, DataType type, const std::vector<TensorShape> &shapes, const Test &test)
{
    uint64_t seed = seed_of({target, type});
    for (const TensorShape &shape : shapes)
    {
        for (const Values kind : all_kinds_of_values())
        {
            Random random(++seed);
            const Problem problem = random_problem({target, type}, shape, random, kind);
            PlacedTensor tensor(context_of(target), problem.input, problem.input_layout);
            BOOST_TEST_INFO_SCOPE(name_of(target) << ", seed " << seed << ", " << describe(problem));
            test(context_of(target), problem.input, tensor.get());
            BOOST_TEST(tensor.is_intact());
        }
    }
}

void validate_floats(float mean, float stddev, const reference::SetStatistics &expected)
{
    validate(mean, static_cast<float>(expected.mean));
    const bool rounds_up = stddev == static_cast<float>(expected.stddev.above);
    validate(stddev, static_cast<float>(rounds_up ? expected.stddev.above : expected.stddev.below));
}

void validate_mean_stddev(CLRuntimeContext *context, const HostTensor &values, CLTensor *tensor)
{
    float mean = -1;
    float stddev = -1;
    CLMeanStdDev function(context);
    function.configure(tensor, &mean, &stddev);
    function.run();
    validate_floats(mean, stddev, reference::statistics({&values}).total.pooled);
}

/** A buffer of one `cl_ulong` that does not start at zero. */
cl::Buffer dirty_sum(CLRuntimeContext *context)
{
    cl_ulong dirt = 12345;
    return {context->scheduler().context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof(dirt), &dirt};
}

double read_sum(CLRuntimeContext *context, const cl::Buffer &buffer)
{
    cl_ulong sum = 0;
    check_cl(context->scheduler().queue().enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(sum), &sum), "read a sum");
    return static_cast<double>(sum);
}

/** Over the whole window, and then over its lower half. */
void validate_kernel(CLRuntimeContext *context, const HostTensor &values, CLTensor *tensor)
{
    float mean = -1;
    float stddev = -1;
    cl::Buffer sum = dirty_sum(context);
    cl::Buffer sum_squared = dirty_sum(context);
    CLMeanStdDevKernel kernel;
    kernel.configure(context->compile_context(), tensor, &mean, &sum, &stddev, &sum_squared);
    for (const size_t top : {size_t{0}, values.height() / 2})
    {
        Window window = kernel.window();
        window.set(Window::DimY, Window::Dimension(static_cast<int>(top), window.y().end()));
        kernel.run(window, context->scheduler().queue());

        StatisticsInfo info;
        info.region = ImageRegion{0, top, values.width(), values.height() - top};
        const reference::SetStatistics expected = reference::statistics({&values}, info).total.pooled;
        validate_floats(mean, stddev, expected);
        validate(read_sum(context, sum), expected.sum);
        validate(read_sum(context, sum_squared), expected.sqr_sum);
    }
}

/** Room for an extremum of any type, filled with a pattern that shows a store of the wrong size. */
class ExtremumSlot
{
public:
    void *address()
    {
        return &_bits;
    }

    double value(DataType input_type) const
    {
        if (input_type == DataType::F64)
        {
            return decode(DataType::F64, _bits);
        }
        BOOST_TEST(_bits >> 32 == pattern >> 32);
        const DataType integer_type = input_type == DataType::U32 ? DataType::U32 : DataType::S32;
        return decode(is_data_type_float(input_type) ? DataType::F32 : integer_type, _bits);
    }

private:
    static constexpr uint64_t pattern = 0x5A5A5A5A5A5A5A5A;
    uint64_t _bits{pattern};
};

void validate_places(CLCoordinates2DArray &array, const std::vector<Coordinates2D> &expected)
{
    BOOST_TEST(array.overflow() == (expected.size() > array.max_num_values()));
    BOOST_TEST_REQUIRE(array.num_values() == std::min(expected.size(), array.max_num_values()));
    array.map();
    size_t first_wrong = 0;
    while (first_wrong < array.num_values() && array.at(first_wrong).x == expected[first_wrong].x &&
           array.at(first_wrong).y == expected[first_wrong].y)
    {
        ++first_wrong;
    }
    array.unmap();
    BOOST_TEST(first_wrong == array.num_values());
}

/** One array has room for every place and the other for five. A second run must not add to the first. */
void validate_min_max(CLRuntimeContext *context, const HostTensor &values, CLTensor *tensor)
{
    ExtremumSlot min;
    ExtremumSlot max;
    const bool min_is_short = values.width() % 2 == 0;
    CLCoordinates2DArray min_places(min_is_short ? 5 : values.size(), context);
    CLCoordinates2DArray max_places(min_is_short ? values.size() : 5, context);
    uint32_t min_count = 99;
    uint32_t max_count = 99;
    CLMinMaxLocation function(context);
    function.configure(tensor, min.address(), max.address(), &min_places, &max_places, &min_count, &max_count);
    function.run();
    function.run();

    const reference::SetStatistics expected = reference::statistics({&values}).total.pooled;
    const std::vector<Coordinates2D> minima = reference::places_of(values, expected.min);
    const std::vector<Coordinates2D> maxima = reference::places_of(values, expected.max);
    validate(min.value(values.data_type()), expected.min);
    validate(max.value(values.data_type()), expected.max);
    BOOST_TEST(min_count == minima.size());
    BOOST_TEST(max_count == maxima.size());
    validate_places(min_places, minima);
    validate_places(max_places, maxima);
}
} // namespace

BOOST_AUTO_TEST_SUITE(AclFunctions)

BOOST_AUTO_TEST_CASE(MeanStdDev)
{
    for (const DataType type : {DataType::U8, DataType::F16, DataType::F32})
    {
        for_each_image(native_target(), type, datasets::image_shapes(), validate_mean_stddev);
    }
}

BOOST_AUTO_TEST_CASE(MeanAloneOnTheGlobalScheduler)
{
    CLScheduler::get().default_init();
    const HostTensor values = tiled(TensorShape(37, 4), DataType::U8, {10, 13});
    CLImage image;
    image.allocator()->init(TensorInfo(37, 4, Format::U8));
    float mean = -1;
    CLMeanStdDev function;
    function.configure(CLKernelLibrary::get().get_compile_context(), &image, &mean);
    image.allocator()->allocate();
    CLAccessor(image).write(values);
    function.run();
    validate(mean, 11.5);
}

BOOST_AUTO_TEST_CASE(MeanStdDevKernel)
{
    for (const Target target : {Target::Cpu, Target::DesktopGpu, Target::GpuWithoutAtomics})
    {
        for_each_image(target, DataType::U8, datasets::image_shapes(), validate_kernel);
    }
}

BOOST_AUTO_TEST_CASE(MeanKernelOnAPaddedImage)
{
    CLRuntimeContext *context = context_of(native_target());
    const HostTensor values = tiled(TensorShape(4099, 4111), DataType::U8, {255});
    CLImage image(context);
    image.allocator()->init(info_for(values));
    float mean = -1;
    cl::Buffer sum = dirty_sum(context);
    CLMeanStdDevKernel kernel;
    kernel.configure(context->compile_context(), &image, &mean, &sum);
    image.allocator()->allocate();
    CLAccessor(image).write(values);
    context->scheduler().enqueue(kernel);
    validate(mean, 255);
    validate(read_sum(context, sum), 4297002195.0); // Just over 2^32
}

BOOST_AUTO_TEST_CASE(MinMaxLocation)
{
    const std::vector<DataType> types =
        datasets::is_full_run() ? datasets::all_types() : std::vector{DataType::S16, DataType::F32};
    for (const DataType type : types)
    {
        for (const Target target : datasets::launch_shapes())
        {
            for_each_image(target, type, datasets::image_shapes(), validate_min_max);
        }
    }
}

BOOST_AUTO_TEST_CASE(MinMaxLocationOfOtherOutputTypes)
{
    for (const DataType type : {DataType::U32, DataType::F16, DataType::F64})
    {
        for_each_image(native_target(), type, {{131, 37}}, validate_min_max);
    }
}

BOOST_AUTO_TEST_CASE(MinMaxLocationWhereEveryPixelTies, *label("portable"))
{
    for (const Target target : datasets::launch_shapes())
    {
        const HostTensor values = tiled(TensorShape(641, 480), DataType::F32, {0.0, -0.0});
        PlacedTensor tensor(context_of(target), values);
        validate_min_max(context_of(target), values, tensor.get());
    }
}

BOOST_AUTO_TEST_CASE(MinMaxLocationWithAnyChoiceOfOutputs)
{
    CLRuntimeContext *context = context_of(native_target());
    PlacedTensor image(context, tiled(TensorShape(3, 2), DataType::S16, {-2, 7, 7, 7, -2, 0}));
    for (unsigned int choice = 0; choice < 16; ++choice)
    {
        const auto if_chosen = [choice](unsigned int bit, auto *output)
        {
            return (choice >> bit & 1) != 0 ? output : nullptr;
        };
        int32_t min = 0;
        int32_t max = 0;
        CLCoordinates2DArray min_places(2, context);
        CLCoordinates2DArray max_places(2, context);
        uint32_t min_count = 0;
        uint32_t max_count = 0;
        CLMinMaxLocation function(context);
        function.configure(context->compile_context(), image.get(), &min, &max, if_chosen(0, &min_places),
                           if_chosen(1, &max_places), if_chosen(2, &min_count), if_chosen(3, &max_count));
        function.run();

        BOOST_TEST_INFO_SCOPE("outputs " << choice);
        using Places = std::vector<Coordinates2D>;
        BOOST_TEST(min == -2);
        BOOST_TEST(max == 7);
        validate_places(min_places, (choice & 1) != 0 ? Places{{0, 0}, {1, 1}} : Places{});
        validate_places(max_places, (choice & 2) != 0 ? Places{{1, 0}, {2, 0}, {0, 1}} : Places{});
        BOOST_TEST(min_count == ((choice & 4) != 0 ? 2U : 0U));
        BOOST_TEST(max_count == ((choice & 8) != 0 ? 3U : 0U));
    }
}

BOOST_AUTO_TEST_CASE(EmptyImages)
{
    CLRuntimeContext *context = context_of(native_target());
    const HostTensor no_bytes(TensorShape(0, 3), DataType::U8);
    PlacedTensor bytes(context, no_bytes);
    validate_mean_stddev(context, no_bytes, bytes.get());
    validate_kernel(context, no_bytes, bytes.get());

    const HostTensor no_floats(TensorShape(3, 0), DataType::F32);
    PlacedTensor floats(context, no_floats);
    validate_min_max(context, no_floats, floats.get());

    PlacedTensor integers(context, HostTensor(TensorShape(3, 0), DataType::S16));
    int32_t min = -1;
    int32_t max = -1;
    CLMinMaxLocation function(context);
    function.configure(integers.get(), &min, &max);
    function.run();
    BOOST_TEST(min == 0);
    BOOST_TEST(max == 0);
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("portable") * label("oclgrind"))
{
    const std::vector<TensorShape> shapes{{1, 1}, {70, 3}};
    for_each_image(Target::GpuWithGroupsOf7, DataType::U8, shapes, validate_kernel);
    for_each_image(Target::GpuWithoutAtomics, DataType::U8, shapes, validate_kernel);
    for_each_image(Target::GpuWithGroupsOf7, DataType::F32, shapes, validate_min_max);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
