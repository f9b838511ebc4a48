#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tests/validation/fixtures/Workload.h"

#include <boost/test/unit_test.hpp>

#include <cstdlib>
#include <new>
#include <set>

namespace
{
thread_local bool is_counting = false;
thread_local size_t allocations = 0;
} // namespace

[[gnu::noinline]] void *operator new(size_t bytes)
{
    allocations += is_counting ? 1 : 0;
    void *const block = std::malloc(std::max<size_t>(bytes, 1));
    return block != nullptr ? block : throw std::bad_alloc();
}

void *operator new(size_t bytes, const std::nothrow_t & /*tag*/) noexcept
{
    return std::malloc(std::max<size_t>(bytes, 1));
}

[[gnu::noinline]] void operator delete(void *block) noexcept
{
    std::free(block);
}

[[gnu::noinline]] void operator delete(void *block, size_t /*bytes*/) noexcept
{
    std::free(block);
}

namespace arm_compute::test
{
BOOST_AUTO_TEST_SUITE(HeapUse)

BOOST_AUTO_TEST_CASE(RunsTakeNothingFromTheHeap)
{
    // These read their results in run(), as the Arm Compute Library's do, or push a frame to a ring as well.
    const std::set<std::string> others{"mean_stddev", "mean_stddev_kernel", "min_max_location", "gather_from_ring"};
    for (const Recipe &recipe : all_recipes())
    {
        if (others.count(recipe.name) != 0)
        {
            continue;
        }
        CLRuntimeContext *context = context_of(Target::MobileGpu);
        Workload workload(recipe, context);
        workload.job().configure();
        workload.compute(0);
        workload.compute(1);
        allocations = 0;
        is_counting = true;
        workload.job().run();
        is_counting = false;
        context->scheduler().sync();
        BOOST_TEST(allocations == 0U, recipe.name << " made " << allocations << " allocations");
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
