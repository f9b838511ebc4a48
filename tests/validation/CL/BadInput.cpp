#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/CLMeanStdDevKernel.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/Targets.h"
#include "tests/validation/Validation.h"

#include <limits>
#include <optional>

namespace arm_compute::test
{
namespace
{
using Words = std::vector<std::string>;

CLRuntimeContext *context()
{
    return context_of(native_target());
}

TensorInfo vga(DataType type = DataType::U8, size_t channels = 1)
{
    return {TensorShape(640, 480), channels, type};
}

/** A tensor with no memory, or no tensor at all. */
class Unallocated
{
public:
    explicit Unallocated(const std::optional<TensorInfo> &info) : _tensor(context()), _exists(info.has_value())
    {
        _tensor.allocator()->init(info.value_or(TensorInfo()));
    }

    CLTensor *get()
    {
        return _exists ? &_tensor : nullptr;
    }
    const ITensorInfo *info()
    {
        return _exists ? _tensor.info() : nullptr;
    }

private:
    CLTensor _tensor;
    bool _exists;
};

/** validate() refuses in a message that names the function and has @p words, and configure() throws the same. */
void validate_refusal(const std::string &name, const Status &status, const std::function<void()> &configure,
                      Words words)
{
    words.insert(words.begin(), name + ": ");
    BOOST_TEST(!status);
    BOOST_TEST(validate_throws(configure, words) == status.error_description());
}

template <typename Function, typename Info>
void validate_masked_refusal(const char *name, Unallocated &input, Unallocated &mask, const ReductionScope &scope,
                             const Words &words)
{
    Info info;
    static_cast<ReductionScope &>(info) = scope;
    validate_refusal(
        name, Function::validate(input.info(), mask.info(), info),
        [&] { Function(context()).configure(input.get(), mask.get(), info); }, words);
}

template <typename Function, typename Info>
void validate_paired_refusal(const char *name, Unallocated &input, Unallocated &second, Unallocated &mask,
                             const ReductionScope &scope, const Words &words)
{
    Info info;
    static_cast<ReductionScope &>(info) = scope;
    validate_refusal(
        name, Function::validate(input.info(), second.info(), mask.info(), info),
        [&] { Function(context()).configure(input.get(), second.get(), mask.get(), info); }, words);
}

/** Every function that takes a mask and a scope refuses these. */
void all_refuse(const std::optional<TensorInfo> &input_info, const std::optional<TensorInfo> &mask_info,
                const ReductionScope &scope, const Words &words)
{
    Unallocated input(input_info);
    Unallocated mask(mask_info);
    Unallocated none(std::nullopt);
    validate_masked_refusal<CLStatistics, StatisticsInfo>("CLStatistics", input, mask, scope, words);
    validate_masked_refusal<CLSum, SumInfo>("CLSum", input, mask, scope, words);
    validate_masked_refusal<CLCountNonZero, CountNonZeroInfo>("CLCountNonZero", input, mask, scope, words);
    validate_paired_refusal<CLNorm, NormInfo>("CLNorm", input, none, mask, scope, words);
}

/** Every function with ACL's interface refuses this image. */
void acl_functions_refuse(const std::optional<TensorInfo> &info, const Words &words)
{
    Unallocated image(info);
    float a = 0;
    float b = 0;
    cl::Buffer sum(context()->scheduler().context(), CL_MEM_READ_WRITE, sizeof(cl_ulong));
    validate_refusal(
        "CLMeanStdDev", CLMeanStdDev::validate(image.info(), &a, &b),
        [&] { CLMeanStdDev(context()).configure(image.get(), &a, &b); }, words);
    validate_refusal(
        "CLMinMaxLocation", CLMinMaxLocation::validate(image.info(), &a, &b),
        [&] { CLMinMaxLocation(context()).configure(image.get(), &a, &b); }, words);
    validate_refusal(
        "CLMeanStdDevKernel", CLMeanStdDevKernel::validate(image.info(), &a, &sum),
        [&] { CLMeanStdDevKernel().configure(context()->compile_context(), image.get(), &a, &sum); }, words);
}

template <typename Function>
void validate_order_of_calls(const std::string &name)
{
    Function function(context());
    validate_throws([&] { function.run(); }, {name, "configure"});
    validate_throws([&] { function.run_async(); }, {name, "configure"});
    validate_throws([&] { function.result(); }, {name});
}

double sum_after_run(CLStatistics &function)
{
    function.run();
    return function.result()[0].sum();
}
} // namespace

BOOST_AUTO_TEST_SUITE(BadInput)

BOOST_AUTO_TEST_CASE(GoodInputPasses)
{
    const TensorInfo batch(TensorShape(640, 480, 3, 2), 4, DataType::F64);
    const TensorInfo masks(batch.tensor_shape(), Format::U8);
    const TensorInfo image = vga();
    StatisticsInfo info;
    info.region = ImageRegion{639, 479, 1, 1};
    info.selection.valid_range = ValueRange{inf, inf};
    float a = 0;
    float b = 0;
    for (const Status &status :
         {CLStatistics::validate(&batch, info), CLStatistics::validate(&batch, &batch, &masks, info),
          CLStatistics::validate(&batch, &image), CLSum::validate(&batch), CLNorm::validate(&batch),
          CLCountNonZero::validate(&batch), CLMeanStdDev::validate(&image, &a),
          CLMinMaxLocation::validate(&image, &a, &b)})
    {
        BOOST_TEST(static_cast<bool>(status), status.error_description());
    }
}

BOOST_AUTO_TEST_CASE(UnsupportedInputs)
{
    const std::vector<std::pair<std::optional<TensorInfo>, Words>> cases{
        {std::nullopt, {"input", "null"}},      {TensorInfo(), {"input", "init"}},
        {vga(DataType::S64), {"S64"}},          {vga(DataType::U64), {"U64"}},
        {vga(DataType::U8, 5), {"5 channels"}}, {TensorInfo(TensorShape(2, 3, 4, 5, 6), Format::U8), {"dimensions"}}};
    for (const auto &[info, words] : cases)
    {
        all_refuse(info, std::nullopt, {}, words);
        acl_functions_refuse(info, words);
    }
}

BOOST_AUTO_TEST_CASE(BadMasks)
{
    const TensorInfo batch(TensorShape(640, 480, 3, 2), Format::F32);
    all_refuse(vga(), TensorInfo(640, 360, Format::U8), {}, {"mask", "640x360", "640x480"});
    all_refuse(vga(), TensorInfo(480, 640, Format::U8), {}, {"mask", "480x640", "640x480"});
    all_refuse(vga(), TensorInfo(TensorShape(640, 480, 2), Format::U8), {}, {"mask", "640x480x2"});
    all_refuse(batch, TensorInfo(TensorShape(640, 480, 3), Format::U8), {}, {"mask", "640x480x3x2"});
    all_refuse(batch, TensorInfo(TensorShape(640, 480, 2, 3), Format::U8), {}, {"mask", "640x480x2x3"});
    all_refuse(vga(), vga(DataType::S8), {}, {"mask", "S8", "U8"});
    all_refuse(vga(DataType::U8, 3), vga(DataType::U8, 3), {}, {"mask", "channel"});
    all_refuse(vga(), TensorInfo(), {}, {"mask"});
}

BOOST_AUTO_TEST_CASE(MismatchedImages)
{
    const std::vector<std::pair<TensorInfo, Words>> cases{
        {TensorInfo(640, 360, Format::U8), {"second", "640x360", "640x480"}},
        {TensorInfo(TensorShape(640, 480, 2), Format::U8), {"second", "640x480x2"}},
        {vga(DataType::S8), {"second", "S8", "U8"}},
        {vga(DataType::U8, 3), {"second", "channel"}},
        {TensorInfo(), {"second"}}};
    Unallocated input(vga());
    Unallocated none(std::nullopt);
    for (const auto &[info, words] : cases)
    {
        Unallocated second(info);
        validate_paired_refusal<CLStatistics, StatisticsInfo>("CLStatistics", input, second, none, {}, words);
        validate_paired_refusal<CLNorm, NormInfo>("CLNorm", input, second, none, {}, words);
    }
}

BOOST_AUTO_TEST_CASE(RegionsOutsideTheImage)
{
    constexpr size_t huge = std::numeric_limits<size_t>::max();
    for (const ImageRegion &region :
         std::vector<ImageRegion>{{1, 0, 640, 480}, {0, 1, 640, 480}, {641, 0, 0, 0}, {2, 0, huge, 1}, {0, huge, 1, 2}})
    {
        all_refuse(vga(), std::nullopt, {{}, region}, {"region", "640x480"});
    }
}

BOOST_AUTO_TEST_CASE(BadRanges)
{
    for (const ValueRange &range : std::vector<ValueRange>{{2, 1}, {inf, -inf}, {not_a_number, 1}, {0, not_a_number}})
    {
        ReductionScope scope;
        scope.selection.valid_range = range;
        all_refuse(vga(), std::nullopt, scope, {"range"});
    }
}

BOOST_AUTO_TEST_CASE(BadChoices)
{
    Unallocated input(vga());
    NormInfo relative;
    relative.relative = true;
    const NormInfo no_norm(Norm{});
    const StatisticsInfo unknown(static_cast<Statistic>(1U << 20));
    validate_refusal("CLNorm", CLNorm::validate(input.info(), relative),
                     [&] { CLNorm(context()).configure(input.get(), relative); }, {"relative", "second"});
    validate_refusal("CLNorm", CLNorm::validate(input.info(), no_norm),
                     [&] { CLNorm(context()).configure(input.get(), no_norm); }, {"nothing is asked for"});
    validate_refusal("CLStatistics", CLStatistics::validate(input.info(), unknown),
                     [&] { CLStatistics(context()).configure(input.get(), unknown); }, {"nothing is asked for"});
}

BOOST_AUTO_TEST_CASE(AclFunctionsTakeOnePlainImage)
{
    acl_functions_refuse(vga(DataType::U8, 3), {"channel"});
    acl_functions_refuse(TensorInfo(TensorShape(640, 480, 2), Format::U8), {"640x480x2"});
}

BOOST_AUTO_TEST_CASE(AclFunctionsNeedTheirOutputs)
{
    Unallocated image(vga());
    float value = 0;
    validate_refusal("CLMeanStdDev", CLMeanStdDev::validate(image.info(), nullptr, &value),
                     [&] { CLMeanStdDev(context()).configure(image.get(), nullptr, &value); }, {"mean"});
    validate_refusal("CLMinMaxLocation", CLMinMaxLocation::validate(image.info(), nullptr, &value),
                     [&] { CLMinMaxLocation(context()).configure(image.get(), nullptr, &value); }, {"min"});
    validate_refusal("CLMinMaxLocation", CLMinMaxLocation::validate(image.info(), &value, nullptr),
                     [&] { CLMinMaxLocation(context()).configure(image.get(), &value, nullptr); }, {"max"});
}

BOOST_AUTO_TEST_CASE(TheKernelNeedsU8AndItsBuffers)
{
    float value = 0;
    cl::Buffer sum(context()->scheduler().context(), CL_MEM_READ_WRITE, sizeof(cl_ulong));
    const auto refuses = [&](DataType type, float *mean, cl::Buffer *global_sum, float *stddev, const Words &words)
    {
        Unallocated image(vga(type));
        validate_refusal(
            "CLMeanStdDevKernel", CLMeanStdDevKernel::validate(image.info(), mean, global_sum, stddev),
            [&]
            { CLMeanStdDevKernel().configure(context()->compile_context(), image.get(), mean, global_sum, stddev); },
            words);
    };
    refuses(DataType::F32, &value, &sum, nullptr, {"F32", "U8"});
    refuses(DataType::U8, nullptr, &sum, nullptr, {"mean"});
    refuses(DataType::U8, &value, nullptr, nullptr, {"global_sum"});
    refuses(DataType::U8, &value, &sum, &value, {"global_sum_squared"});

    // Buffers may be made after configure(), so the fault may show at either step.
    PlacedTensor image(context(), row_of(DataType::U8, {1, 2}));
    for (cl::Buffer bad :
         {cl::Buffer(), cl::Buffer(context()->scheduler().context(), CL_MEM_READ_WRITE, sizeof(cl_uint))})
    {
        const auto configure_and_run = [&]
        {
            CLMeanStdDevKernel kernel;
            kernel.configure(context()->compile_context(), image.get(), &value, &bad);
            context()->scheduler().enqueue(kernel);
        };
        validate_throws(configure_and_run, {"CLMeanStdDevKernel", "global_sum"});
    }
}

BOOST_AUTO_TEST_CASE(RunningBeforeConfiguring)
{
    validate_order_of_calls<CLStatistics>("CLStatistics");
    validate_order_of_calls<CLSum>("CLSum");
    validate_order_of_calls<CLNorm>("CLNorm");
    validate_order_of_calls<CLCountNonZero>("CLCountNonZero");
    validate_throws([] { CLMeanStdDev(context()).run(); }, {"CLMeanStdDev", "configure"});
    validate_throws([] { CLMinMaxLocation(context()).run(); }, {"CLMinMaxLocation", "configure"});
    validate_throws([] { CLMeanStdDevKernel().run(Window(), context()->scheduler().queue()); },
                    {"CLMeanStdDevKernel", "configure"});
}

BOOST_AUTO_TEST_CASE(AResultBeforeAnyRun)
{
    PlacedTensor image(context(), row_of(DataType::U8, {1, 2}));
    CLStatistics function(context());
    function.configure(image.get());
    validate_throws([&] { function.result(); }, {"CLStatistics", "run"});
    validate(sum_after_run(function), 3);
    function.configure(image.get());
    validate_throws([&] { function.result(); }, {"CLStatistics", "run"});
}

BOOST_AUTO_TEST_CASE(TensorsWithoutMemory)
{
    const HostTensor ones = tiled(TensorShape(10, 3), DataType::U8, {1});
    Unallocated input(info_for(ones));
    Unallocated second(info_for(ones));
    Unallocated mask(info_for(ones));
    CLStatistics function(context());
    function.configure(input.get(), second.get(), mask.get());
    const auto supply = [&](Unallocated &tensor, const char *role, double value)
    {
        validate_throws([&] { function.run(); }, {"CLStatistics", role, "allocate"});
        tensor.get()->allocator()->allocate();
        CLAccessor(*tensor.get()).write(tiled(ones.shape(), DataType::U8, {value}));
    };
    supply(input, "input", 5);
    supply(second, "second", 3);
    supply(mask, "mask", 1);
    validate(sum_after_run(function), 60);

    mask.get()->allocator()->free();
    supply(mask, "mask", 1);
    validate(sum_after_run(function), 60);
}

BOOST_AUTO_TEST_CASE(AclFunctionsOnATensorWithoutMemory)
{
    Unallocated image(vga());
    float a = 0;
    float b = 0;
    cl::Buffer sum(context()->scheduler().context(), CL_MEM_READ_WRITE, sizeof(cl_ulong));
    CLMeanStdDev mean(context());
    CLMinMaxLocation extrema(context());
    CLMeanStdDevKernel kernel;
    mean.configure(image.get(), &a);
    extrema.configure(image.get(), &a, &b);
    kernel.configure(context()->compile_context(), image.get(), &a, &sum);
    validate_throws([&] { mean.run(); }, {"CLMeanStdDev", "allocate"});
    validate_throws([&] { extrema.run(); }, {"CLMinMaxLocation", "allocate"});
    validate_throws([&] { context()->scheduler().enqueue(kernel); }, {"CLMeanStdDevKernel", "allocate"});
}

BOOST_AUTO_TEST_CASE(ATensorThatChangedAfterConfigure)
{
    for (const TensorInfo &changed : {TensorInfo(64, 48, Format::U8), vga(DataType::S8), vga(DataType::U8, 2)})
    {
        Unallocated image(vga());
        CLStatistics function(context());
        function.configure(image.get());
        image.get()->allocator()->init(changed);
        image.get()->allocator()->allocate();
        validate_throws([&] { function.run(); }, {"CLStatistics", "input", "configure"});
    }
}

BOOST_AUTO_TEST_CASE(ATensorOfAnotherContext)
{
    PlacedTensor foreign(context_of(Target::GpuWithoutAtomics), row_of(DataType::U8, {1, 2}));
    CLStatistics function(context());
    const auto configure_and_run = [&]
    {
        function.configure(foreign.get());
        function.run();
    };
    validate_throws(configure_and_run, {"CLStatistics", "context"});
}

BOOST_AUTO_TEST_CASE(AFailedConfigureKeepsTheLastGoodOne)
{
    PlacedTensor image(context(), row_of(DataType::U8, {1, 2}));
    Unallocated unsupported(vga(DataType::S64));
    CLStatistics function(context());
    function.configure(image.get());
    validate_throws([&] { function.configure(unsupported.get()); }, {"S64"});
    validate(sum_after_run(function), 3);

    // A compile context of its own has no program yet that it could reuse.
    const CLCompileContext &usual = context()->compile_context();
    const CLCompileContext fresh(usual.context(), usual.get_device());
    const BrokenCompiler broken;
    validate_throws([&] { function.configure(fresh, image.get(), nullptr, nullptr); },
                    {"build", BrokenCompiler::message});
    validate(sum_after_run(function), 3);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
