#include "arm_compute/runtime/CL/CLRegions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLHistogram.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/fixtures/Gate.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/Workload.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace arm_compute::test
{
namespace
{
using boost::unit_test::label;

constexpr Target target = Target::MobileGpu;
constexpr size_t num_threads = 8;

/** Those that reach the host through a Mailbox or pinned memory, on a desktop GPU. */
std::vector<Recipe> pinned_recipes()
{
    return {recipe_named("statistics"), recipe_named("tiles"), recipe_named("quantiles")};
}

std::vector<Expected> expectations(const std::vector<Recipe> &recipes, Target where)
{
    std::vector<Expected> all;
    all.reserve(recipes.size());
    for (const Recipe &recipe : recipes)
    {
        all.emplace_back(recipe, context_of(where));
    }
    return all;
}

/** Each thread takes @p each of the recipes, starting elsewhere, in @p shared or else in a context of its own. */
void work_in_threads(const std::vector<Recipe> &recipes, size_t each, Target where, CLRuntimeContext *shared)
{
    const std::vector<Expected> expected = expectations(recipes, where);
    // Boost.Test's checks are for one thread only.
    const auto work = [&](size_t thread)
    {
        const std::unique_ptr<CLRuntimeContext> own = shared == nullptr ? fresh_context(where) : nullptr;
        std::string faults;
        for (size_t turn = 0; turn < each; ++turn)
        {
            // Two threads start on each recipe together.
            const size_t index = (thread / 2 * recipes.size() / (num_threads / 2) + turn) % recipes.size();
            Workload workload(recipes[index], shared != nullptr ? shared : own.get());
            workload.job().configure();
            for (const unsigned int frame : {0, 1, 0})
            {
                const std::string difference = expected[index].difference(workload.compute(frame), frame);
                faults += difference.empty() ? "" : recipes[index].name + (": " + difference + "\n");
            }
            workload.job().run();
        }
        return faults;
    };
    std::vector<std::future<std::string>> threads;
    for (size_t thread = 0; thread < num_threads; ++thread)
    {
        threads.push_back(std::async(std::launch::async, work, thread));
    }
    for (std::future<std::string> &thread : threads)
    {
        BOOST_TEST(thread.get() == "");
    }
}

size_t resident_bytes()
{
    size_t size = 0;
    size_t pages = 0;
    BOOST_TEST_REQUIRE(static_cast<bool>(std::ifstream("/proc/self/statm") >> size >> pages));
    return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

/** After a tenth of the @p turns, the rest must leave OpenCL's objects and the process's memory as they are. */
void validate_flat(CLRuntimeContext *context, size_t turns, const std::function<void(size_t)> &turn)
{
    const auto take_turns = [&](size_t count)
    {
        for (size_t i = 0; i < count; ++i)
        {
            turn(i);
        }
        // A run holds the event of the one before it, if that was in flight.
        for (size_t i = 0; i < all_recipes().size(); ++i)
        {
            context->scheduler().sync();
            turn(i);
        }
        context->scheduler().sync();
    };
    take_turns(turns / 10);
    const std::string objects_before = live_objects();
    const size_t bytes_before = resident_bytes();
    take_turns(turns);
    BOOST_TEST(live_objects() == objects_before);
    const size_t bytes_after = resident_bytes();
    BOOST_TEST_MESSAGE(turns << " turns: " << bytes_before << " bytes, then " << bytes_after);
#ifndef __SANITIZE_ADDRESS__ // It holds freed memory back, and looks for leaks itself.
    BOOST_TEST(bytes_after < bytes_before + (size_t{1} << 20U));
#endif
}

std::vector<std::unique_ptr<Workload>> ready_workloads(const std::vector<Recipe> &recipes, CLRuntimeContext *context,
                                                       std::optional<ForeignMemory::Kind> foreign = std::nullopt)
{
    std::vector<std::unique_ptr<Workload>> workloads;
    for (const Recipe &recipe : recipes)
    {
        Workload &workload = *workloads.emplace_back(std::make_unique<Workload>(recipe, context, foreign));
        workload.job().configure();
        workload.load(0);
    }
    return workloads;
}

std::vector<std::string> copy_environment()
{
    std::vector<std::string> entries;
    for (char **entry = environ; *entry != nullptr; ++entry)
    {
        entries.emplace_back(*entry);
    }
    return entries;
}

// Some OpenCL loaders cut OCL_ICD_FILENAMES down to its first driver as they read it.
std::vector<std::string> first_environment = copy_environment();

/** The exit status of this program, run again with one argument; -1 if a signal ended it. */
int status_of_self(std::string argument, std::string variable)
{
    std::string program = "/proc/self/exe";
    const std::array<char *, 3> arguments{program.data(), argument.data(), nullptr};
    std::vector<char *> environment{variable.data()};
    for (std::string &entry : first_environment)
    {
        environment.push_back(entry.data());
    }
    environment.push_back(nullptr);
    pid_t child = 0;
    int status = 0;
    const bool has_run =
        posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments.data(), environment.data()) == 0 &&
        waitpid(child, &status, 0) == child;
    return has_run && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

constexpr const char *child_variable = "CLSTAT_TEST_IS_CHILD";

boost::test_tools::assertion_result can_run_itself(boost::unit_test::test_unit_id)
{
    boost::test_tools::assertion_result result(std::getenv(child_variable) != nullptr ||
                                               status_of_self("--list_labels", "BOOST_TEST_REPORT_SINK=/dev/null") ==
                                                   0);
    result.message() << "the program cannot start itself, as under an emulator";
    return result;
}

/** Leaves every kind of object to static destructors, with work in flight, and a driver that goes before them. */
void leave_static_objects()
{
    struct Statics
    {
        std::unique_ptr<CLRuntimeContext> context;
        std::vector<std::unique_ptr<Workload>> workloads;
        std::vector<std::unique_ptr<Workload>> on_the_desktop;
        std::optional<CLRegions> regions;
        CLTensor image;
        CLStatistics statistics;
        CLHistogram histogram;
        std::vector<CLAsyncResult<StatisticsResult>> runs;
        std::optional<CLAsyncResult<HistogramResult>> counts;
    };
    static Statics statics;
    static std::atomic<bool> has_work_ended{false};
    statics.context = fresh_context(target);
    statics.workloads = ready_workloads(all_recipes(), statics.context.get(), ForeignMemory::Kind::Host);
    statics.on_the_desktop = ready_workloads(pinned_recipes(), context_of(Target::DesktopGpu));
    for (const auto &workload : statics.on_the_desktop)
    {
        workload->job().run();
    }
    for (const auto &workload : statics.workloads)
    {
        workload->job().run();
    }
    make_tile_labels(&statics.image, 8, 8, {2, 2});
    statics.regions.emplace(&statics.image);
    statics.statistics.configure(&statics.image);
    statics.histogram.configure(&statics.image);

    cl::UserEvent start(CLScheduler::get().context());
    const std::vector<cl::Event> events{start};
    check_cl(CLScheduler::get().queue().enqueueBarrierWithWaitList(&events), "hold the queue back");
    std::thread(
        [event = std::exchange(start(), nullptr)]
        {
            std::this_thread::sleep_for(std::chrono::milliseconds(300));
            has_work_ended = true;
            clSetUserEventStatus(event, CL_COMPLETE);
        })
        .detach();
    statics.runs = {statics.statistics.run_async(), statics.statistics.run_async()};
    statics.counts = statics.histogram.run_async();
    statics.image.map(false);

    // A handler that is registered after a static object was made runs before its destructor.
    std::atexit(
        []
        {
            pretend_driver_is_gone();
            if (!has_work_ended)
            {
                std::fputs("the driver went while work was in flight\n", stderr);
                std::abort();
            }
        });
}
} // namespace

BOOST_AUTO_TEST_SUITE(Endurance)

BOOST_AUTO_TEST_CASE(EightThreadsShareAContext, *label("threads"))
{
    const size_t each = datasets::is_full_run() ? all_recipes().size() : all_recipes().size() / (num_threads / 2) + 1;
    // In a new context, the threads also build the programs together.
    const std::unique_ptr<CLRuntimeContext> fresh = datasets::is_full_run() ? fresh_context(target) : nullptr;
    work_in_threads(all_recipes(), each, target, fresh != nullptr ? fresh.get() : context_of(target));
    work_in_threads(pinned_recipes(), 6, Target::DesktopGpu, fresh_context(Target::DesktopGpu).get());
}

BOOST_AUTO_TEST_CASE(EightThreadsHaveAContextEach, *label("threads"))
{
    work_in_threads(pinned_recipes(), 1, Target::DesktopGpu, nullptr);
    if (datasets::is_full_run())
    {
        work_in_threads(all_recipes(), all_recipes().size() / (num_threads / 2) + 1, target, nullptr);
    }
}

BOOST_AUTO_TEST_CASE(RunsLeaveMemoryFlat)
{
    const size_t runs = datasets::is_full_run() ? 100000 : 540;
    const auto repeat = [runs](const std::vector<Recipe> &recipes, Target where)
    {
        const auto workloads = ready_workloads(recipes, context_of(where));
        validate_flat(context_of(where), runs,
                      [&](size_t turn)
                      {
                          // Some results are collected, and some abandoned.
                          const Job &job = workloads[turn % workloads.size()]->job();
                          job.run();
                          if (job.result && turn / workloads.size() % 3 == 0)
                          {
                              job.result();
                          }
                      });
        for (size_t i = 0; i < recipes.size(); ++i)
        {
            BOOST_TEST(Expected(recipes[i], context_of(where)).difference(workloads[i]->compute(1), 1) == "");
        }
    };
    repeat(all_recipes(), target);
    repeat({recipe_named("statistics")}, target);
    repeat({recipe_named("statistics")}, Target::DesktopGpu);
}

BOOST_AUTO_TEST_CASE(ConfiguringAndDestroyingLeavesMemoryFlat)
{
    const size_t cycles = datasets::is_full_run() ? 10000 : 270;
    for (const auto &[recipes, where] : {std::pair{all_recipes(), target}, {pinned_recipes(), Target::DesktopGpu}})
    {
        const auto cycle = [&all = recipes, context = context_of(where)](size_t turn)
        {
            ready_workloads({all[turn % all.size()]}, context).front()->job().run();
        };
        validate_flat(context_of(where), cycles, cycle);
    }
}

BOOST_AUTO_TEST_CASE(FunctionsEndWithRunsInFlight, *label("threads"))
{
    const std::vector<std::string> waiting{"mean_stddev", "mean_stddev_kernel", "min_max_location", "sigma_clip"};
    for (const auto &[recipes, where] : {std::pair{all_recipes(), target}, {pinned_recipes(), Target::DesktopGpu}})
    {
        for (const Recipe &recipe : recipes)
        {
            if (std::count(waiting.begin(), waiting.end(), recipe.name) != 0)
            {
                continue;
            }
            BOOST_TEST_INFO_SCOPE(name_of(where) << ", " << recipe.name);
            const Expected expected(recipe, context_of(where));
            context_of(where)->scheduler().sync();
            const std::string objects_before = live_objects();
            {
                auto doomed = ready_workloads({recipe}, context_of(where));
                std::future<void> ending;
                const Gate gate(context_of(where)->scheduler());
                doomed.front()->job().run();
                doomed.front()->job().run();
                // The function and its tensors end on another thread, as that may wait for the gate.
                ending = std::async(std::launch::async, [&] { doomed.clear(); });
                ending.wait_for(std::chrono::milliseconds(10));
            }
            // The next function may get the same memory, while the device is still at work.
            BOOST_TEST(expected.difference(ready_workloads({recipe}, context_of(where)).front()->compute(1), 1) == "");
            BOOST_TEST(live_objects() == objects_before);
        }
    }
}

BOOST_AUTO_TEST_CASE(ExitWithStaticObjectsAlive, *boost::unit_test::precondition(can_run_itself))
{
    if (std::getenv(child_variable) != nullptr)
    {
        // An exception fails the case, with its message.
        leave_static_objects();
    }
    else
    {
        BOOST_TEST(
            status_of_self("--run_test=Endurance/ExitWithStaticObjectsAlive", child_variable + std::string("=1")) == 0);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
