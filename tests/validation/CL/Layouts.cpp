#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tests/datasets/ShapeDatasets.h"
#include "tests/datasets/TypeDatasets.h"
#include "tests/datasets/VariantDatasets.h"
#include "tests/validation/CLAccessor.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/StatisticsFixture.h"
#include "tests/validation/Validation.h"

#include <boost/test/data/test_case.hpp>

namespace arm_compute::test
{
namespace
{
constexpr size_t vector_bytes = 16;

size_t pixel_size(const Variant &variant)
{
    return variant.num_channels * data_size_from_type(variant.type);
}

/** Each size of value and number of channels in each launch shape, with one, two and three inputs. */
std::vector<Variant> layout_variants()
{
    std::vector<Variant> variants{{Target::DesktopGpu, DataType::U8},
                                  {Target::DesktopGpu, DataType::U8, 3, Masked, datasets::moments},
                                  {Target::DesktopGpu, DataType::S16, 4, Masked | Difference},
                                  {Target::DesktopGpu, DataType::F32},
                                  {Target::GpuWithGroupsOf7, DataType::F16, 2, Masked | Difference | Omitting},
                                  {Target::GpuWithDotProduct, DataType::U8, 1, Masked},
                                  {Target::GpuWithoutAtomics, DataType::F32, 3, Masked, datasets::moments},
                                  {Target::MobileGpu, DataType::F64, 3, Masked},
                                  {Target::Cpu, DataType::U8},
                                  {Target::CpuWithoutAtomics, DataType::S16, 2, Masked | Difference | Ranged},
                                  {Target::Cpu, DataType::F32},
                                  {Target::Cpu, DataType::F32, 3, Masked | Difference},
                                  {Target::Cpu, DataType::F64}};
    if (datasets::is_full_run())
    {
        for (const DataType type : datasets::all_types())
        {
            for (size_t channels = 1; channels <= 4; ++channels)
            {
                variants.push_back({Target::DesktopGpu, type, channels, Masked});
                variants.push_back({Target::GpuWithoutAtomics, type, channels, Masked});
                variants.push_back({Target::Cpu, type, channels, channels % 2 == 0 ? Masked : Difference});
            }
        }
    }
    return variants;
}

/** Rows start at each byte of a vector in turn, differently in each input, and the last row ends the buffer. */
bool validate_misalignments(const Variant &variant, size_t width, size_t offset_step, Random &random)
{
    Problem problem = dense_problem(variant, TensorShape(width, 3), random);
    const reference::BatchStatistics expected = reference::statistics(problem.operands(), problem.info);
    for (size_t offset = width % offset_step; offset < vector_bytes; offset += offset_step)
    {
        problem.input_layout = {offset, 1 + random.below(vector_bytes)};
        problem.second_layout = {random.below(vector_bytes), random.below(vector_bytes)};
        problem.mask_layout = {random.below(vector_bytes), random.below(vector_bytes)};
        BOOST_TEST_INFO_SCOPE(describe(problem));
        if (!validate(compute(variant.target, problem), expected, variant.statistics))
        {
            return false;
        }
    }
    return true;
}

void sweep_misalignments(const Variant &variant, size_t width_step = 1, size_t offset_step = 1)
{
    BOOST_TEST_INFO_SCOPE(describe(variant) << ", seed " << seed_of(variant));
    Random random(seed_of(variant));
    for (const size_t width : datasets::widths_around_blocks(pixel_size(variant)))
    {
        if (width % width_step == 0 && !validate_misalignments(variant, width, offset_step, random))
        {
            return;
        }
    }
}

/** Dense rows become one long row; padded ones, as allocate() lays them out, are all aligned. */
void sweep_aligned_rows(const Variant &variant, const std::vector<size_t> &widths)
{
    BOOST_TEST_INFO_SCOPE(describe(variant) << ", seed " << seed_of(variant));
    Random random(seed_of(variant));
    const auto aligning_gap = [](size_t row_bytes)
    {
        return 64 - row_bytes % 64;
    };
    for (const size_t width : widths)
    {
        const Problem dense = dense_problem(variant, TensorShape(width), random);
        Problem padded = dense_problem(variant, TensorShape(width, 2), random);
        padded.input_layout.row_gap = padded.input_layout.tail = aligning_gap(width * pixel_size(variant));
        padded.second_layout = padded.input_layout;
        padded.mask_layout.row_gap = aligning_gap(width);
        if (!validate_problem(variant.target, dense) || !validate_problem(variant.target, padded))
        {
            return;
        }
    }
}

HostTensor crop(const HostTensor &whole, const TensorShape &shape, size_t left, size_t top, size_t first_image)
{
    HostTensor part(shape, whole.data_type(), whole.num_channels());
    for (size_t i = 0; i < part.size(); ++i)
    {
        const size_t pixel = i / part.num_channels();
        const size_t row = pixel / part.width();
        part[i] = whole.at(left + pixel % part.width(), top + row % part.height(), first_image + row / part.height(),
                           i % part.num_channels());
    }
    return part;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Layouts)

BOOST_DATA_TEST_CASE(EveryWidthAtEveryMisalignment, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    for (const Variant &variant : datasets::part_of(layout_variants(), part))
    {
        sweep_misalignments(variant);
    }
}

BOOST_AUTO_TEST_CASE(ManyWidthsAndMisalignments, *label("portable"))
{
    sweep_misalignments({Target::DesktopGpu, DataType::U8, 3, Masked, datasets::moments}, 1, 3);
    sweep_misalignments({Target::DesktopGpu, DataType::F32}, 1, 3);
}

// Only a simulator notices a read just past the buffer.
BOOST_AUTO_TEST_CASE(BuffersThatEndAtTheLastPixel, *label("oclgrind"))
{
    sweep_misalignments({Target::GpuWithGroupsOf7, DataType::U8, 3, Masked}, 3, 5);
    sweep_misalignments({Target::GpuWithGroupsOf7, DataType::F32}, 3, 5);
    sweep_misalignments({Target::GpuWithoutAtomics, DataType::F16, 1, Masked, datasets::moments}, 7, 8);
    sweep_misalignments({Target::CpuWithoutAtomics, DataType::S16, 2, Masked | Difference | Ranged}, 7, 5);
}

BOOST_DATA_TEST_CASE(AlignedRowsAroundBlocksAndGroups, boost::unit_test::data::xrange(datasets::num_parts), part)
{
    for (const Variant &variant : datasets::part_of(layout_variants(), part))
    {
        sweep_aligned_rows(variant, datasets::widths_around_blocks(pixel_size(variant)));
        sweep_aligned_rows(variant, datasets::widths_around_groups(32768 / pixel_size(variant)));
    }
}

BOOST_AUTO_TEST_CASE(AnyStrides)
{
    for (const Variant &variant : layout_variants())
    {
        validate_variant(variant, datasets::batch_shapes());
    }
}

BOOST_AUTO_TEST_CASE(NothingToRead)
{
    for (const Variant &variant : layout_variants())
    {
        Random random(seed_of(variant));
        for (const TensorShape &shape : datasets::empty_shapes())
        {
            validate_problem(variant.target, dense_problem(variant, shape, random));
        }
        Problem problem = dense_problem(variant, TensorShape(9, 4, 2), random);
        for (const ImageRegion &region : {ImageRegion{2, 1, 0, 3}, ImageRegion{2, 1, 3, 0}, ImageRegion{9, 4, 0, 0}})
        {
            problem.info.region = region;
            validate_problem(variant.target, problem);
        }
    }
}

BOOST_AUTO_TEST_CASE(SubTensorsCountFromTheirOwnCorner)
{
    for (const Target target : datasets::launch_shapes())
    {
        Random random(1);
        const HostTensor values = random_tensor(TensorShape(70, 20, 4), DataType::F32, 1, random);
        CLTensor parent(context_of(target));
        parent.allocator()->init(info_for(values));
        CLSubTensor outer(&parent, TensorShape(60, 15, 3), Coordinates(3, 2, 1));
        CLSubTensor inner(&outer, TensorShape(41, 9, 2), Coordinates(2, 5, 1));

        StatisticsInfo info;
        info.region = ImageRegion{4, 1, 33, 7};
        CLStatistics of_outer(context_of(target));
        CLStatistics of_inner(context_of(target));
        of_outer.configure(&outer);
        of_inner.configure(&inner, info);
        parent.allocator()->allocate();
        CLAccessor(parent).write(values);
        of_outer.run();
        of_inner.run();

        BOOST_TEST_INFO_SCOPE(name_of(target));
        const HostTensor outer_values = crop(values, outer.info()->tensor_shape(), 3, 2, 1);
        const HostTensor inner_values = crop(values, inner.info()->tensor_shape(), 5, 7, 2);
        validate(of_outer.result(), reference::statistics({&outer_values}));
        validate(of_inner.result(), reference::statistics({&inner_values}, info));
    }
}

BOOST_AUTO_TEST_CASE(ThreeInputsInOneBuffer)
{
    Random random(2);
    const HostTensor values = random_tensor(TensorShape(101, 12), DataType::U8, 1, random, Values::Edges);
    const TensorShape shape(77, 10);
    CLRuntimeContext *context = context_of(Target::DesktopGpu);
    PlacedTensor parent(context, values);
    const CLSubTensor input(parent.get(), shape, Coordinates(0, 0));
    const CLSubTensor second(parent.get(), shape, Coordinates(1, 0));
    const CLSubTensor mask(parent.get(), shape, Coordinates(24, 2));

    CLStatistics function(context);
    function.configure(&input, &second, &mask);
    function.run();

    Problem problem(crop(values, shape, 0, 0, 0));
    problem.second = crop(values, shape, 1, 0, 0);
    problem.mask = crop(values, shape, 24, 2, 0);
    validate(function.result(), reference::statistics(problem.operands()));
}

BOOST_AUTO_TEST_CASE(PixelsThatShareTheirMemory)
{
    const HostTensor stored = row_of(DataType::U8, {3, 200, 17, 0, 91, 255, 8, 40, 41, 42, 7, 130});
    for (const Target target : datasets::launch_shapes())
    {
        for (const Strides &strides : {Strides(0, 0, 0), Strides(0, 1, 3), Strides(1, 0, 2), Strides(1, 1, 0)})
        {
            PlacedTensor memory(context_of(target), stored);
            TensorInfo info;
            info.init(TensorShape(7, 4, 3), 1, DataType::U8, strides, 1, stored.size());
            CLTensor view(context_of(target));
            view.allocator()->init(info);
            view.allocator()->import_memory(memory.get()->cl_buffer()).throw_if_error();

            CLStatistics function(context_of(target));
            function.configure(&view);
            function.run();

            BOOST_TEST_INFO_SCOPE(name_of(target)
                                  << ", strides " << strides[0] << " " << strides[1] << " " << strides[2]);
            const HostTensor seen = read_elements(info, memory.bytes().data());
            validate(function.result(), reference::statistics({&seen}));
        }
    }
}

// A driver that shares the host's memory hands such a pointer, the corner of a cv::Mat's region say, to the kernel.
BOOST_AUTO_TEST_CASE(HostMemoryAtAnyAddress)
{
    Random random(3);
    const HostTensor values = random_tensor(TensorShape(211, 5), DataType::U8, 1, random);
    const reference::BatchStatistics expected = reference::statistics({&values});
    for (const Target target : datasets::launch_shapes())
    {
        CLScheduler &scheduler = context_of(target)->scheduler();
        for (size_t shift = 0; shift < vector_bytes; ++shift)
        {
            std::vector<uint8_t> memory(shift + values.size(), 0xFF);
            write_elements(values, info_for(values), &memory[shift]);
            const cl::Buffer buffer(scheduler.context(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, values.size(),
                                    &memory[shift]);
            CLTensor tensor(context_of(target));
            tensor.allocator()->init(info_for(values));
            tensor.allocator()->import_memory(buffer).throw_if_error();

            CLStatistics function(context_of(target));
            function.configure(&tensor);
            function.run();
            BOOST_TEST_INFO_SCOPE(name_of(target) << ", shift " << shift);
            validate(function.result(), expected);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
