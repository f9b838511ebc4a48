#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRegions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/Faults.h"
#include "tests/validation/fixtures/Targets.h"
#include "tests/validation/framework/Messages.h"

#include <cmath>
#include <list>
#include <map>

namespace arm_compute::test
{
namespace
{
using Numbers = std::vector<double>;
constexpr size_t width = 3;
constexpr size_t height = 2;
/** As the width and the number of quantiles, so that no size tells where an output has its frames. */
constexpr size_t capacity = 3;

CLRuntimeContext *context()
{
    return context_of(native_target());
}

CLTensor tensor_of(const HostTensor &values)
{
    CLTensor tensor(context());
    tensor.allocator()->init(info_for(values));
    tensor.allocator()->allocate();
    CLAccessor(tensor).write(values);
    return tensor;
}

CLTensor flat_frame(double value)
{
    return tensor_of(HostTensor(TensorShape(width, height), DataType::U8, 1, value));
}

void push(CLFrameRing &ring, const CLTensor &frame)
{
    ring.push(&frame);
}

/** An image for each of @p keys, whose pixels are below @p limit and differ from key to key. */
CLTensor images_of(const std::vector<size_t> &keys, size_t limit = 101)
{
    HostTensor values(TensorShape(width, height, keys.size()), DataType::U8);
    for (size_t i = 0; i < values.size(); ++i)
    {
        const size_t pixel = i % (width * height);
        values[i] = static_cast<double>((keys[i / (width * height)] + 1) * (pixel * pixel + 37) % limit);
    }
    return tensor_of(values);
}

/** What a function is configured with: frames, and a mask and a number for the slot of each. */
struct Arguments
{
    Arguments(const ICLTensor *frames, const std::vector<size_t> &slots) : input(frames), mask(images_of(slots, 5))
    {
        for (const size_t slot : slots)
        {
            numbers.push_back(static_cast<double>(slot + 1));
        }
    }

    CLTensor *output()
    {
        return &outputs.emplace_back(context());
    }

