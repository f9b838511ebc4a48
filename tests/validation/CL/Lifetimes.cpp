#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "src/runtime/CL/statistics/StatisticsEngine.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <array>
#include <future>
#include <memory>

namespace arm_compute::test
{
namespace
{
constexpr std::array<Target, 3> targets{Target::Cpu, Target::DesktopGpu, Target::GpuWithoutAtomics};

/** Different frames of one layout, each in its own buffer, as a camera delivers them. */
class Camera
{
public:
    Camera(CLRuntimeContext *context, const TensorShape &shape, size_t num_frames) : _tensor(context)
    {
        Random random(shape[0]);
        for (size_t frame = 0; frame < num_frames; ++frame)
        {
            const Values kind = all_kinds_of_values()[frame % all_kinds_of_values().size()];
            const HostTensor values = random_tensor(shape, DataType::F32, 1, random, kind);
            _buffers.push_back(PlacedTensor(context, values).get()->cl_buffer());
            _expected.push_back(reference::statistics({&values}));
        }
        _tensor.allocator()->init(TensorInfo(shape, Format::F32));
    }

    CLTensor *tensor()
    {
        return &_tensor;
    }
    /** Frames come round again. */
    void show(size_t frame)
    {
        _tensor.allocator()->import_memory(_buffers[frame % _buffers.size()]).throw_if_error();
    }
    const reference::BatchStatistics &expected(size_t frame) const
    {
        return _expected[frame % _expected.size()];
    }

private:
    CLTensor _tensor;
    std::vector<cl::Buffer> _buffers;
    std::vector<reference::BatchStatistics> _expected;
};

void validate_rotation(Target target, const TensorShape &shape, size_t num_runs)
{
    BOOST_TEST_INFO_SCOPE(name_of(target));
    Camera camera(context_of(target), shape, 7);
    CLStatistics function(context_of(target));
    function.configure(camera.tensor());
    std::vector<CLAsyncResult<StatisticsResult>> runs;
    for (size_t frame = 0; frame < num_runs; ++frame)
    {
        camera.show(frame);
        runs.push_back(function.run_async());
    }
    validate(function.result(), camera.expected(num_runs - 1));
    for (size_t frame = num_runs; frame-- > 0;)
    {
        validate(runs[frame].result(), camera.expected(frame));
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(Lifetimes)

BOOST_AUTO_TEST_CASE(RunsInFlightOnRotatingBuffers)
{
    for (const Target target : targets)
    {
        validate_rotation(target, TensorShape(301, 40, 2), 100);
    }
}

BOOST_AUTO_TEST_CASE(RunsInFlightOnTinyFrames, *label("portable") * label("oclgrind"))
{
    validate_rotation(Target::GpuWithGroupsOf7, TensorShape(41, 3), 7);
}

BOOST_AUTO_TEST_CASE(RunOnlyEnqueues)
{
    for (const Target target : targets)
    {
        Camera camera(context_of(target), TensorShape(99, 9), 3);
        CLStatistics function(context_of(target));
        function.configure(camera.tensor());
        camera.show(0);
        const CLAsyncResult<StatisticsResult> early = function.run_async();
        check_cl(early.event().wait(), "wait for a run");

        std::vector<CLAsyncResult<StatisticsResult>> held;
        {
            const Gate gate(context_of(target)->scheduler());
            for (size_t frame = 1; frame <= 20; ++frame)
            {
                camera.show(frame);
                function.run();
                held.push_back(function.run_async());
            }
            BOOST_TEST(!held.front().is_ready());
            BOOST_TEST(early.is_ready());
            validate(early.result(), camera.expected(0));
        }
        for (size_t i = 0; i < held.size(); ++i)
        {
            validate(held[i].result(), camera.expected(i + 1));
        }
    }
}

BOOST_AUTO_TEST_CASE(ResultsOutliveRunsFunctionsAndTensors)
{
    CLRuntimeContext *context = context_of(native_target());
    auto camera = std::make_unique<Camera>(context, TensorShape(200, 30), 3);
    auto function = std::make_unique<CLStatistics>(context);
    const std::vector<reference::BatchStatistics> expected{camera->expected(0), camera->expected(1)};
    camera->show(0);
    function->configure(camera->tensor());
    function->run();
    const StatisticsResult finished = function->result();

    auto gate = std::make_unique<Gate>(context->scheduler());
    camera->show(1);
    const CLAsyncResult<StatisticsResult> pending = function->run_async();
    camera->show(2);
    function->run_async();
    // The gate opens first, since a function may wait for its abandoned runs as it ends.
    gate.reset();
    function.reset();
    camera.reset();

    validate(pending.result(), expected[1]);
    validate(pending.result(), expected[1]);
    validate(finished, expected[0]);
}

BOOST_AUTO_TEST_CASE(FunctionsMoveAndAreConfiguredAgain)
{
    CLRuntimeContext *context = context_of(native_target());
    Camera small(context, TensorShape(9, 9), 2);
    Camera large(context, TensorShape(150, 20, 5), 1);
    small.show(0);
    large.show(0);

    CLStatistics first(context);
    first.configure(small.tensor());
    first.run();
    CLStatistics second(std::move(first));
    validate(second.result(), small.expected(0));

    small.show(1);
    const CLAsyncResult<StatisticsResult> before = second.run_async();
    second.configure(context->compile_context(), large.tensor(), nullptr, nullptr);
    CLStatistics third;
    third = std::move(second);
    third.run();
    validate(third.result(), large.expected(0));
    validate(before.result(), small.expected(1));
}

BOOST_AUTO_TEST_CASE(TensorsAreAllocatedAfterConfigure)
{
    for (const Target target : datasets::launch_shapes())
    {
        const Variant variant{target, DataType::U8, 3, Masked, datasets::moments};
        Random random(seed_of(variant));
        const HostTensor values = random_tensor(TensorShape(75, 13, 2), variant.type, variant.num_channels, random);
        const HostTensor selection = random_mask(TensorShape(75, 13), random);
        CLTensor input(context_of(target));
        CLTensor mask(context_of(target));
        input.allocator()->init(info_for(values));
        mask.allocator()->init(info_for(selection));
        CLStatistics function(context_of(target));
        function.configure(&input, &mask, StatisticsInfo(variant.statistics));

        // A later kernel may move every pixel.
        input.info()->extend_padding(PaddingSize(1, 70, 2, 3));
        input.allocator()->allocate();
        mask.allocator()->allocate();
        CLAccessor(input).write(values);
        CLAccessor(mask).write(selection);
        function.run();

        BOOST_TEST_INFO_SCOPE(name_of(target));
        validate(function.result(), reference::statistics({&values, nullptr, &selection}), variant.statistics);
        const HostTensor after = CLAccessor(input).read();
        BOOST_TEST(std::equal(values.begin(), values.end(), after.begin()));
    }
}

BOOST_AUTO_TEST_CASE(APaddedTensorImportsADenseBuffer)
{
    Camera camera(context_of(Target::DesktopGpu), TensorShape(75, 13), 1);
    CLStatistics function(context_of(Target::DesktopGpu));
    function.configure(camera.tensor());
    camera.tensor()->allocator()->allocate();
    BOOST_TEST(camera.tensor()->info()->has_padding());
    CLAccessor(*camera.tensor()).write(tiled(TensorShape(75, 13), DataType::F32, {2}));
    function.run();
    validate(function.result()[0].sum(), 2 * 75 * 13);

    camera.show(0);
    function.run();
    validate(function.result(), camera.expected(0));
}

BOOST_AUTO_TEST_CASE(ThreadsRunTheirOwnFunctions)
{
    constexpr size_t num_threads = 4;
    constexpr size_t num_runs = 30;
    CLRuntimeContext *shared = context_of(native_target());
    CLRuntimeContext *other = context_of(Target::GpuWithoutAtomics);
    std::vector<std::unique_ptr<Camera>> cameras;
    std::vector<std::future<std::vector<StatisticsResult>>> threads;
    for (size_t thread = 0; thread < num_threads; ++thread)
    {
        cameras.push_back(std::make_unique<Camera>(thread == 0 ? other : shared, TensorShape(100 + thread, 20), 3));
    }
    const auto work = [](Camera *camera)
    {
        CLStatistics function(camera->tensor()->context());
        function.configure(camera->tensor());
        std::vector<StatisticsResult> results;
        for (size_t frame = 0; frame < num_runs; ++frame)
        {
            camera->show(frame);
            function.run();
            results.push_back(function.result());
        }
        return results;
    };
    threads.reserve(num_threads);
    for (const std::unique_ptr<Camera> &camera : cameras)
    {
        threads.push_back(std::async(std::launch::async, work, camera.get()));
    }
    for (size_t thread = 0; thread < num_threads; ++thread)
    {
        const std::vector<StatisticsResult> results = threads[thread].get();
        for (size_t frame = 0; frame < num_runs; ++frame)
        {
            validate(results[frame], cameras[thread]->expected(frame));
        }
    }
}

BOOST_AUTO_TEST_CASE(RunsAllocateAndCompileNothing)
{
    for (const Target target : targets)
    {
        const CLCompileContext &compile_context = context_of(target)->compile_context();
        Camera camera(context_of(target), TensorShape(300, 50), 2);
        CLStatistics function(context_of(target));
        const size_t buffers_before_configure = num_buffers_created();
        function.configure(camera.tensor());
        const size_t buffers = num_buffers_created();
        const size_t programs = compile_context.num_programs_built();
        BOOST_TEST(buffers > buffers_before_configure);

        for (size_t frame = 0; frame < 10; ++frame)
        {
            camera.show(frame);
            function.run();
            validate(function.result(), camera.expected(frame));
        }
        {
            const Gate gate(context_of(target)->scheduler());
            for (size_t frame = 0; frame < 10; ++frame)
            {
                camera.show(frame);
                function.run();
            }
        }
        BOOST_TEST_INFO_SCOPE(name_of(target));
        validate(function.result(), camera.expected(9));
        BOOST_TEST(num_buffers_created() == buffers);
        BOOST_TEST(compile_context.num_programs_built() == programs);
    }
}

BOOST_AUTO_TEST_CASE(NewSizesLayoutsAndThresholdsCompileNothing)
{
    for (const Target target : datasets::launch_shapes())
    {
        const Variant variant{target, DataType::F32, 1, Masked | Omitting | Ignoring | Ranged};
        validate_variant(variant, {{8, 8}});
        const size_t programs = context_of(target)->compile_context().num_programs_built();
        validate_variant(variant, {{1, 1}, {333, 77}, {20, 3, 9, 2}});
        BOOST_TEST(context_of(target)->compile_context().num_programs_built() == programs);
    }
}

BOOST_AUTO_TEST_CASE(ScratchStaysUnderOneMebibyte)
{
    for (const Target target : targets)
    {
        for (const TensorShape &shape : {TensorShape(1, 1), TensorShape(16384, 4096), TensorShape(1, 1 << 24)})
        {
            // The widest totals there are. Nothing runs, so the image needs no memory.
            CLTensor image(context_of(target));
            image.allocator()->init(TensorInfo(shape, 4, DataType::F64));
            StatisticsEngine engine("StatisticsEngine", context_of(target));
            engine.configure(engine.default_compile_context(), {&image, &image}, {StatisticsInfo(), true});
            BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << to_string(shape));
            BOOST_TEST(engine.scratch_bytes() > 0U);
            BOOST_TEST(engine.scratch_bytes() < 1U << 20);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
