#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTuner.h"
#include "src/core/CL/kernels/axis/LineTuning.h"
#include "src/core/CL/kernels/order/CountingTuning.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"
#include "src/core/CL/tuning/TuningFile.h"
#include "src/runtime/CL/tuning/GroupTrials.h"
#include "src/runtime/CL/tuning/Workloads.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/framework/Messages.h"
#include "tests/validation/framework/Scratch.h"
#include "tests/validation/Validation.h"

namespace arm_compute::test
{
namespace
{
/** The search's rules are tested on made-up times, which no load on the machine disturbs. */
struct Model
{
    /** For some settings, and the number of times that they have been timed. */
    std::function<std::vector<double>(Settings &, size_t)> seconds;
    std::function<std::string(Settings &)> results{[](Settings &)
                                                   {
                                                       return "right";
                                                   }};

    SearchOutcome search(size_t budget = SIZE_MAX) const
    {
        const auto prepare = [this](Settings settings)
        {
            return Contender{results(settings), [this, settings, calls = size_t{0}]() mutable
                             {
                                 return seconds(settings, calls++);
                             }};
        };
        return search_knobs({{"a", 2, {1, 2, 4, 8}}, {"b", 1, {1, 2}}}, prepare, [&] { return budget-- != 0; });
    }

    std::string changes() const
    {
        const SearchOutcome outcome = search();
        BOOST_TEST(outcome.report.changes == to_text(outcome.settings));
        return outcome.report.changes;
    }
};

/** Takes 1 second for each of two workloads, but @p with_4 where a is 4. */
Model model_with(const std::function<std::vector<double>(size_t)> &with_4)
{
    return {[with_4](Settings &settings, size_t call)
            {
                return settings["a"] == 4 ? with_4(call) : std::vector<double>{1, 1};
            }};
}

std::string file_for(const CLDeviceDescription &device, const std::string &lines)
{
    return "clstat tuning 1\nplatform: " + device.platform_name + "\ndevice: " + device.name +
           "\nprofile:" + (device.profile.empty() ? "" : " ") + device.profile + "\ndriver: " + device.driver_version +
           "\nopencl: " + device.opencl_version + "\n" + lines + "end\n";
}

struct Files
{
    std::string save(const std::string &text) const
    {
        return written(scratch / "tuning.txt", text);
    }

    ScratchFolder scratch;
    CLDeviceEntry entry{select_device()};
};

unsigned groups_per_unit(CLRuntimeContext &context)
{
    return default_statistics_tuning(context.compile_context().description()).groups_per_unit;
}

/** Adds 1 to each of its values, so that a run too many would show. */
class CountKernel : public ICLKernel
{
public:
    static constexpr int size = 64;

    explicit CountKernel(CLRuntimeContext &context)
    {
        std::vector<cl_int> zeros(size);
        _counts = cl::Buffer(context.scheduler().context(), CL_MEM_COPY_HOST_PTR, size * sizeof(cl_int), zeros.data());
        _kernel = context.compile_context().create_kernel(
            "count", "count.cl", "kernel void count(global int *counts) { ++counts[get_global_id(0)]; }");
        _config_id = "count 64";
        unsigned int index = 0;
        add_argument(index, _counts);
        Window window;
        window.set(Window::DimX, Window::Dimension(0, size));
        configure_internal(window);
    }

    void run(const Window &window, cl::CommandQueue &queue) override
    {
        enqueue(queue, *this, window, lws_hint());
    }