    const ICLTensor *input;
    CLTensor mask;
    Numbers numbers;
    std::list<CLTensor> outputs;
};

using Run = std::function<Numbers()>;

template <typename Function, typename Read, typename... Options>
Run with_result(Read read, const Options &...options)
{
    const auto function = std::make_shared<Function>(context());
    function->configure(options...);
    return [function, read]
    {
        function->run();
        return read(*function);
    };
}

template <typename Function, typename... Options>
Run with_outputs(const Options &...options)
{
    return with_result<Function>([](const Function & /*function*/) { return Numbers(); }, options...);
}

Numbers read_statistics(const CLStatistics &function)
{
    const StatisticsResult result = function.result();
    Numbers numbers{static_cast<double>(result[0].count()), result[0].sum()};
    for (size_t image = 0; image < result.num_images(); ++image)
    {
        numbers.push_back(result.image(image).region(result.num_regions() - 1)[0].sum());
    }
    return numbers;
}

const std::map<std::string, Run (*)(Arguments &)> functions{
    {"statistics",
     [](Arguments &a)
     {
         return with_result<CLStatistics>(read_statistics, a.input, &a.mask, StatisticsInfo(Statistic::Sum));
     }},
    {"statistics of labels",
     [](Arguments &a)
     {
         return with_result<CLStatistics>(read_statistics, a.input, nullptr, nullptr,
                                          CLRegions::tiles(width, height, {1, 2}, context()),
                                          StatisticsInfo(Statistic::Sum));
     }},
    {"histogram",
     [](Arguments &a)
     {
         const auto read = [](const CLHistogram &function)
         {
             const std::vector<uint64_t> counts = function.result()[0].counts();
             return Numbers(counts.begin(), counts.end());
         };
         return with_result<CLHistogram>(read, a.input, HistogramInfo());
     }},
    {"quantiles",
     [](Arguments &a)
     {
         return with_result<CLQuantiles>([](const CLQuantiles &function) { return function.result()[0].quantiles(); },
                                         a.input, QuantilesInfo({0, 0.5, 1}));
     }},
    {"clipping",
     [](Arguments &a)
     {
         return with_result<CLSigmaClip>([](const CLSigmaClip &function)
                                         { return Numbers{function.result()[0].mean()}; },
                                         a.input, nullptr, a.output(), SigmaClipInfo(1.5));
     }},
    {"statistics down the frames",
     [](Arguments &a)
     {
         AxisStatisticsOutputs outputs;
         outputs.mean = a.output();
         outputs.max_index = a.output();
         return with_outputs<CLAxisStatistics>(a.input, &a.mask, ReductionAxes({2}), outputs);
     }},
    {"statistics of each frame",
     [](Arguments &a)
     {
         AxisStatisticsOutputs outputs;
         outputs.mean = a.output();
         outputs.mean_remainder = a.output();
         return with_outputs<CLAxisStatistics>(a.input, &a.mask, ReductionAxes({0, 1}), outputs);
     }},
    {"quantiles of each frame's columns",
     [](Arguments &a)
     {
         QuantilesOutputs outputs;
         outputs.quantiles = a.output();
         outputs.count = a.output();
         return with_outputs<CLQuantiles>(a.input, nullptr, ReductionAxes({1}, false), outputs,
                                          QuantilesInfo({0, 0.5, 1}));
     }},
    {"clipping with corrections",
     [](Arguments &a)
     {
         SigmaClipOutputs outputs;
         outputs.mean = a.output();
         outputs.rejected = a.output();
         return with_outputs<CLSigmaClip>(a.input, nullptr, ReductionAxes({2}), outputs, SigmaClipInfo(1.2),
                                          FrameCorrection{a.numbers});
     }},
    {"regions",
     [](Arguments &a)
     {
         RegionOutputs outputs;
         outputs.mean = a.output();
         return with_outputs<CLRegionStatistics>(a.input, &a.mask, CLRegions::tiles(width, height, {3, 1}, context()),
                                                 outputs, RegionStatisticsInfo());
     }},
    {"standardising", [](Arguments &a)
     {
         StandardizeInfo info;
         info.layout = FeatureLayout::NCHW;
         return with_outputs<CLStandardize>(a.input, static_cast<ICLTensor *>(a.output()), info);
     }}};

/** The result, and all that the run has written to the outputs. */
Numbers everything_from(const Run &run, Arguments &arguments)
{
    constexpr uint8_t unwritten = 0x7B;
    for (CLTensor &output : arguments.outputs)
    {
        output.allocator()->allocate();
        const CLAccessor mapped(output);
        std::fill_n(output.buffer(), output.info()->total_size(), unwritten);
    }
    Numbers numbers = run();
    for (CLTensor &output : arguments.outputs)
    {
        const double absent = decode(output.info()->data_type(), uint64_t{0x0101010101010101} * unwritten);
        const HostTensor values = CLAccessor(output).read();
        std::remove_copy(values.begin(), values.end(), std::back_inserter(numbers), absent);
    }
    std::replace_if(
        numbers.begin(), numbers.end(), [](double number) { return std::isnan(number); }, inf);
    return numbers;
}

void fail_to_push(CLFrameRing &ring)
{
    const CLTensor frame = flat_frame(255);
    Fault fault(Call::Flush, 0, CL_OUT_OF_HOST_MEMORY);
    BOOST_CHECK_THROW(fault.during([&] { ring.push(&frame); }), CLError);
}

/** The mean along the last axis of a ring's tensor, which is that of its frames. */
struct MeanOfRing
{
    explicit MeanOfRing(const ICLTensor *frames) : mean(context()), function(context())
    {
        AxisStatisticsOutputs outputs;
        outputs.mean = &mean;
        function.configure(frames, nullptr, {-1}, outputs);
        mean.allocator()->allocate();
    }

    double operator()()
    {
        function.run();
        return CLAccessor(mean).read()[width * height - 1];
    }

