// The paths for subgroups and dot products. A device without them runs their portable twins.
#include "src/core/CL/Extensions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/CLPatchSearchKernel.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"
#include "tests/datasets/ShapeDatasets.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/fixtures/VideoFixture.h"
#include "tests/validation/Validation.h"

namespace arm_compute::test
{
namespace
{
using boost::unit_test::precondition;

constexpr Target target = Target::GpuWithDotProduct;

std::vector<TensorShape> shapes()
{
    return is_simulator() ? datasets::tiny_shapes() : datasets::image_and_batch_shapes();
}

void check_search(DataType type, size_t channels, unsigned patch, unsigned step, PatchDistance distance,
                  const std::optional<PatchSearchTuning> &tuning = std::nullopt)
{
    const TensorShape shape = is_simulator() ? TensorShape(13, 9, 2) : TensorShape(47, 29, 3);
    const PatchSearchInfo info(patch, is_simulator() ? 3 : 7);
    Random random(patch);
    for (const Values kind : {Values::Typical, Values::Edges})
    {
        reference::Search search{random_tensor(shape, type, channels, random, kind), info, 1};
        search.info.step = step;
        search.info.distance = distance;
        const VideoSetting setting{target, {1, 3}, std::nullopt, tuning};
        BOOST_TEST(find_fault(search, run_search(search, setting), {}) == "", describe(search, setting));
    }
}

/** The kernel builds with the library's own @p options, but not once @p built_in names a function that is absent. */
void check_calls(const char *kernel, const CLBuildOptions &options, const std::string &built_in)
{
    const CLCompileContext &compiler = context_of(target)->compile_context();
    std::set<std::string> poisoned = options.options();
    BOOST_CHECK_NO_THROW(create_kernel(compiler, kernel, poisoned));
    poisoned.insert("-D" + built_in + "=absent_function");
    validate_throws([&] { create_kernel(compiler, kernel, poisoned); }, {"absent_function"});
}

CLBuildOptions options_for_bytes()
{
    const TensorInfo image(64, 64, Format::U8);
    return statistics_build_options(StatisticsProblem({&image}, make_request(Statistic::All)), description_of(target),
                                    tuning_of(target));
}

bool has_dot_product(boost::unit_test::test_unit_id)
{
    return uses_dot_product(description_of(Target::MobileGpu));
}

bool has_subgroups(boost::unit_test::test_unit_id)
{
    return uses_subgroups(description_of(target));
}
} // namespace

BOOST_AUTO_TEST_SUITE(Extensions, *label("extensions"))

BOOST_AUTO_TEST_CASE(DotProductsInSums)
{
    validate_variant({target, DataType::U8}, shapes());
}

BOOST_AUTO_TEST_CASE(DotProductsInMaskedDifferences)
{
    validate_variant({target, DataType::U8, 1, Masked | Difference}, shapes());
}

BOOST_AUTO_TEST_CASE(DotProductsInEveryChannel)
{
    validate_variant({target, DataType::U8, 2, Difference}, shapes());
    validate_variant({target, DataType::U8, 3, Masked}, shapes());
    validate_variant({target, DataType::U8, 4}, shapes());
}

BOOST_AUTO_TEST_CASE(DotProductsInPatches)
{
    check_search(DataType::U8, 1, 8, 4, PatchDistance::L2Squared);
}

BOOST_AUTO_TEST_CASE(DotProductsInLonePatches)
{
    check_search(DataType::S8, 3, 7, 9, PatchDistance::L1);
}

BOOST_AUTO_TEST_CASE(DotProductsInSharedTiles, *precondition(has_dot_product))
{
    check_search(DataType::U8, 1, 7, 1, PatchDistance::L2Squared,
                 default_patch_search_tuning(description_of(Target::DesktopGpu)));
}

BOOST_AUTO_TEST_CASE(SubgroupsInSumsAndExtrema, *precondition(has_subgroups))
{
    // A group of 7 ends in a part of a subgroup.
    for (const Variant &variant : {Variant{target, DataType::S32, 2, Masked},
                                   {target, DataType::F32},
                                   {target, DataType::F64, 1, Difference},
                                   {Target::GpuWithGroupsOf7, DataType::S16},
                                   {Target::GpuWithoutAtomics, DataType::U16, 3}})
    {
        validate_variant(variant, shapes());
    }
}

BOOST_AUTO_TEST_CASE(SubgroupsAreCompiledIn, *precondition(has_subgroups))
{
    check_calls("statistics", options_for_bytes(), "sub_group_reduce_add");
    check_calls("statistics", options_for_bytes(), "sub_group_reduce_max");
}

BOOST_AUTO_TEST_CASE(DotProductsAreCompiledIn, *precondition(has_dot_product))
{
    const CLDeviceDescription &device = description_of(target);
    const std::string extensions = context_of(target)->compile_context().get_device().getInfo<CL_DEVICE_EXTENSIONS>();
    const bool is_arms = extensions.find("cl_arm_integer_dot_product_int8") != std::string::npos;
    const std::string built_in = is_arms ? "arm_dot" : "dot_4x8packed_uu_uint";
    check_calls("statistics", options_for_bytes(), built_in);

    PatchSearchInfo info(8, 7);
    info.step = 4;
    const PatchSearchPlan plan(PatchSearchProblem(TensorInfo(64, 64, Format::U8), info), device,
                               default_patch_search_tuning(device), 64);
    check_calls("search_lanes", CLPatchSearchKernel::search_options(plan, device), built_in);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
