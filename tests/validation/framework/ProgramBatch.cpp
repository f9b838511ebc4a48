#include "src/core/CL/ProgramBatch.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/KernelLaunch.h"
#include "tests/validation/fixtures/Workload.h"
#include "tests/validation/framework/Messages.h"

namespace arm_compute::test
{
namespace
{
cl::Kernel kernel_of(const CLCompileContext &compiler, const std::string &value)
{
    return compiler.create_kernel("set", "batch", "kernel void set(global int *a) { *a = " + value + "; }");
}
} // namespace

BOOST_AUTO_TEST_SUITE(ProgramBatches)

BOOST_AUTO_TEST_CASE(AllProgramsAreBuiltBetweenTwoCallsAndLaterWorkIsCalledOnce)
{
    const auto context = fresh_context(Target::AsItIs);
    const CLCompileContext &compiler = context->compile_context();
    std::vector<size_t> ready;
    const auto work = [&]
    {
        ready.push_back(compiler.num_programs_built() + compiler.num_programs_loaded());
        kernel_of(compiler, "1");
        ProgramBatch::run([&] { kernel_of(compiler, "2"); });
        kernel_of(compiler, "1");
        cl::Kernel last = kernel_of(compiler, "3");
        check_cl(set_kernel_argument(last, 0, cl::Buffer()), "set an argument");
    };
    ProgramBatch::run(work);
    ProgramBatch::run(work);
    BOOST_TEST(ready == std::vector<size_t>({0, 3, 3}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(FailuresReachTheCaller)
{
    const auto context = fresh_context(Target::AsItIs);
    const CLCompileContext &compiler = context->compile_context();
    const auto broken = [&]
    {
        kernel_of(compiler, "1");
        kernel_of(compiler, "undeclared_name");
    };
    BOOST_CHECK(fails_saying("undeclared_name", [&] { ProgramBatch::run(broken); }));
    BOOST_CHECK(fails_saying("refused", [] { ProgramBatch::run([] { throw std::runtime_error("refused"); }); }));
    BOOST_CHECK(kernel_of(compiler, "4")() != nullptr);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
