// The parts of the framework that need no device.
#include "arm_compute/core/Helpers.h"
#include "arm_compute/core/TensorInfo.h"
#include "src/core/CL/DeviceFamilies.h"
#include "src/core/SubTensorInfo.h"
#include "src/runtime/CL/DeviceChoice.h"
#include "tests/validation/framework/Messages.h"

#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

using namespace arm_compute;

namespace
{
/** A tensor in host memory whose every byte holds its own offset. */
class CountingTensor : public ITensor
{
public:
    explicit CountingTensor(TensorInfo info) : _info(std::move(info)), _bytes(_info.total_size())
    {
        std::iota(_bytes.begin(), _bytes.end(), uint8_t{0});
    }
    ITensorInfo *info() const override
    {
        return &_info;
    }
    ITensorInfo *info() override
    {
        return &_info;
    }
    uint8_t *buffer() const override
    {
        return _bytes.data();
    }

private:
    mutable TensorInfo _info;
    mutable std::vector<uint8_t> _bytes;
};

std::string text_of(const Window::Dimension &range)
{
    return std::to_string(range.start()) + ":" + std::to_string(range.end()) + ":" + std::to_string(range.step());
}

CLDeviceDescription device(const std::string &name, const std::string &platform, const std::string &vendor,
                           bool claims_gpu, bool claims_cpu, bool unified_memory)
{
    CLDeviceDescription description;
    description.name = name;
    description.platform_name = platform;
    description.vendor = vendor;
    description.opencl_version = "OpenCL 3.0";
    description.unified_memory = unified_memory;
    recognise_device(description, claims_gpu, claims_cpu);
    return description;
}

struct KnownDevices
{
    CLDeviceDescription pocl = device("pthread-haswell", "Portable Computing Language", "AMD", false, true, true);
    CLDeviceDescription llvmpipe = device("llvmpipe (LLVM 15.0.6)", "rusticl", "Mesa/X.org", false, true, true);
    CLDeviceDescription oclgrind = device("Oclgrind Simulator", "Oclgrind", "Oclgrind", true, true, false);
    CLDeviceDescription mali = device("Mali-G610 r0p0", "ARM Platform", "ARM", true, false, true);
    CLDeviceDescription iris = device("Iris Xe Graphics", "Intel(R) OpenCL", "Intel(R) Corporation", true, false, true);
    CLDeviceDescription h100 = device("NVIDIA H100", "NVIDIA CUDA", "NVIDIA Corporation", true, false, false);
};
} // namespace

BOOST_AUTO_TEST_SUITE(Framework)

BOOST_AUTO_TEST_CASE(ErrorsCarryOnlyTheirMessageAndEvaluateItOnFailure)
{
    int num_evaluations = 0;
    const auto validate = [&](bool is_bad)
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(is_bad, "failure " + std::to_string(++num_evaluations));
        return Status();
    };
    const auto forward = [&](bool is_bad)
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate(is_bad));
        return Status();
    };
    BOOST_CHECK(forward(false));
    BOOST_TEST(forward(true).error_description() == "failure 1");
    BOOST_CHECK(fails_saying("failure 2", [&] { ARM_COMPUTE_ERROR_THROW_ON(forward(true)); }));
}

BOOST_AUTO_TEST_SUITE(Shapes)

BOOST_AUTO_TEST_CASE(TrailingOnesAreNotDimensions)
{
    TensorShape shape(640, 480, 1, 1);
    BOOST_TEST(to_string(shape) == "640x480");
    BOOST_TEST(shape[5] == 1U);
    BOOST_CHECK(shape == TensorShape(640, 480));
    BOOST_TEST(to_string(shape.set(3, 2)) == "640x480x1x2");
    BOOST_TEST(shape.total_size_upper(1) == 960U);
    BOOST_TEST(shape.total_size_lower(2) == 307200U);
    BOOST_TEST(TensorShape(1, 1).num_dimensions() == 1U);
    BOOST_TEST(to_string(TensorShape().set(1, 5)) == "1x5");
    BOOST_CHECK(fails_saying("no dimension 6", [&] { shape.set(6, 1); }));
}

BOOST_AUTO_TEST_CASE(EmptyIsNotTheSameAsUnset)
{
    BOOST_TEST(TensorShape().total_size() == 0U);
    BOOST_TEST(TensorShape().num_dimensions() == 0U);
    BOOST_TEST(TensorShape(0, 480).total_size() == 0U);
    BOOST_TEST(to_string(TensorShape(0, 480)) == "0x480");
    BOOST_TEST(TensorInfo(0, 480, Format::U8).total_size() == 0U);
}