    CLTensor mean;
    CLAxisStatistics function;
};
} // namespace

BOOST_AUTO_TEST_SUITE(FrameRing)

BOOST_AUTO_TEST_CASE(TheMeanIsThatOfTheFramesHeld, *boost::unit_test::label("portable"))
{
    CLFrameRing ring(*flat_frame(0).info(), 16, context());
    MeanOfRing early(ring.tensor());
    BOOST_TEST(std::isnan(early()));
    push(ring, flat_frame(10));
    BOOST_TEST(early() == 10);
    push(ring, flat_frame(30));
    MeanOfRing late(ring.tensor());
    BOOST_TEST(early() == 20);
    BOOST_TEST(late() == 20);

    for (int i = 0; i < 17; ++i)
    {
        push(ring, flat_frame(i));
    }
    BOOST_TEST(late() == 8.5);
    ring.clear();
    push(ring, flat_frame(200));
    BOOST_TEST(early() == 200);
    BOOST_TEST(late() == 200);
}

BOOST_AUTO_TEST_CASE(EveryFunctionSeesWhatItWouldInATensorOfTheFramesHeld)
{
    for (const auto &[name, configure] : functions)
    {
        BOOST_TEST_INFO_SCOPE(name);
        CLFrameRing ring(*flat_frame(0).info(), capacity, context());
        Arguments of_ring(ring.tensor(), {0, 1, 2});
        const Run run = configure(of_ring);
        const auto check =
            [&, configure = configure](const std::vector<size_t> &frames, const std::vector<size_t> &slots)
        {
            const CLTensor held = images_of(frames);
            Arguments plain(&held, slots);
            BOOST_TEST(everything_from(run, of_ring) == everything_from(configure(plain), plain),
                       boost::test_tools::per_element());
        };

        for (const size_t frame : {0, 1, 2, 3})
        {
            push(ring, images_of({frame}));
        }
        check({3, 1, 2}, {0, 1, 2});
        fail_to_push(ring);
        check({3, 2}, {0, 2});
        push(ring, images_of({4}));
        check({3, 4, 2}, {0, 1, 2});

        ring.clear();
        check({}, {});
        push(ring, images_of({5}));
        check({5}, {0});
        push(ring, images_of({6}));
        check({5, 6}, {0, 1});
    }
}

BOOST_AUTO_TEST_CASE(AFailedPushMayEmptyAnySlot)
{
    CLFrameRing ring(*flat_frame(0).info(), capacity, context());
    MeanOfRing mean(ring.tensor());
    push(ring, flat_frame(0));
    fail_to_push(ring);
    BOOST_TEST(mean() == 0);
    push(ring, flat_frame(10));
    for (const double newest : {20, 30, 40, 50})
    {
        push(ring, flat_frame(newest));
        fail_to_push(ring);
        BOOST_TEST(mean() == newest - 5);
    }
}

BOOST_AUTO_TEST_CASE(ARingThatStaysFullIsNotPlannedAgain)
{
    CLFrameRing ring(*flat_frame(0).info(), capacity, context());
    MeanOfRing mean(ring.tensor());
    const CLTensor frame = flat_frame(7);
    for (size_t i = 0; i < capacity; ++i)
    {
        ring.push(&frame);
        mean();
    }
    Fault new_kernels(Call::Kernel, Fault::never, CL_OUT_OF_HOST_MEMORY);
    new_kernels.during(
        [&]
        {
            ring.push(&frame);
            BOOST_TEST(mean() == 7);
        });
    BOOST_TEST(new_kernels.calls_seen() == 0U);
}

BOOST_AUTO_TEST_CASE(LayersAndSubTensorsSeeTheFramesHeld)
{
    CLFrameRing ring(*flat_frame(0).info(), capacity, context());
    // The Arm Compute Library's signatures take no constant tensors.
    auto *frames = const_cast<ICLTensor *>(ring.tensor());
    CLTensor output(context());
    CLReduceMean layer(context());
    layer.configure(frames, Coordinates(2), true, &output);
    output.allocator()->allocate();
    BOOST_TEST(fails_saying("CLReduceMean: the ring holds no frame", [&] { layer.run(); }));

    push(ring, flat_frame(10));
    push(ring, flat_frame(30));
    layer.run();
    BOOST_TEST(CLAccessor(output).read()[0] == 20);
    const CLSubTensor later(frames, TensorShape(width, height, 2), Coordinates(0, 0, 1));
    BOOST_TEST(MeanOfRing(&later)() == 30);
}

BOOST_AUTO_TEST_CASE(AsAVideoTheTensorEndsWithTheFramesHeld)
{
    CLFrameRing ring(*flat_frame(0).info(), capacity, context());
    CLTensor positions(context());
    CLPatchSearch search(context());
    search.configure(ring.tensor(), &positions, nullptr, PatchSearchInfo(1, 3));
    positions.allocator()->allocate();
    push(ring, flat_frame(10));
    search.set_frame(1);
    BOOST_TEST(fails_saying("there is no frame 1", [&] { search.run(); }));

    push(ring, flat_frame(10));
    push(ring, flat_frame(10));
    fail_to_push(ring);
    BOOST_TEST(fails_saying("a failed push has emptied a slot", [&] { search.run(); }));
}

BOOST_AUTO_TEST_CASE(TwoRingsMustHoldTheSameSlots)
{
    CLFrameRing frames(*flat_frame(0).info(), capacity, context());
    CLFrameRing masks(*flat_frame(0).info(), capacity, context());
    CLStatistics statistics(context());
    statistics.configure(frames.tensor(), masks.tensor(), StatisticsInfo(Statistic::Sum));
    push(frames, flat_frame(10));
    push(masks, flat_frame(1));
    BOOST_TEST(statistics.run_async().result()[0].sum() == 60);

    push(frames, flat_frame(30));
    BOOST_TEST(fails_saying("two rings, which hold 2 of 3 and 1 of 3 frames", [&] { statistics.run(); }));
    BOOST_TEST(fails_saying("there is no result", [&] { statistics.result(); }));
    push(masks, flat_frame(1));
    BOOST_TEST(statistics.run_async().result()[0].sum() == 240);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
