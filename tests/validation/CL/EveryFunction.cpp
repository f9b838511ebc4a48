// Every function once, with few kernel builds: the cases that run under each device profile.
#include "arm_compute/runtime/CL/CLArray.h"
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/CLMeanStdDevKernel.h"
#include "tests/validation/fixtures/AxisFixture.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/fixtures/VideoFixture.h"
#include "tests/validation/reference/Order.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <cmath>

namespace arm_compute::test
{
namespace
{
constexpr Target target = Target::AsItIs;

CLRuntimeContext *context()
{
    return context_of(target);
}

/** Several work-groups, and rows that end inside a block, unless there is no time for that. */
TensorShape image_shape()
{
    return is_simulator() ? TensorShape(70, 3) : TensorShape(1031, 67);
}

/** Values from 20 to 59, with an outlier now and then. */
struct Image
{
    Image(DataType type, const TensorShape &shape = image_shape())
        : values(generate(shape, type, 1,
                          [random = Random(1)]() mutable
                          { return static_cast<double>(random.one_in(40) ? 250 : 20 + random.below(40)); })),
          tensor(context(), values, {0, 12})
    {
    }

    std::vector<double> all() const
    {
        return {values.begin(), values.end()};
    }
    reference::SetStatistics statistics() const
    {
        return reference::statistics({&values}).total.pooled;
    }
    std::vector<reference::Line> lines(int axis) const
    {
        return reference::lines_of({&values}, {}, {axis});
    }