BOOST_AUTO_TEST_CASE(SizesNeverWrap)
{
    BOOST_CHECK(fails_saying("too large", [] { TensorShape(SIZE_MAX / 2, 3).total_size(); }));
    BOOST_CHECK(fails_saying("too large", [] { TensorInfo(TensorShape(SIZE_MAX / 2), Format::F32).total_size(); }));
    BOOST_CHECK(fails_saying("a window cannot reach", [] { calculate_max_window(TensorShape(INT_MAX), Steps(16)); }));
    BOOST_CHECK(fails_saying("a window cannot reach", [] { Window().use_tensor_dimensions(TensorShape(1U << 31)); }));
    if constexpr (sizeof(size_t) > 4)
    {
        const TensorInfo info(TensorShape(1 << 16, 1 << 16, 3), Format::U16);
        BOOST_TEST(info.strides_in_bytes().z() == uint64_t{1} << 33);
        BOOST_TEST(info.offset_element_in_bytes(Coordinates(1, 0, 2)) == (int64_t{1} << 34) + 2);
    }
}

BOOST_AUTO_TEST_CASE(HalvesRoundToTheNearestAndTiesToEven)
{
    const auto value_of = [](uint16_t bits)
    {
        half value;
        std::memcpy(static_cast<void *>(&value), &bits, sizeof(bits));
        return static_cast<double>(value);
    };
    BOOST_TEST((value_of(1) == 0x1p-24 && value_of(0x3c00) == 1 && value_of(0xfbff) == -65504));
    size_t wrong = 0;
    for (uint16_t bits = 0; bits < 0x7bff; ++bits)
    {
        const double low = value_of(bits);
        const double high = value_of(bits + 1);
        const double tie = (low + high) / 2;
        const bool is_right = low < high && half(-low) == -low && half(std::nextafter(tie, low)) == low &&
                              half(std::nextafter(tie, high)) == high && half(tie) == (bits % 2 == 0 ? low : high);
        wrong += is_right ? 0 : 1;
    }
    BOOST_TEST(wrong == 0);
    BOOST_TEST((half(65519) == 65504 && std::isinf(float{half(65520)}) && std::isnan(float{half(NAN)})));
}

