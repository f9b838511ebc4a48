#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLMinMaxLocation.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <limits>

namespace arm_compute::test
{
namespace
{
using boost::test_tools::assertion_result;
using boost::unit_test::precondition;
using boost::unit_test::test_unit_id;

// The product is a little over 2^32.
constexpr size_t huge_width = 65521;
constexpr size_t huge_height = 65600;
constexpr uint64_t huge_count = uint64_t{huge_width} * huge_height;

assertion_result needs(bool condition, const char *what)
{
    assertion_result result(condition);
    result.message() << "it needs " << what;
    return result;
}

assertion_result has_wide_sizes(test_unit_id)
{
    return needs(sizeof(size_t) >= sizeof(uint64_t), "a 64-bit host");
}

assertion_result is_nightly(test_unit_id)
{
    return needs(datasets::is_full_run(), "CLSTAT_TEST_FULL=1");
}

assertion_result has_huge_buffers(test_unit_id)
{
    return needs(description_of(native_target()).max_allocation_size >= huge_count, "a buffer of more than 4 GiB");
}

std::vector<Target> huge_targets()
{
    return datasets::is_full_run() ? datasets::launch_shapes() : std::vector{native_target()};
}

/** Checks an image of huge_count pixels that are all 200, but for a 255 in the last. */
void validate_last_pixel_stands_out(const CLTensor &image)
{
    CLStatistics function(image.context());
    function.configure(&image);
    function.run();
    const ChannelStatistics statistics = function.result()[0];
    const PixelLocation last{static_cast<int64_t>(image.info()->dimension(0)) - 1,
                             static_cast<int64_t>(image.info()->dimension(1)) - 1, 0};
    BOOST_TEST(statistics.count() == huge_count);
    BOOST_TEST(statistics.nonzero() == huge_count);
    BOOST_TEST(statistics.integer_sum().to_string() == std::to_string((huge_count - 1) * 200 + 255));
    BOOST_TEST(statistics.integer_sqr_sum().to_string() == std::to_string((huge_count - 1) * 200 * 200 + 255 * 255));
    BOOST_TEST(text_of(statistics.min_location()) == "(0, 0, 0)");
    BOOST_TEST(text_of(statistics.max_location()) == text_of(last));
}

/** Each row starts one byte after the one above, so only the last pixel shows the buffer's last byte. */
void overlap_rows(CLTensor &image)
{
    HostTensor values = tiled(TensorShape(huge_width + huge_height - 1), DataType::U8, {200});
    values[values.size() - 1] = 255;
    TensorInfo info;
    info.init(TensorShape(huge_width, huge_height), Format::U8, Strides(1, 1), 0, values.size());
    image.allocator()->init(info);
    image.allocator()->import_memory(PlacedTensor(image.context(), values).get()->cl_buffer()).throw_if_error();
}
} // namespace

BOOST_AUTO_TEST_SUITE(LargeImages, *label("optimised"))

BOOST_AUTO_TEST_CASE(CameraFrames, *label("portable"))
{
    const TensorShape shape = datasets::is_full_run() ? TensorShape(1920, 1080) : TensorShape(640, 480);
    for (const Target target : datasets::launch_shapes())
    {
        Random random(1);
        validate_problem(target, dense_problem({target, DataType::F32}, shape, random, Values::Outliers));
    }
}

// A device that cuts long loops short gives too small a count.
BOOST_AUTO_TEST_CASE(MillionsOfPixels, *label("portable"))
{
    for (const Values kind : {Values::Typical, Values::AnyFinite})
    {
        Random random(2);
        Problem problem = dense_problem({native_target(), DataType::F32}, TensorShape(4099), random, kind);
        problem.repeats = 2000;
        validate_problem(native_target(), problem);
    }
}

BOOST_AUTO_TEST_CASE(MoreImagesThanAGridIsHigh)
{
    for (const Target target : datasets::launch_shapes())
    {
        Random random(3);
        const Problem problem(random_tensor(TensorShape(2, 1, 260, 255), DataType::U8, 1, random));
        const StatisticsResult result = compute(target, problem);
        size_t wrong_sums = 0;
        for (size_t image = 0; image < problem.input.num_images(); ++image)
        {
            const double sum = problem.input.at(0, 0, image) + problem.input.at(1, 0, image);
            wrong_sums += result.image(image)[0].sum() != sum ? 1 : 0;
        }
        BOOST_TEST_INFO_SCOPE(name_of(target));
        BOOST_TEST(wrong_sums == 0U);
    }
}

BOOST_AUTO_TEST_CASE(AnExtremumBeyondIndex2To32, *precondition(has_wide_sizes))
{
    for (const Target target : huge_targets())
    {
        BOOST_TEST_INFO_SCOPE(name_of(target));
        CLTensor image(context_of(target));
        overlap_rows(image);
        validate_last_pixel_stands_out(image);
    }
}

BOOST_AUTO_TEST_CASE(MoreThan2To32Ties, *precondition(is_nightly) * precondition(has_wide_sizes))
{
    CLTensor image(context_of(native_target()));
    overlap_rows(image);
    int32_t min = 0;
    int32_t max = 0;
    uint32_t min_count = 0;
    uint32_t max_count = 0;
    CLCoordinates2DArray max_places(2, image.context());
    CLMinMaxLocation function(image.context());
    function.configure(&image, &min, &max, nullptr, &max_places, &min_count, &max_count);
    function.run();
    BOOST_TEST(min_count == std::numeric_limits<uint32_t>::max());
    BOOST_TEST(max_count == 1U);
    max_places.map();
    BOOST_TEST(max_places.at(0).x == static_cast<int32_t>(huge_width) - 1);
    BOOST_TEST(max_places.at(0).y == static_cast<int32_t>(huge_height) - 1);
    max_places.unmap();
}

BOOST_AUTO_TEST_CASE(MoreThan2To32LargeValues, *precondition(is_nightly) * precondition(has_wide_sizes))
{
    for (Problem problem : {Problem(tiled(TensorShape(huge_width), DataType::F32, {0x1.fffffep127, 0x1.fffffep126})),
                            Problem(tiled(TensorShape(huge_width), DataType::U32, {4294967295.0}))})
    {
        problem.repeats = huge_height;
        validate_problem(native_target(), problem);
    }
}

BOOST_AUTO_TEST_CASE(ABufferBeyond4GiB,
                     *precondition(is_nightly) * precondition(has_wide_sizes) * precondition(has_huge_buffers))
{
    CLRuntimeContext *context = context_of(native_target());
    const auto size = static_cast<size_t>(huge_count);
    CLTensor memory(context);
    memory.allocator()->init(TensorInfo(TensorShape(size), Format::U8));
    memory.allocator()->allocate();
    memory.map();
    std::fill_n(memory.buffer(), size, uint8_t{200});
    memory.buffer()[size - 1] = 255;
    memory.unmap();

    for (const TensorShape &shape : {TensorShape(huge_width, huge_height), TensorShape(size)})
    {
        BOOST_TEST_INFO_SCOPE(to_string(shape));
        CLTensor image(context);
        image.allocator()->init(TensorInfo(shape, Format::U8));
        image.allocator()->import_memory(memory.cl_buffer()).throw_if_error();
        validate_last_pixel_stands_out(image);

        StatisticsInfo info;
        info.region = ImageRegion{shape[0] - 3, shape[1] - 1, 3, 1};
        CLStatistics function(context);
        function.configure(&image, info);
        function.run();
        validate(function.result()[0].sum(), 655);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