    HostTensor values;
    PlacedTensor tensor;
};

template <typename Function, typename... Arguments>
auto result_of(const Arguments &...arguments)
{
    Function function(context());
    function.configure(arguments...);
    function.run();
    return function.result();
}

/** What @p output, which is among the @p arguments, holds after a run. */
template <typename Function, typename... Arguments>
std::vector<double> output_of(LineOutput &output, const Arguments &...arguments)
{
    Function function(context());
    function.configure(arguments...);
    output.allocate();
    function.run();
    return output.read();
}

std::vector<double> kept_of(const std::vector<double> &values, const SigmaClipInfo &info)
{
    const reference::Clipping clipping = reference::sigma_clip(values, info);
    BOOST_REQUIRE(clipping.is_certain);
    std::vector<double> kept;
    for (size_t i = 0; i < values.size(); ++i)
    {
        if (!clipping.rejected[i])
        {
            kept.push_back(values[i]);
        }
    }
    return kept;
}

using LineValue = std::function<double(const std::vector<double> &)>;

void expect_lines(const char *what, const std::vector<double> &actual, const std::vector<reference::Line> &lines,
                  const LineValue &expected, double relative_tolerance = 0)
{
    BOOST_REQUIRE(actual.size() == lines.size());
    Verdict verdict;
    for (size_t i = 0; i < lines.size(); ++i)
    {
        const double wanted = expected(lines[i].values);
        verdict.expect(what, i, actual[i], wanted, relative_tolerance * wanted);
    }
    verdict.deliver();
}

/** Each value of @p image must have become `(value - shift) / scale`, of its row or of the whole image. */
void expect_normalised(const char *what, const std::vector<double> &actual, const Image &image, bool by_row,
                       bool is_centred)
{
    Verdict verdict;
    const reference::SetStatistics whole = image.statistics();
    for (const reference::Line &row : image.lines(0))
    {
        const reference::SetStatistics set = by_row ? reference::statistics_of(row.values, DataType::F32) : whole;
        for (const size_t place : row.places)
        {
            const double value = image.values[place];
            const double wanted = is_centred ? (value - set.mean) / set.stddev.below : value / set.l2_norm.below;
            verdict.expect(what, place, actual.at(place), wanted, 2e-6 * (is_centred ? 1 + std::abs(wanted) : wanted));
        }
    }
    verdict.deliver();
}

double sum_of(const std::vector<double> &values)
{
    return reference::statistics_of(values, DataType::F32).sum;
}

double mean_of(const std::vector<double> &values)
{
    return sum_of(values) / static_cast<double>(values.size());
}

HostTensor small_video()
{
    return Image(DataType::U8, is_simulator() ? TensorShape(6, 5, 2) : TensorShape(45, 30, 3)).values;
}
} // namespace

BOOST_AUTO_TEST_SUITE(EveryFunction, *label("profiles"))

BOOST_AUTO_TEST_CASE(Statistics, *label("limits"))
{
    Random random(1);
    for (const Variant &variant : {Variant{target, DataType::U8, 1, Masked}, Variant{target, DataType::F32}})
    {
        validate_problem(target, random_problem(variant, image_shape(), random, Values::Outliers));
        validate_problem(target, random_problem(variant, {19, 2, 2}, random, Values::Edges));
    }
}

// These take the most local memory, and need no fp64.
BOOST_AUTO_TEST_CASE(TheLargestTotals, *label("limits"))
{
    Random random(2);
    validate_problem(target, random_problem({target, DataType::F64, 4}, {9, 2}, random, Values::AnyFinite));
}

BOOST_AUTO_TEST_CASE(ThinFunctions)
{
    Image image(DataType::U8);
    CLTensor *input = image.tensor.get();
    const reference::SetStatistics expected = image.statistics();
    validate(result_of<CLSum>(input)[0], expected.sum);
    validate(result_of<CLNorm>(input).value(), expected.l2_norm);
    BOOST_TEST(result_of<CLCountNonZero>(input).total() == expected.nonzero);

    float mean = 0;
    float stddev = 0;
    CLMeanStdDev moments(context());
    moments.configure(input, &mean, &stddev);
    moments.run();
    validate(mean, static_cast<float>(expected.mean));
    validate(stddev, static_cast<float>(expected.stddev.below));

    const CLCompileContext &compiler = context()->compile_context();
    cl::Buffer sum(compiler.context(), CL_MEM_READ_WRITE, sizeof(cl_ulong));
    float kernels_mean = 0;
    CLMeanStdDevKernel kernel;
    kernel.configure(compiler, input, &kernels_mean, &sum);
    context()->scheduler().enqueue(kernel);
    validate(kernels_mean, static_cast<float>(expected.mean));

    int32_t min = 0;
    int32_t max = 0;
    uint32_t min_count = 0;
    CLCoordinates2DArray places(1, context());
    CLMinMaxLocation extrema(context());
    extrema.configure(input, &min, &max, &places, nullptr, &min_count);
    extrema.run();
    BOOST_TEST((min == expected.min && max == expected.max));
    BOOST_TEST(min_count == std::count(image.values.begin(), image.values.end(), expected.min));
    places.map();
    BOOST_TEST((places.at(0).x == expected.min_location.x && places.at(0).y == expected.min_location.y));
    places.unmap();
}

// The first has more bins than local memory has room for, which would take a simulator half a minute.
BOOST_AUTO_TEST_CASE(Histograms, *label("limits"))
{
    Image image(DataType::U16);
    for (const size_t bins : {is_simulator() ? 256 : 20000, 7})
    {
        const HistogramInfo info(bins, ValueRange{0, 256});
        BOOST_CHECK(result_of<CLHistogram>(image.tensor.get(), info)[0].counts() ==
                    reference::bin_counts(image.all(), reference::bin_edges(image.all(), info)));
    }
}

BOOST_AUTO_TEST_CASE(Equalising)
{
    PlacedTensor input(context(), tiled({1032, 9}, DataType::U8, {10, 11, 12, 90}));
    LineOutput output(context());
    output.get()->allocator()->init(TensorInfo(1032, 9, Format::U8));
    const HostTensor expected = tiled({1032, 9}, DataType::U8, {0, 85, 170, 255});
    const std::vector<double> actual = output_of<CLEqualizeHistogram>(output, input.get(), output.get());
    BOOST_CHECK(std::equal(actual.begin(), actual.end(), expected.begin(), expected.end()));
}

BOOST_AUTO_TEST_CASE(Quantiles, *label("limits"))
{
    Image image(DataType::F32);
    const std::vector<double> found =
        result_of<CLQuantiles>(image.tensor.get(), QuantilesInfo({0.5, 1}))[0].quantiles();
    BOOST_TEST(found == std::vector<double>({reference::median(image.all()), 250}));
}

BOOST_AUTO_TEST_CASE(ClippingAnImage)
{
    Image image(DataType::F32);
    const std::vector<double> kept = kept_of(image.all(), SigmaClipInfo());
    const ClippedChannel clipped = result_of<CLSigmaClip>(image.tensor.get())[0];
    BOOST_TEST(kept.size() < image.values.size());
    BOOST_TEST(clipped.count() == kept.size());
    validate(clipped.mean(), mean_of(kept));
    validate(clipped.median(), reference::median(kept));
}

BOOST_AUTO_TEST_CASE(AlongAxes, *label("limits"))
{
    Image image(DataType::F32);
    for (const int axis : {0, 1})
    {
        LineOutput sums(context());
        AxisStatisticsOutputs outputs;
        outputs.sum = sums.get();
        expect_lines("sum",
                     output_of<CLAxisStatistics>(sums, image.tensor.get(), nullptr, ReductionAxes{axis}, outputs),
                     image.lines(axis), sum_of, 0x1p-22);
    }
}

// Several lanes hold each row, and pass its values through local memory.
BOOST_AUTO_TEST_CASE(RanksAlongAnAxis, *label("limits"))
{
    Image image(DataType::F32, is_simulator() ? TensorShape(70, 1) : TensorShape(301, 67));
    LineOutput medians(context());
    QuantilesOutputs quantiles;
    quantiles.median = medians.get();
    expect_lines("median", output_of<CLQuantiles>(medians, image.tensor.get(), nullptr, ReductionAxes{0}, quantiles),
                 image.lines(0), reference::median);
}

BOOST_AUTO_TEST_CASE(ClippingAStack)
{
    Image stack(DataType::F32, {37, 9, 16});
    LineOutput counts(context());
    SigmaClipOutputs outputs;
    outputs.count = counts.get();
    expect_lines("count", output_of<CLSigmaClip>(counts, stack.tensor.get(), nullptr, ReductionAxes{2}, outputs),
                 stack.lines(2),
                 [](const auto &line) { return static_cast<double>(kept_of(line, SigmaClipInfo()).size()); });
}

BOOST_AUTO_TEST_CASE(Layers)
{
    Image image(DataType::F32);
    CLTensor *input = image.tensor.get();
    LineOutput sums(context());
    expect_lines("sum", output_of<CLReductionOperation>(sums, input, sums.get(), 0U, ReductionOperation::SUM),
                 image.lines(0), sum_of, 0x1p-22);
    LineOutput means(context());
    expect_lines("mean", output_of<CLReduceMean>(means, input, Coordinates(0), true, means.get()), image.lines(0),
                 mean_of, 0x1p-22);
    LineOutput indices(context());
    expect_lines("index",
                 output_of<CLArgMinMaxLayer>(indices, input, 0, indices.get(), ReductionOperation::ARG_IDX_MAX),
                 image.lines(0),
                 [](const auto &line)
                 { return static_cast<double>(std::max_element(line.begin(), line.end()) - line.begin()); });
}

BOOST_AUTO_TEST_CASE(Normalising)
{
    Image image(DataType::F32);
    CLTensor *input = image.tensor.get();
    LineOutput whole(context());
    expect_normalised("standardised", output_of<CLStandardize>(whole, input, whole.get()), image, false, true);
    LineOutput rows(context());
    expect_normalised("normalised", output_of<CLMeanStdDevNormalizationLayer>(rows, input, rows.get()), image, true,
                      true);
    LineOutput units(context());
    expect_normalised("unit", output_of<CLL2NormalizeLayer>(units, input, units.get(), 0), image, true, false);
}

BOOST_AUTO_TEST_CASE(Regions)
{
    Image image(DataType::F32);
    const HostTensor labels = tiled(image_shape(), DataType::U8, {0, 1, 1, 2, 0});
    PlacedTensor placed(context(), labels);
    std::vector<reference::Line> regions(3);
    for (size_t i = 0; i < labels.size(); ++i)
    {
        regions[static_cast<size_t>(labels[i])].values.push_back(image.values[i]);
    }
    LineOutput means(context());
    RegionOutputs outputs;
    outputs.mean = means.get();
    const CLRegions grouping(placed.get(), std::nullopt, context());
    expect_lines("mean", output_of<CLRegionStatistics>(means, image.tensor.get(), nullptr, grouping, outputs), regions,
                 mean_of, 0x1p-22);
}

BOOST_AUTO_TEST_CASE(SearchAndGather, *label("limits"))
{
    reference::Search search{small_video(), PatchSearchInfo(4, is_simulator() ? 2 : 9), 1};
    search.info.step = 4;
    search.info.best = 3;
    const SearchResult found = run_search(search, {target});
    BOOST_TEST(find_fault(search, found, {}) == "");

    const PatchGatherInfo info(search.info, 3);
    const HostTensor features = run_gather(search.video, found.positions, info, {target});
    const HostTensor expected = reference::gather_patches(search.video, found.positions, info);
    BOOST_CHECK(std::equal(features.begin(), features.end(), expected.begin(), expected.end()));
}

BOOST_AUTO_TEST_CASE(Denoising)
{
    const HostTensor video = small_video();
    VideoDenoiseInfo info;
    info.patch_width = 4;
    info.window_width = 5;
    info.best = 3;
    info.sigma = run_denoise(video, info, {target}).sigma;
    // The video is all noise: 40 even levels, and outliers that bring its deviation to 35.
    BOOST_TEST(*info.sigma == 35.0, boost::test_tools::tolerance(0.3));

    const DenoiseResult actual = run_denoise(video, info, {target});
    const size_t last = video.num_images() - 1;
    const HostTensor expected = reference::denoise(video, last, info);
    Verdict verdict;
    for (size_t i = 0; i < expected.size(); ++i)
    {
        verdict.expect("pixel", i, actual.video[last * expected.size() + i], expected[i], 1);
    }
    verdict.deliver();
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
