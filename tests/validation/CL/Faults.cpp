#include "tests/validation/fixtures/Faults.h"

#include "arm_compute/core/CL/ICLKernel.h"
#include "arm_compute/runtime/CL/CLFrameRing.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLMeanStdDevNormalizationLayer.h"
#include "arm_compute/runtime/CL/functions/CLSum.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/Workload.h"
#include "tests/validation/framework/Messages.h"

#include <numeric>
#include <set>

namespace arm_compute::test
{
namespace
{
/** Runs @p step with the fault armed. If that throws, it must be the fault's own error, in words. */
bool is_stopped(Fault &fault, const std::function<void()> &step)
{
    try
    {
        fault.during(step);
        return false;
    }
    catch (const CLError &error)
    {
        BOOST_TEST(fault.has_struck(), error.what());
        BOOST_TEST(error.code() == fault.error());
        BOOST_TEST(says(error.what(), "cannot "));
        BOOST_TEST(says(error.what(), ": CL_"));
        return true;
    }
}

/** A function's life, from configure() to its end, with a fault somewhere. Returns whether that was reported. */
bool live_through(Fault &fault, Workload &workload, const Expected &expected)
{
    const bool may_regroup = fault.error() == CL_OUT_OF_RESOURCES;
    workload.renew();
    const Job &job = workload.job();
    bool was_reported = is_stopped(fault, job.configure);
    if (was_reported)
    {
        job.configure();
    }
    for (unsigned int turn = 0; turn < 3; ++turn)
    {
        // A configure() that fails leaves the one before in force.
        was_reported |= turn == 2 && is_stopped(fault, job.configure);
        unsigned int frame = turn % 2;
        workload.load(frame);
        const bool has_no_run = is_stopped(fault, job.run);
        if (has_no_run && job.result)
        {
            BOOST_TEST(fails_saying("call run()", job.result));
        }
        if (has_no_run || (job.result && is_stopped(fault, job.result)))
        {
            was_reported = true;
            // What the failed run may have summed would show in another frame.
            frame = 1 - frame;
            workload.load(frame);
            job.run();
        }
        BOOST_TEST(expected.difference(workload.numbers(), frame, may_regroup) == "");
    }
    job.run();
    fault.during([&] { workload.drop_function(); });
    return was_reported;
}

/** Up to @p most numbers below @p count, evenly spread from the first to the last. */
std::set<size_t> spread(size_t count, size_t most)
{
    std::set<size_t> some;
    for (size_t i = 0; i < std::min(count, most); ++i)
    {
        some.insert(count <= most ? i : i * (count - 1) / (most - 1));
    }
    return some;
}

/** Fails the calls of one kind in turn. Returns how many of those failures were reported. */
size_t sweep(Workload &workload, const Expected &expected, Call call, cl_int error, size_t most)
{
    Fault counter(call, Fault::never, error);
    live_through(counter, workload, expected);
    // A destructor has nobody to tell, and a refused launch is tried again.
    const bool may_pass = call == Call::Wait || call == Call::Unmap || error == CL_OUT_OF_RESOURCES;
    size_t reported = 0;
    for (const size_t index : spread(counter.calls_seen(), most))
    {
        BOOST_TEST_INFO_SCOPE(name_of(call) << " " << index << " of " << counter.calls_seen());
        Fault fault(call, index, error);
        const bool was_reported = live_through(fault, workload, expected);
        BOOST_TEST((was_reported || may_pass || !fault.has_struck()));
        reported += was_reported ? 1 : 0;
    }
    return reported;
}

/** In a context without programs, fails the first build and then the second of each configure(). Returns how many
 * failed. */
size_t fail_each_build(Workload &workload, Call call, cl_int error)
{
    size_t failures = 0;
    for (Fault fault(call, 0, error); is_stopped(fault, workload.job().configure); fault = Fault(call, 1, error))
    {
        BOOST_TEST(fails_saying("configure", workload.job().run));
        ++failures;
    }
    return failures;
}

void fail_every_call(Target target, const std::vector<Recipe> &recipes, const std::vector<Call> &calls)
{
    context_of(target);
    const std::string objects_before = live_objects();
    std::vector<size_t> reported(calls.size());
    {
        const std::unique_ptr<CLRuntimeContext> context = fresh_context(target);
        size_t failed_builds = 0;
        for (const Recipe &recipe : recipes)
        {
            BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << recipe.name);
            Workload workload(recipe, context.get());
            const size_t built_before = context->compile_context().num_programs_built();
            const size_t failures = failed_builds % 2 == 0
                                        ? fail_each_build(workload, Call::Build, CL_BUILD_PROGRAM_FAILURE)
                                        : fail_each_build(workload, Call::Program, CL_OUT_OF_HOST_MEMORY);
            // Other threads go on building while one fails.
            const size_t built = context->compile_context().num_programs_built() - built_before;
            BOOST_TEST((failures <= built && (failures == 0) == (built == 0)));
            failed_builds += failures;
            const Expected expected(recipe, context.get());
            for (size_t i = 0; i < calls.size(); ++i)
            {
                const cl_int error =
                    calls[i] == Call::Allocation ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_HOST_MEMORY;
                reported[i] += sweep(workload, expected, calls[i], error, datasets::is_full_run() ? 200 : 5);
            }
        }
    }
    BOOST_TEST(live_objects() == objects_before);
    for (size_t i = 0; i < calls.size(); ++i)
    {
        BOOST_TEST(reported[i] > 0U, "no " << name_of(calls[i]) << " has failed");
    }
}

CLTensor filled(CLRuntimeContext *context, const HostTensor &values)
{
    CLTensor tensor(context);
    tensor.allocator()->init(info_for(values));
    tensor.allocator()->allocate();
    CLAccessor(tensor).write(values);
    return tensor;
}

/** A sum of one value over and over, which tells whose pixels it has seen. */
struct SumOf
{
    static constexpr double pixels = 96 * 40;