BOOST_AUTO_TEST_CASE(TheValidRegionIsTheWholeTensor)
{
    const TensorInfo info(4, 3, Format::U8);
    BOOST_CHECK(fails_saying("CLSubTensor", [&] { info.set_valid_region({Coordinates(1, 0), TensorShape(3, 3)}); }));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(Infos)

BOOST_AUTO_TEST_CASE(RowsAreDenseByDefault)
{
    const TensorInfo info(TensorShape(5, 3, 2), Format::RGB888);
    BOOST_TEST(string_from_data_type(info.data_type()) == "U8");
    BOOST_TEST(info.element_size() == 3U);
    BOOST_TEST(info.strides_in_bytes().y() == 15U);
    BOOST_TEST(info.strides_in_bytes().z() == 45U);
    BOOST_TEST(info.total_size() == 90U);
    BOOST_CHECK(TensorInfo(TensorShape(1), 4, DataType::U8).format() == Format::RGBA8888);
    BOOST_CHECK(TensorInfo(TensorShape(1), 4, DataType::F64).format() == Format::UNKNOWN);
    BOOST_TEST(TensorInfo().set_tensor_shape(TensorShape(7, 2)).set_data_type(DataType::F16).total_size() == 28U);
}

BOOST_AUTO_TEST_CASE(PaddingSurroundsEachPlaneAndOnlyGrows)
{
    TensorInfo info(TensorShape(5, 3, 2), Format::U16);
    BOOST_CHECK(info.extend_padding(PaddingSize(1, 2, 3, 4)));
    BOOST_CHECK(!info.extend_padding(PaddingSize(1)));
    BOOST_TEST(info.strides_in_bytes().y() == 22U);
    BOOST_TEST(info.strides_in_bytes().z() == 154U);
    BOOST_TEST(info.offset_first_element_in_bytes() == 30U);
    BOOST_TEST(info.offset_element_in_bytes(Coordinates(-4, -1)) == 0);
    BOOST_TEST(info.total_size() == 308U);

    info.set_is_resizable(false);
    BOOST_CHECK(!info.request_padding(PaddingSize(9)));
    BOOST_CHECK(fails_saying("padding can be extended only", [&] { info.extend_padding(PaddingSize(9)); }));
}

BOOST_AUTO_TEST_CASE(ExplicitStridesMayBeAnythingThatFits)
{
    const TensorShape shape(4, 3);
    TensorInfo info;
    info.init(shape, Format::F32, Strides(7, 31), 5, 92);
    BOOST_TEST(info.offset_element_in_bytes(Coordinates(3, 2)) == 88);
    BOOST_CHECK(!info.is_resizable());
    BOOST_CHECK(!info.request_padding(PaddingSize(1)));

    BOOST_CHECK(fails_saying("is 91 bytes, but 4x3", [&] { info.init(shape, Format::F32, Strides(7, 31), 5, 91); }));
    BOOST_CHECK(fails_saying("dimension 1 has no stride", [&] { info.init(shape, Format::F32, Strides(4), 0, 99); }));
    BOOST_CHECK(fails_saying("too large", [&] { info.init(shape, Format::F32, Strides(4, PTRDIFF_MAX), 32, 48); }));
    BOOST_CHECK(fails_saying("need 32 before", [&] { info.init(shape, Format::F32, Strides(4, -16), 31, 48); }));
    BOOST_TEST(info.total_size() == 92U);
    info.init(shape, Format::F32, Strides(4, -16), 32, 48);
    BOOST_TEST(info.offset_element_in_bytes(Coordinates(1, 2)) == 4);

    info.init(shape, Format::F32, Strides(4, 0), 0, 16);
    BOOST_TEST(info.offset_element_in_bytes(Coordinates(1, 2)) == 4);
}

BOOST_AUTO_TEST_CASE(ABlockIsPaddedOnlyAtItsParentsEdges)
{
    TensorInfo parent(10, 8, Format::U8);
    SubTensorInfo corner(&parent, TensorShape(4, 3), Coordinates(6, 0));
    BOOST_CHECK(corner.clone()->request_padding(PaddingSize(5)));
    BOOST_CHECK(!parent.has_padding());

    BOOST_CHECK(corner.request_padding(PaddingSize(2)));
    BOOST_CHECK(parent.padding() == PaddingSize(2, 2, 0, 0));
    BOOST_CHECK(fails_saying("sides that it shares", [&] { corner.extend_padding(PaddingSize(2)); }));

    const TensorInfo copy(corner);
    BOOST_TEST(copy.strides_in_bytes().y() == 12U);
    BOOST_TEST(copy.offset_first_element_in_bytes() == 30U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(Windows)

BOOST_AUTO_TEST_CASE(TheMaximalWindowHasWholeSteps)
{
    const TensorInfo info(TensorShape(21, 7, 3), Format::U8);
    const Window whole = calculate_max_window(info, Steps(8));
    BOOST_TEST(text_of(whole.x()) == "0:24:8");
    BOOST_TEST(whole.num_iterations_total() == 63U);

    const Window inner = calculate_max_window(info, Steps(8, 2), true, BorderSize(1, 3));
    BOOST_TEST(text_of(inner.x()) == "3:19:8");
    BOOST_TEST(text_of(inner.y()) == "1:7:2");
    BOOST_TEST(calculate_max_window(info, Steps(), true, BorderSize(4)).num_iterations_total() == 0U);
    BOOST_CHECK(fails_saying("must be positive", [&] { calculate_max_window(info, Steps(0)); }));
}

BOOST_AUTO_TEST_CASE(SlicesVisitEachPlaneOnce)
{
    Window window;
    window.use_tensor_dimensions(TensorShape(4, 3, 1, 2));
    window.set(Window::DimZ, Window::Dimension(1, 5, 2));
    std::string planes;
    Window slice = window.first_slice_window_2D();
    do
    {
        BOOST_TEST(slice.num_iterations_total() == 12U);
        planes += to_string(Coordinates(slice.z().start(), slice[3].start()));
    } while (window.slide_window_slice_2D(slice));
    BOOST_TEST(planes == "(1, 0)(3, 0)(1, 1)(3, 1)");

    window.use_tensor_dimensions(TensorShape(4, 3, 0));
    BOOST_TEST(window.first_slice_window_2D().num_iterations_total() == 0U);
}

BOOST_AUTO_TEST_CASE(IteratorsFollowStridesAndBroadcast)
{
    TensorInfo strided;
    strided.init(TensorShape(5, 3, 2), Format::U8, Strides(3, 20, 100), 7, 200);
    const CountingTensor tensor(strided);
    const CountingTensor row(TensorInfo(5, 1, Format::U8));

    Window window;
    window.use_tensor_dimensions(strided.tensor_shape());
    window.set(Window::DimX, Window::Dimension(1, 5, 2));
    Window row_window = window;
    row_window.set_dimension_step(Window::DimY, 0);
    row_window.set_dimension_step(Window::DimZ, 0);

    Iterator element(&tensor, window);
    Iterator row_element(&row, row_window);
    std::vector<int> visited;
    const auto visit = [&](const Coordinates &position)
    {
        BOOST_CHECK(element.ptr() == tensor.ptr_to_element(position));
        BOOST_TEST(*row_element.ptr() == position.x());
        visited.push_back(*element.ptr());
    };
    execute_window_loop(window, visit, element, row_element);
    window.set(Window::DimY, Window::Dimension(2, 2));
    execute_window_loop(window, visit, element, row_element);
    BOOST_TEST(visited == std::vector<int>({10, 16, 30, 36, 50, 56, 110, 116, 130, 136, 150, 156}),
               boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(AccessesPadWhatTheyCanAndShrinkTheWindowOtherwise)
{
    TensorInfo info(21, 7, Format::U8);
    Window window = calculate_max_window(info, Steps(8));
    BOOST_CHECK(!update_window_and_padding(window, AccessWindowRectangle(&info, -1, -1, 10, 3),
                                           AccessWindowHorizontal(nullptr, 0, 64)));
    BOOST_CHECK(info.padding() == PaddingSize(1, 4, 1, 1));
    BOOST_TEST(text_of(window.x()) == "0:24:8");

    TensorInfo fixed(21, 7, Format::U8);
    fixed.set_is_resizable(false);
    BOOST_CHECK(update_window_and_padding(window, AccessWindowRectangle(&fixed, -1, -1, 10, 3)));
    BOOST_CHECK(!fixed.has_padding());
    BOOST_TEST(text_of(window.x()) == "8:16:8");
    BOOST_TEST(text_of(window.y()) == "1:6:1");
    BOOST_CHECK(update_window_and_padding(window, AccessWindowHorizontal(&fixed, 0, 32)));
    BOOST_TEST(window.num_iterations_total() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(DeviceChoice, KnownDevices)

BOOST_AUTO_TEST_CASE(DevicesAreRecognised)
{
    BOOST_CHECK(!pocl.is_gpu && pocl.device_class == CLDeviceClass::CPU);
    BOOST_CHECK(!llvmpipe.is_gpu && llvmpipe.device_class == CLDeviceClass::MobileGPU);
    BOOST_CHECK(!oclgrind.is_gpu && oclgrind.device_class == CLDeviceClass::MobileGPU);
    BOOST_CHECK(mali.is_gpu && mali.device_class == CLDeviceClass::MobileGPU);
    BOOST_CHECK(iris.is_gpu && iris.device_class == CLDeviceClass::DesktopGPU);
    BOOST_CHECK(h100.device_class == CLDeviceClass::DesktopGPU && h100.inline_ptx);
    BOOST_CHECK(!device("NVIDIA H100", "Portable Computing Language", "NVIDIA", true, false, false).inline_ptx);

    BOOST_CHECK(device("Mali-G71", "", "", true, false, true).target == GPUTarget::G71);
    BOOST_CHECK(device("Mali-G710 r0p0", "", "", true, false, true).target == GPUTarget::VALHALL);
    BOOST_CHECK(get_arch_from_target(device("Mali-T860", "", "", true, false, true).target) == GPUTarget::MIDGARD);
    const CLDeviceDescription immortalis = device("Immortalis-G720", "", "", true, false, false);
    BOOST_CHECK(immortalis.device_class == CLDeviceClass::MobileGPU && immortalis.target == GPUTarget::VALHALL);
    BOOST_CHECK(h100.target == GPUTarget::UNKNOWN);
}

BOOST_AUTO_TEST_CASE(TheBestGPUOfAnyPlatformComesFirst)
{
    BOOST_TEST(choose_device({pocl, iris, h100, mali}, "") == 2U);
    BOOST_TEST(choose_device({pocl, oclgrind, mali}, "") == 2U);
    BOOST_TEST(choose_device({llvmpipe, oclgrind, pocl}, "") == 2U);
    iris.opencl_version = "OpenCL 1.1 Mesa";
    BOOST_TEST(choose_device({iris, pocl}, "") == 1U);
}

BOOST_AUTO_TEST_CASE(AChoiceIsAnIndexOrPartOfAName)
{
    const std::vector<CLDeviceDescription> devices{llvmpipe, pocl, mali, h100};
    BOOST_TEST(choose_device(devices, "1") == 1U);
    BOOST_TEST(choose_device(devices, "RustiCL") == 0U);
    BOOST_TEST(choose_device(devices, "h100") == 3U);
    BOOST_TEST(choose_device(devices, "610") == 2U);
    BOOST_CHECK(fails_saying("matches \"5\"", [&] { choose_device(devices, "5"); }));
    BOOST_CHECK(fails_saying("2: Mali-G610 r0p0 (ARM Platform)", [&] { choose_device(devices, "adreno"); }));
    BOOST_CHECK(fails_saying("pocl-opencl-icd", [] { choose_device({}, ""); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
