#include "arm_compute/runtime/CL/CLDevices.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "tests/benchmark/axis/AxisWorkloads.h"
#include "tests/benchmark/functions/FunctionWorkloads.h"
#include "tests/benchmark/order/OrderWorkloads.h"
#include "tests/benchmark/regions/RegionWorkloads.h"
#include "tests/benchmark/video/VideoWorkloads.h"
#include "tests/benchmark/whole_image/ImageWorkloads.h"
#include "tests/benchmark/Workload.h"

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <optional>

namespace arm_compute::test
{
namespace
{
constexpr int exit_wrong_usage = 2;

const std::map<Suite, std::string> &suite_names()
{
    static const std::map<Suite, std::string> names{
        {Suite::GPU, "gpu"}, {Suite::Mobile, "mobile"}, {Suite::CPU, "cpu"}, {Suite::Smoke, "smoke"}};
    return names;
}

struct Options
{
    std::optional<Suite> suite;
    std::optional<double> seconds;
    std::string device;
    bool describe{false};
    std::string once;
};

void print_usage()
{
    std::cout << "clstat_benchmark [options]\n"
                 "  --suite=NAME           gpu, mobile, cpu or smoke; by default that for the kind of device\n"
                 "  --device=TEXT          an index, or part of a device's or a platform's name\n"
                 "  --seconds=S            how long to time each contender of each workload\n"
                 "  --describe             print the device and the workloads as JSON, and run nothing\n"
                 "  --once=WORKLOAD        run one workload once, untimed, between two lines of JSON\n\n";
    benchmark::PrintDefaultHelp();
}

/** Throws std::invalid_argument for wrong usage. */
Options parse_options(const std::vector<std::string> &arguments)
{
    std::map<std::string, Suite> suites;
    for (const auto &[suite, name] : suite_names())
    {
        suites[name] = suite;
    }
    Options options;
    for (const std::string &argument : arguments)
    {
        const size_t equals = argument.find('=');
        const std::string name = argument.substr(0, equals);
        const std::string value = equals == std::string::npos ? "" : argument.substr(equals + 1);
        const double number = std::strtod(value.c_str(), nullptr);
        if (name == "--suite" && suites.count(value) != 0)
        {
            options.suite = suites.at(value);
        }
        else if (name == "--seconds" && number > 0 && std::isfinite(number))
        {
            options.seconds = number;
        }
        else if (name == "--device" && !value.empty())
        {
            options.device = value;
        }
        else if (name == "--once" && !value.empty())
        {
            options.once = value;
        }
        else if (argument == "--describe")
        {
            options.describe = true;
        }
        else
        {
            throw std::invalid_argument("cannot understand " + argument + "; --help lists the options");
        }
    }
    return options;
}

Suite default_suite(const CLDeviceDescription &device)
{
    if (!device.is_gpu)
    {
        return Suite::CPU;
    }
    return device.device_class == CLDeviceClass::MobileGPU ? Suite::Mobile : Suite::GPU;
}

double default_seconds(Suite suite)
{
    // A CPU's and a board's runs are longer, and vary more.
    return std::map<Suite, double>{{Suite::GPU, 0.04}, {Suite::Mobile, 0.2}, {Suite::CPU, 0.2}, {Suite::Smoke, 0.003}}
        .at(suite);
}

std::string describe(const CLDeviceDescription &device, Suite suite, const std::vector<Workload> &workloads,
                     double seconds)
{
    std::vector<JsonObject> entries;
    for (const Workload &workload : workloads)
    {
        JsonObject targets;
        for (const auto &[reference, ratio] : workload.targets)
        {
            targets.add(reference, ratio);
        }
        entries.push_back(
            JsonObject().add("name", workload.name).add("targets", targets).add("definition", workload.definition));
    }
    const JsonObject about = JsonObject()
                                 .add("name", device.name)
                                 .add("platform", device.platform_name)
                                 .add("driver", device.driver_version)
                                 .add("compute_units", device.compute_units)
                                 .add("is_gpu", device.is_gpu);
    return JsonObject()
        .add("device", about)
        .add("suite", suite_names().at(suite))
        .add("seconds", seconds)
        .add("workloads", entries)
        .text();
}

/** Reports our median as the time of a single iteration, since Google Benchmark would take a mean, and the
 *  references' medians as counters. Returns false if the workload failed.
 */
bool measure(benchmark::State &state, const Workload &workload, double seconds)
{
    try
    {
        const PreparedWork work = workload.prepare();
        Jobs jobs = work.references ? work.references() : Jobs();
        jobs["ours"] = work.ours;
        std::map<std::string, double> times;
        while (state.KeepRunning())
        {
            times = median_seconds(jobs, seconds);
            state.SetIterationTime(times.at("ours"));
        }
        const double ours = times.extract("ours").mapped();
        state.counters["GB/s"] = static_cast<double>(work.bytes) / ours * 1e-9;
        if (work.remark)
        {
            state.SetLabel(work.remark());
        }
        if (times.count("limit") != 0)
        {
            state.counters["%limit"] = 100 * times.at("limit") / ours;
        }
        for (const auto &[reference, time] : times)
        {
            state.counters[reference + "_us"] = time * 1e6;
        }
    }
    catch (const Unsupported &reason)
    {
        state.SkipWithError((std::string("skipped: ") + reason.what()).c_str());
    }
    catch (const std::exception &error)
    {
        state.SkipWithError((std::string("failed: ") + error.what()).c_str());
        return false;
    }
    return true;
}

/** For scripts/mali.sh, whose driver reports each command on standard output too. */
void run_once(const std::vector<Workload> &workloads, const std::string &name)
{
    const auto workload =
        std::find_if(workloads.begin(), workloads.end(), [&](const Workload &one) { return one.name == name; });
    if (workload == workloads.end())
    {
        throw std::invalid_argument("this suite has no workload " + name + "; --describe lists them");
    }
    const PreparedWork work = workload->prepare();
    std::cout << JsonObject().add("event", "start").add("bytes", work.bytes).add("values", work.values).text() << '\n';
    work.ours();
    std::cout << JsonObject().add("event", "end").text() << '\n';
}

int run(const Options &options)
{
    const CLDeviceEntry entry = select_device(options.device);
    const Suite suite = options.suite.value_or(default_suite(entry.description));
    const double seconds = options.seconds.value_or(default_seconds(suite));
    std::vector<Workload> workloads;
    for (const auto family : {
             whole_image_workloads,
             order_workloads,
             axis_workloads,
             video_workloads,
             region_workloads,
             function_workloads,
         })
    {
        const std::vector<Workload> more = family(suite);
        workloads.insert(workloads.end(), more.begin(), more.end());
    }
    if (options.describe)
    {
        std::cout << describe(entry.description, suite, workloads, seconds) << '\n';
        return EXIT_SUCCESS;
    }

    cl_int status = CL_SUCCESS;
    const cl::Context context(entry.device, nullptr, nullptr, nullptr, &status);
    check_cl(status, "create a context");
    const cl::CommandQueue queue(context, entry.device, 0, &status);
    check_cl(status, "create a queue");
    CLScheduler::get().init(CLCompileContext(context, entry.device, entry.description), queue);

    if (!options.once.empty())
    {
        run_once(workloads, options.once);
        return EXIT_SUCCESS;
    }

    bool passed = true;
    for (const Workload &workload : workloads)
    {
        const auto body = [&](benchmark::State &state)
        {
            passed = measure(state, workload, seconds) && passed;
        };
        benchmark::RegisterBenchmark(workload.name.c_str(), body)
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kMicrosecond);
    }
    benchmark::AddCustomContext("device", entry.description.name);
    const size_t matched = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return passed && matched > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
} // namespace
} // namespace arm_compute::test

int main(int argc, char **argv)
{
    using namespace arm_compute::test;
    try
    {
        benchmark::Initialize(&argc, argv, print_usage);
        return run(parse_options({argv + 1, argv + argc}));
    }
    catch (const std::invalid_argument &error)
    {
        std::cerr << "clstat_benchmark: " << error.what() << '\n';
        return exit_wrong_usage;
    }
    catch (const std::exception &error)
    {
        std::cerr << "clstat_benchmark: " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}