    SumOf(Target target, double value)
        : image(filled(context_of(target), tiled(TensorShape(96, 40), DataType::U8, {value}))), sum(context_of(target))
    {
        sum.configure(&image);
    }

    CLTensor image;
    CLSum sum;
};

class NumberingKernel : public ICLKernel
{
public:
    NumberingKernel(CLRuntimeContext *context, const CLTensor &output, const cl::NDRange &hint)
    {
        _kernel = context->compile_context().create_kernel(
            "number", "number.cl", "kernel void number(global int *to) { to[get_global_id(0)] = get_global_id(0); }");
        unsigned int index = 0;
        add_argument(index, output.cl_buffer());
        Window all;
        all.set(Window::DimX, Window::Dimension(0, static_cast<int>(output.info()->dimension(0))));
        configure_internal(all, hint);
    }

    void run(const Window &window, cl::CommandQueue &queue) override
    {
        enqueue(queue, *this, window, lws_hint());
    }
};
} // namespace

BOOST_AUTO_TEST_SUITE(Faults)

BOOST_AUTO_TEST_CASE(EveryCallOfEveryFunctionFailsInTurn)
{
    const std::vector<Call> calls{Call::Allocation, Call::Kernel, Call::Query, Call::Argument, Call::Launch,
                                  Call::Fill,       Call::Read,   Call::Write, Call::Flush,    Call::Wait};
    fail_every_call(Target::MobileGpu, all_recipes(), calls);
    if (datasets::is_full_run())
    {
        fail_every_call(Target::Cpu, all_recipes(), calls);
        fail_every_call(Target::DesktopGpu, all_recipes(), calls);
    }
}

BOOST_AUTO_TEST_CASE(ARunThatFailsItsFirstChecksLeavesNoNoiseLevel)
{
    const Recipe &recipe = recipe_named("denoise");
    Workload workload(recipe, context_of(Target::MobileGpu));
    const Job &job = workload.job();
    job.configure();
    workload.compute(0);
    Fault fault(Call::Query, 0, CL_OUT_OF_HOST_MEMORY);
    BOOST_TEST(is_stopped(fault, job.run));
    BOOST_TEST(fails_saying("call run()", job.result));
}

BOOST_AUTO_TEST_CASE(EveryCallFailsInTurnOnTheWayToPinnedMemory)
{
    std::vector<Call> calls{Call::Allocation, Call::Launch, Call::Fill, Call::Flush, Call::Wait};
    // Small results are posted where they can be, and otherwise read.
    calls.push_back(description_of(Target::DesktopGpu).coherent_memory ? Call::Marker : Call::Read);
    fail_every_call(Target::DesktopGpu, {recipe_named("statistics"), recipe_named("tiles"), recipe_named("quantiles")},
                    calls);
}

