#include "tests/datasets/ShapeDatasets.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <boost/test/data/test_case.hpp>

namespace arm_compute::test
{
namespace
{
void validate_variants(const std::vector<Variant> &variants, const std::vector<TensorShape> &shapes)
{
    for (const Variant &variant : variants)
    {
        validate_variant(variant, shapes);
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(IntegerOptions)

BOOST_DATA_TEST_CASE(EveryPair, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    validate_variants(datasets::part_of(datasets::option_variants(datasets::integer_types()), part),
                      datasets::image_and_batch_shapes());
}

BOOST_AUTO_TEST_CASE(CommonChoices, *label("portable"))
{
    validate_variants({{Target::DesktopGpu, DataType::U8, 3, Masked, datasets::moments},
                       {Target::GpuWithoutAtomics, DataType::U16, 1, Ignoring | Ranged},
                       {Target::DesktopGpu, DataType::S32, 1, Difference}},
                      datasets::image_and_batch_shapes());
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    validate_variants({{Target::GpuWithGroupsOf7, DataType::U8, 3, Masked},
                       {Target::CpuWithoutAtomics, DataType::S16, 2, Masked | Difference | Ranged},
                       {Target::GpuWithoutAtomics, DataType::U16, 1, Ignoring | Ranged}},
                      datasets::tiny_shapes());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(FloatOptions)

BOOST_DATA_TEST_CASE(EveryPair, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    validate_variants(datasets::part_of(datasets::option_variants(datasets::float_types()), part),
                      datasets::image_and_batch_shapes());
}

// Comparisons and differences are where a device that flushes subnormals, or lacks doubles, would show.
BOOST_AUTO_TEST_CASE(CommonChoices, *label("portable"))
{
    validate_variants({{Target::DesktopGpu, DataType::F32, 1, Masked | Omitting | Ignoring | Ranged},
                       {Target::DesktopGpu, DataType::F32, 1, Difference | Ranged},
                       {Target::Cpu, DataType::F32, 1, Difference | Ranged},
                       {Target::GpuWithoutAtomics, DataType::F64, 1, Difference | Ranged}},
                      datasets::image_and_batch_shapes());
}

BOOST_AUTO_TEST_CASE(TinyImages, *label("oclgrind"))
{
    validate_variants({{Target::GpuWithGroupsOf7, DataType::F32},
                       {Target::Cpu, DataType::F32},
                       {Target::GpuWithGroupsOf7, DataType::F16, 2, Masked | Difference | Omitting},
                       {Target::GpuWithoutAtomics, DataType::F64, 1, Difference | Ranged}},
                      datasets::tiny_shapes());
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