    std::vector<cl_int> counts(cl::CommandQueue &queue) const
    {
        std::vector<cl_int> values(size);
        check_cl(queue.enqueueReadBuffer(_counts, CL_TRUE, 0, size * sizeof(cl_int), values.data()), "read");
        return values;
    }

private:
    cl::Buffer _counts;
};

/** Every knob at its least or its greatest value; in a full run, also each value of each knob alone. */
std::vector<Settings> settings_to_try(Family family, const CLDeviceDescription &device)
{
    std::vector<Settings> all(2);
    for (const Knob &knob : knobs_of(family, device))
    {
        all[0][knob.name] = knob.values.front();
        all[1][knob.name] = knob.values.back();
        for (size_t i = 0; datasets::is_full_run() && i < knob.values.size(); ++i)
        {
            all.push_back({{knob.name, knob.values[i]}});
        }
    }
    return all;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Framework)
BOOST_AUTO_TEST_SUITE(TuningSearch)

BOOST_AUTO_TEST_CASE(WinsAddUp)
{
    const Model model{[](Settings &settings, size_t)
                      {
                          return std::vector<double>{(settings["a"] == 8 ? 0.5 : 1) * (settings["b"] == 2 ? 0.5 : 1)};
                      }};
    const CLTuningReport report = model.search().report;
    BOOST_TEST(report.changes == "a=8 b=2");
    BOOST_TEST(report.speed_up == 4, boost::test_tools::tolerance(1e-9));
    BOOST_TEST((report.candidates == 4 && report.faulty == 0 && report.is_complete));

    const CLTuningReport hurried = model.search(3).report;
    BOOST_TEST((hurried.changes == "b=2" && hurried.candidates == 3 && !hurried.is_complete));
}

BOOST_AUTO_TEST_CASE(OnlyAClearAndRepeatableWinIsKept)
{
    using Times = std::vector<double>;
    BOOST_TEST(model_with([](size_t) { return Times{0.9, 0.9}; }).changes() == "a=4");
    BOOST_TEST(model_with([](size_t call) { return Times(2, call == 5 ? 3 : 0.9); }).changes() == "a=4");
    // Too small; at another workload's cost; in two rounds of three; at first only; until the last measurement.
    BOOST_TEST(model_with([](size_t) { return Times{0.97, 0.97}; }).changes() == "");
    BOOST_TEST(model_with([](size_t) { return Times{0.5, 1.1}; }).changes() == "");
    BOOST_TEST(model_with([](size_t call) { return Times(2, call % 3 == 2 ? 1.1 : 0.5); }).changes() == "");
    BOOST_TEST(model_with([](size_t call) { return Times(2, call < 3 ? 0.5 : 1); }).changes() == "");
    size_t calls = 0;
    BOOST_TEST(model_with([&](size_t) { return Times(2, calls++ < 3 + Duel::rounds ? 0.5 : 1); }).changes() == "");
}

BOOST_AUTO_TEST_CASE(AFastCandidateThatIsWrongOrFailsIsNotKept)
{
    Model model{[](Settings &settings, size_t)
                {
                    return std::vector<double>{settings["a"] >= 4 ? 0.1 : 1};
                }};
    model.results = [](Settings &settings)
    {
        check_cl(settings["a"] == 8 ? CL_OUT_OF_RESOURCES : CL_SUCCESS, "enqueue");
        return settings["a"] == 4 ? "wrong" : "right";
    };
    const CLTuningReport report = model.search().report;
    BOOST_TEST((report.changes.empty() && report.faulty == 2));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(Tuner, Files)

BOOST_AUTO_TEST_CASE(ValuesReachEveryTableWhetherLoadedBeforeOrAfter)
{
    entry.description.device_class = CLDeviceClass::MobileGPU;
    const std::string text = file_for(entry.description, "statistics: groups_per_unit=2\ncounting: copies=16\n"
                                                         "lines: items_per_unit=256\npatch-search: group_size=32\n");
    for (const bool is_before : {true, false})
    {
        CLRuntimeContext context(entry);
        CLTuner tuner(false);
        context.scheduler().set_tuner(is_before ? nullptr : &tuner);
        tuner.load_from_file(save(text));
        if (is_before)
        {
            context.scheduler().default_init(&tuner);
        }
        const CLDeviceDescription device = context.compile_context().description();
        BOOST_TEST(default_statistics_tuning(device).groups_per_unit == 2U);
        BOOST_TEST(default_counting_tuning(device).max_copies == 16U);
        BOOST_TEST(default_line_tuning(device).items_per_unit == 256U);
        BOOST_TEST(default_patch_search_tuning(device).lanes.group == 32U);
        tuner.save_to_file(scratch / "new/copy.txt");
        BOOST_TEST(contents_of(scratch / "new/copy.txt") == text);

        // What a configured function was built with stays, until the tuner is set again.
        tuner.load_from_file(save(file_for(device, "statistics: groups_per_unit=4\n")));
        BOOST_TEST(groups_per_unit(context) == 2U);
        context.scheduler().set_tuner(&tuner);
        BOOST_TEST(groups_per_unit(context) == 4U);
        BOOST_TEST(default_statistics_tuning(device).groups_per_unit == 2U);
        context.scheduler().set_tuner(nullptr);
        BOOST_TEST(groups_per_unit(context) == 16U);
    }
}

BOOST_AUTO_TEST_CASE(ASavedFileIsFoundWithoutATuner)
{
    const ScopedVariable named("CLSTAT_TUNING_FILE", nullptr);
    const ScopedVariable folder("XDG_CONFIG_HOME", (scratch / "config").c_str());
    CLTuner tuner(false);
    tuner.load_from_file(save(file_for(entry.description, "statistics: groups_per_unit=2\n")));
    tuner.save_to_file(CLTuner::default_file(entry.description));
    CLRuntimeContext context(entry);
    BOOST_TEST(groups_per_unit(context) == 2U);

    entry.description.name += " II";
    CLRuntimeContext other(entry);
    BOOST_TEST(groups_per_unit(other) != 2U);
}

BOOST_AUTO_TEST_CASE(AFileOfAnotherDeviceIsRefused)
{
    CLRuntimeContext context(entry);
    CLTuner attached(false);
    context.scheduler().set_tuner(&attached);
    for (std::string CLDeviceDescription::*field :
         {&CLDeviceDescription::name, &CLDeviceDescription::platform_name, &CLDeviceDescription::driver_version,
          &CLDeviceDescription::opencl_version, &CLDeviceDescription::profile})
    {
        CLDeviceDescription other = entry.description;
        other.*field = "other";
        const std::string path = save(file_for(other, "statistics: groups_per_unit=2\n"));
        const std::string message = "\"other\", not \"" + entry.description.*field + "\"";
        BOOST_CHECK(fails_saying(message, [&] { attached.load_from_file(path); }));
        CLTuner loose(false);
        loose.load_from_file(path);
        BOOST_CHECK(fails_saying(message, [&] { context.scheduler().set_tuner(&loose); }));
    }
    BOOST_TEST(groups_per_unit(context) != 2U);
}

BOOST_AUTO_TEST_CASE(ADamagedFileIsRefusedAndChangesNothing)
{
    const std::string sound = file_for(entry.description, "statistics: groups_per_unit=2\nkernel: 8 8 1 my kernel\n");
    CLTuner tuner(false);
    tuner.load_from_file(save(sound));
    const auto refuses = [&](const std::string &text, const std::string &words)
    {
        return fails_saying(words, [&] { tuner.load_from_file(save(text)); });
    };
    for (size_t size = 0; size + 1 < sound.size(); ++size)
    {
        BOOST_CHECK(refuses(sound.substr(0, size), "tuning.txt is "));
    }
    for (const char *line : {"statistics: groups_per_unit=0", "statistics: groups_per_unit=4294967298", "statistics: 2",
                             "statistics: launch_pixels=1", "lines: group_size=32 group_size=64", "colour: red",
                             "kernel: 8 8 name", "kernel: 8 8 1", "device: twice", "\x01\xff"})
    {
        BOOST_CHECK(refuses(file_for(entry.description, std::string(line) + "\n"), "is damaged: line 7"));
    }
    BOOST_CHECK(refuses("clstat tuning 1\nlines:\nend\n", "no line \"platform:\""));
    BOOST_CHECK(refuses("clstat tuning 2\nanything\n", "has version 2, but this CLStat reads up to version 1"));
    BOOST_CHECK(refuses("gemm_f32;4;1;1\n", "not a CLStat tuning file"));
    BOOST_CHECK(fails_saying("cannot be read", [&] { tuner.load_from_file(scratch / "absent"); }));
    BOOST_CHECK(fails_saying("cannot be read", [&] { tuner.load_from_file(scratch / ""); }));
    BOOST_CHECK(fails_saying("cannot be written", [&] { tuner.save_to_file(scratch / "tuning.txt/below"); }));
    tuner.save_to_file(scratch / "after.txt");
    BOOST_TEST(contents_of(scratch / "after.txt") == sound);
}

BOOST_AUTO_TEST_CASE(AUsersKernelRunsOnlyWhenAsked)
{
    CLRuntimeContext context(entry);
    CLTuner tuner;
    context.scheduler().set_tuner(&tuner);
    CountKernel kernel(context);
    // Its own hint, 16 and 64 each get ten runs.
    constexpr int runs = 30;
    std::set<size_t> sizes;
    for (int run = 0; run < runs; ++run)
    {
        context.scheduler().enqueue(kernel);
        sizes.insert(kernel.lws_hint().get()[0]);
    }
    BOOST_TEST(kernel.counts(context.scheduler().queue()) == std::vector<cl_int>(CountKernel::size, runs));
    BOOST_TEST(sizes.size() == 3U);
    tuner.save_to_file(scratch / "saved.txt");
    BOOST_CHECK(says(contents_of(scratch / "saved.txt"), " count 64\n"));

    tuner.load_from_file(save(file_for(entry.description, "kernel: 2 1 1 count 64\n")));
    context.scheduler().enqueue(kernel);
    BOOST_TEST(kernel.lws_hint().get()[0] == 2U);
}

BOOST_AUTO_TEST_CASE(AUsersKernelGetsOnlyAClearWinner)
{
    CLRuntimeContext context(entry);
    CountKernel kernel(context);
    for (const double with_16 : {0.5, 0.99})
    {
        GroupTrials trials(kernel);
        while (!trials.is_done())
        {
            trials.record(trials.size()[0] == 16 ? with_16 : 1);
        }
        BOOST_TEST(trials.size()[0] == (with_16 == 0.5 ? 16U : 0U));
    }
}

BOOST_AUTO_TEST_CASE(TheFirstUseOfAFamilySearchesIt, *label("optimised"))
{
    CLRuntimeContext context(entry);
    CLTuner tuner;
    tuner.set_tuner_mode(CLTunerMode::RAPID);
    context.scheduler().set_tuner(&tuner);
    groups_per_unit(context);
    tuner.save_to_file(scratch / "saved.txt");
    const TuningFile saved = TuningFile::read(scratch / "saved.txt");
    BOOST_TEST((saved.families.size() == 1 && saved.families.count(Family::Statistics) == 1));
    BOOST_CHECK(fails_saying("more than 0", [&] { tuner.search(context.compile_context(), 0); }));
}

BOOST_AUTO_TEST_CASE(EveryDefaultIsOneOfItsKnobsValues)
{
    CLDeviceDescription device;
    for (const auto &[device_class, model] : {std::pair{CLDeviceClass::CPU, GPUTarget::UNKNOWN},
                                              {CLDeviceClass::DesktopGPU, GPUTarget::UNKNOWN},
                                              {CLDeviceClass::MobileGPU, GPUTarget::UNKNOWN},
                                              {CLDeviceClass::MobileGPU, GPUTarget::T800},
                                              {CLDeviceClass::MobileGPU, GPUTarget::G52}})
    {
        device.device_class = device_class;
        device.target = model;
        for (const Family family : all_families)
        {
            for (const Knob &knob : knobs_of(family, device))
            {
                BOOST_TEST(knob.takes(knob.by_default), name_of(family) << " " << knob.name << " " << knob.by_default);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(WholeImageBitsDoNotDependOnIt)
{
    for (const Target target : {Target::Cpu, Target::MobileGpu})
    {
        for (const Settings &settings : settings_to_try(Family::Statistics, description_of(target)))
        {
            CLRuntimeContext context(CLDeviceEntry{entry.device, description_of(target)});
            CLTuner tuner(false);
            tuner.load_from_file(save(file_for(entry.description, "statistics: " + to_text(settings) + "\n")));
            context.scheduler().set_tuner(&tuner);
            const StatisticsTuning tuning = default_statistics_tuning(context.compile_context().description());
            for (const Values kind : all_kinds_of_values())
            {
                BOOST_TEST_INFO_SCOPE(to_text(settings));
                Random random(static_cast<uint64_t>(kind));
                validate_problem(target, random_problem({target, DataType::F32}, {1201, 23}, random, kind), tuning);
            }
        }
    }
}

// The search would only pass over a value that is wrong, and hide the fault.
BOOST_AUTO_TEST_CASE(EveryKnobsValuesAreRight)
{
    const std::vector<Target> targets = datasets::is_full_run()
                                            ? std::vector<Target>{Target::Cpu, Target::MobileGpu, Target::DesktopGpu}
                                            : std::vector<Target>{Target::MobileGpu};
    for (const Target target : targets)
    {
        Workloads workloads(context_of(target)->compile_context(), target == Target::DesktopGpu ? 0.03 : 0.12);
        for (const Family family : all_families)
        {
            const std::string expected = workloads.prepare(family, {}).results;
            BOOST_TEST(expected.find_first_not_of('\0') != std::string::npos);
            for (const Settings &settings : settings_to_try(family, description_of(target)))
            {
                BOOST_TEST((workloads.prepare(family, settings).results == expected),
                           name_of(target) << ", " << name_of(family) << ": " << to_text(settings));
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(DeviceProfiles)

BOOST_AUTO_TEST_CASE(AProfileOnlyTakesAway)
{
    using Description = CLDeviceDescription;
    const std::array flags{&Description::fp64,        &Description::int64_atomics,      &Description::subgroups,
                           &Description::dot_product, &Description::import_host_memory, &Description::import_dma_buf,
                           &Description::fp16,        &Description::inline_ptx,         &Description::coherent_memory};
    Description strong;
    strong.compute_units = 100;
    strong.max_work_group_size = 4096;
    strong.local_memory_size = 1 << 20;
    for (const auto flag : flags)
    {
        strong.*flag = true;
    }
    const auto text_of = [&](const Description &device)
    {
        std::string text =
            std::to_string(device.max_work_group_size) + " " + std::to_string(device.local_memory_size) + " ";
        for (const auto flag : flags)
        {
            text += device.*flag ? '1' : '0';
        }
        return text;
    };
    for (const auto &[name, limits] : {std::pair{"mali-t860", "256 32768 110010100"},
                                       {"mali-g52", "384 32768 011010100"},
                                       {"mali-g610", "1024 32768 011111100"},
                                       {"adreno-650", "1024 32768 001000100"}})
    {
        BOOST_TEST(text_of(restrict_to_profile(strong, name)) == limits);
        BOOST_TEST(text_of(restrict_to_profile(Description(), name)) == "1 0 000000000");
        const ScopedVariable profile("CLSTAT_DEVICE_PROFILE", name);
        const Description chosen = select_device().description;
        BOOST_TEST((chosen.profile == name && chosen.device_class == CLDeviceClass::MobileGPU));
    }
    const ScopedVariable profile("CLSTAT_DEVICE_PROFILE", "mali");
    BOOST_CHECK(fails_saying("no device profile \"mali\"", [] { select_device(); }));
    BOOST_CHECK(fails_saying("mali-t860, mali-g52, mali-g610, adreno-650", [] { list_devices(); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