BOOST_AUTO_TEST_CASE(SettingUpFailsCleanly)
{
    context_of(Target::DesktopGpu);
    const std::string objects_before = live_objects();
    for (const Call call : {Call::Context, Call::Queue, Call::Map})
    {
        // Pinned memory takes a queue and a mapping, the first time.
        for (size_t index = 0; index < (call == Call::Context ? 1U : 2U); ++index)
        {
            Fault fault(call, index, CL_OUT_OF_HOST_MEMORY);
            BOOST_TEST(is_stopped(fault,
                                  []
                                  {
                                      const std::unique_ptr<CLRuntimeContext> context =
                                          fresh_context(Target::DesktopGpu);
                                      Workload(recipe_named("statistics"), context.get()).job().configure();
                                  }));
            BOOST_TEST(live_objects() == objects_before);
        }
    }
}

BOOST_AUTO_TEST_CASE(ATensorSurvivesFailedCalls)
{
    const HostTensor values = row_of(DataType::U8, {1, 2, 3});
    CLTensor tensor = filled(context_of(native_target()), values);
    const std::string objects_before = live_objects();
    Fault allocation(Call::Allocation, 0, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    BOOST_TEST(is_stopped(allocation, [&] { tensor.allocator()->allocate(); }));
    Fault mapping(Call::Map, 0, CL_MAP_FAILURE);
    BOOST_TEST(is_stopped(mapping, [&] { tensor.map(); }));
    BOOST_TEST(tensor.buffer() == nullptr);

    tensor.map();
    Fault unmapping(Call::Unmap, 0, CL_OUT_OF_RESOURCES);
    BOOST_TEST(is_stopped(unmapping, [&] { tensor.unmap(); }));
    BOOST_TEST(tensor.buffer()[2] == 3);
    tensor.unmap();
    BOOST_TEST(live_objects() == objects_before);
}

BOOST_AUTO_TEST_CASE(AFailedPushGivesUpTheFrameThatItMayHaveOverwritten)
{
    CLRuntimeContext *context = context_of(Target::MobileGpu);
    const CLTensor frame = filled(context, row_of(DataType::U8, {1, 2, 3}));
    CLFrameRing ring(*frame.info(), 2, context);
    ring.push(&frame);
    ring.push(&frame);
    Fault fault(Call::Flush, 0, CL_OUT_OF_HOST_MEMORY);
    BOOST_TEST(is_stopped(fault, [&] { ring.push(&frame); }));
    BOOST_TEST(ring.first_frame() == 1U);
    BOOST_TEST(ring.push(&frame) == 2U);
    BOOST_TEST(ring.first_frame() == 1U);
}

BOOST_AUTO_TEST_CASE(ARunThatFailsOnTheDeviceLeavesNoStaleSums)
{
    for (const Target target : {Target::MobileGpu, Target::DesktopGpu})
    {
        BOOST_TEST_INFO_SCOPE(name_of(target));
        SumOf twos(target, 2);
        CLSum &sum = twos.sum;
        DeviceFailure failure;
        const auto run_and_fail = [&]
        {
            failure.during([&] { sum.run(); });
        };
        BOOST_TEST(sum.run_async().result()[0] == 2 * SumOf::pixels);

        run_and_fail();
        BOOST_TEST(fails_saying("cannot finish a run", [&] { sum.result(); }));
        BOOST_TEST(sum.run_async().result()[0] == 2 * SumOf::pixels);

        // Nobody asks for this one's result.
        run_and_fail();
        context_of(target)->scheduler().sync();
        BOOST_TEST(sum.run_async().result()[0] == 2 * SumOf::pixels);

        // The next run is enqueued before this one has failed.
        {
            const Gate gate(context_of(target)->scheduler());
            run_and_fail();
            sum.run();
        }
        context_of(target)->scheduler().sync();
        BOOST_TEST(fails_saying("the run before this one", [&] { sum.result(); }));
        BOOST_TEST(sum.run_async().result()[0] == 2 * SumOf::pixels);
    }
}

// Its kernel would post to memory that the next function takes for its own mailbox.
BOOST_AUTO_TEST_CASE(AFunctionOutlastsAKernelThatNoEventFollows)
{
    auto first = std::make_unique<SumOf>(Target::DesktopGpu, 1);
    std::future<void> ending;
    {
        const Gate gate(context_of(Target::DesktopGpu)->scheduler());
        Fault fault(Call::Flush, 0, CL_OUT_OF_HOST_MEMORY);
        BOOST_TEST(is_stopped(fault, [&] { first->sum.run(); }));
        ending = std::async(std::launch::async, [&] { first.reset(); });
        BOOST_TEST((ending.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout));
    }
    ending.get();
    BOOST_TEST(SumOf(Target::DesktopGpu, 3).sum.run_async().result()[0] == 3 * SumOf::pixels);
}

BOOST_AUTO_TEST_CASE(EveryFunctionRetriesWithSmallerGroups)
{
    std::vector<std::pair<Target, size_t>> limits{{Target::MobileGpu, 16}};
    if (datasets::is_full_run())
    {
        limits.insert(limits.end(), {{Target::MobileGpu, 1}, {Target::DesktopGpu, 24}});
    }
    for (const auto &[target, largest] : limits)
    {
        for (const Recipe &recipe : all_recipes())
        {
            BOOST_TEST_INFO_SCOPE(name_of(target) << ", " << recipe.name << ", groups of " << largest);
            const Expected expected(recipe, context_of(target));
            Workload workload(recipe, context_of(target));
            const ScarceResources scarce(largest);
            workload.job().configure();
            BOOST_TEST(expected.difference(workload.compute(0), 0, true) == "");
            const size_t refusals = scarce.refusals();
            BOOST_TEST((refusals > 0 || description_of(target).max_work_group_size <= largest));
            BOOST_TEST(expected.difference(workload.compute(1), 1, true) == "");
            BOOST_TEST(scarce.refusals() == refusals);
        }
    }
}

BOOST_AUTO_TEST_CASE(ARefusalInTheMiddleOfARunStartsItOver)
{
    const std::vector<Recipe> some{recipe_named("statistics"), recipe_named("histogram"),
                                   recipe_named("equalize_in_place")};
    for (const Recipe &recipe : datasets::is_full_run() ? all_recipes() : some)
    {
        BOOST_TEST_INFO_SCOPE(recipe.name);
        Workload workload(recipe, context_of(Target::MobileGpu));
        const size_t reported =
            sweep(workload, Expected(recipe, workload.context()), Call::Launch, CL_OUT_OF_RESOURCES, 24);
        // These two have a kernel that runs as one work-item, with nothing smaller to try.
        const std::string name = recipe.name;
        BOOST_TEST((reported == 0 || name == "stack_clip" || name == "denoise"));
    }
}

BOOST_AUTO_TEST_CASE(RefusingEveryGroupIsAnErrorThatChangesNothing)
{
    SumOf ones(Target::MobileGpu, 1);
    {
        const ScarceResources none(0);
        BOOST_TEST(
            fails_saying("cannot enqueue statistics in groups of 1: CL_OUT_OF_RESOURCES", [&] { ones.sum.run(); }));
    }
    // The function has kept its large groups, which this refuses.
    const ScarceResources scarce(16);
    BOOST_TEST(ones.sum.run_async().result()[0] == SumOf::pixels);
    BOOST_TEST(scarce.refusals() > 0U);
}

BOOST_AUTO_TEST_CASE(WorkInPlaceIsNeverDoneTwice)
{
    // More lines than one wave has scratch memory for.
    CLRuntimeContext *context = context_of(Target::MobileGpu);
    CLTensor lines = filled(context, tiled(TensorShape(2, 140000), DataType::F32, {1, 2}));
    CLMeanStdDevNormalizationLayer layer(context);
    layer.configure(&lines);
    Fault counter(Call::Launch, Fault::never, 0);
    counter.during([&] { layer.run(); });
    BOOST_TEST_REQUIRE(counter.calls_seen() > 2U);

    Fault last(Call::Launch, counter.calls_seen() - 1, CL_OUT_OF_RESOURCES);
    BOOST_TEST(is_stopped(last, [&] { layer.run(); }));
    BOOST_TEST(last.calls_seen() == counter.calls_seen());
}

BOOST_AUTO_TEST_CASE(AUsersKernelRetriesWithSmallerGroups)
{
    CLRuntimeContext *context = context_of(native_target());
    std::vector<double> expected(90);
    std::iota(expected.begin(), expected.end(), 0);
    for (const cl::NDRange &hint : {cl::NDRange(30), cl::NullRange})
    {
        CLTensor output = filled(context, tiled(TensorShape(expected.size()), DataType::S32, {-1}));
        NumberingKernel kernel(context, output, hint);
        {
            const ScarceResources none(0);
            BOOST_TEST(fails_saying("cannot enqueue number: CL_OUT_OF_RESOURCES",
                                    [&] { context->scheduler().enqueue(kernel); }));
        }
        const ScarceResources scarce(7);
        context->scheduler().enqueue(kernel);
        const HostTensor actual = CLAccessor(output).read();
        BOOST_TEST(std::vector(actual.begin(), actual.end()) == expected);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
