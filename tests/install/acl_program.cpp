/* A program for the Arm Compute Library v21.02, with all of that library's interface that CLStat keeps and nothing of
 * CLStat's own. It prints each wrong answer, and fails if there is one.
 */
#include "arm_compute/core/CL/CLHelpers.h"
#include "arm_compute/core/CL/CLKernelLibrary.h"
#include "arm_compute/core/CL/OpenCL.h"
#include "arm_compute/core/Error.h"
#include "arm_compute/core/Helpers.h"
#include "arm_compute/core/IAccessWindow.h"
#include "arm_compute/core/TensorInfo.h"
#include "arm_compute/core/TensorShape.h"
#include "arm_compute/core/Types.h"
#include "arm_compute/core/Window.h"
#include "arm_compute/runtime/CL/CLArray.h"
#include "arm_compute/runtime/CL/CLDistribution1D.h"
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/CLTuner.h"
#include "src/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/CLMeanStdDevKernel.h"

#include <cmath>
#include <iostream>
#include <vector>

using namespace arm_compute;

namespace
{
int failures = 0;

#define EXPECT(condition) expect(static_cast<bool>(condition), #condition, __LINE__)

void expect(bool holds, const char *condition, int line)
{
    if (!holds)
    {
        std::cout << "line " << line << ": " << condition << " is false\n";
        ++failures;
    }
}

template <typename Call>
bool throws(const Call &call)
try
{
    call();
    return false;
}
catch (const std::runtime_error &)
{
    return true;
}

bool is_near(float value, double expected)
{
    return std::abs(value - expected) <= 1e-6 * std::abs(expected);
}

/** Allocates a tensor, and counts 0, 1, 2 and so on through it. */
template <typename T>
void allocate_ramp(CLTensor &tensor)
{
    tensor.allocator()->allocate();
    Window window;
    window.use_tensor_dimensions(tensor.info()->tensor_shape());
    tensor.map();
    Iterator element(&tensor, window);
    T next = 0;
    execute_window_loop(
        window, [&](const Coordinates &) { *reinterpret_cast<T *>(element.ptr()) = next++; }, element);
    tensor.unmap();
}

template <typename T, typename Tensor>
T read(Tensor &tensor, const Coordinates &position)
{
    tensor.map(true);
    const T value = *reinterpret_cast<T *>(tensor.ptr_to_element(position));
    tensor.unmap();
    return value;
}

/** Configures twice, to use both overloads; without a second build, since programs are kept. */
template <typename Function, typename... Arguments>
void configure(Function &function, Arguments... arguments)
{
    Function().configure(CLKernelLibrary::get().get_compile_context(), arguments...);
    function.configure(arguments...);
}

void metadata()
{
    size_t bytes = 0;
    for (const Format format : {Format::U8, Format::S16, Format::U16, Format::S32, Format::U32, Format::F16,
                                Format::F32, Format::UV88, Format::RGB888, Format::RGBA8888})
    {
        bytes += TensorInfo(TensorShape(1U), format).element_size();
    }
    EXPECT(bytes == 28);
    EXPECT(TensorShape(4U, 3U, 1U, 1U).num_dimensions() == 2);

    TensorInfo info(TensorShape(4U, 3U), 1, DataType::S16);
    EXPECT(info.is_resizable() && info.extend_padding(PaddingSize(1, 2)));
    EXPECT(info.padding().left == 2 && info.strides_in_bytes()[1] == 16 && info.offset_first_element_in_bytes() == 20);
    info.init(TensorShape(4U, 3U), Format::U8, Strides(1, 10), 5, 40);
    EXPECT(info.dimension(1) == 3 && info.strides_in_bytes()[1] == 10 && info.total_size() == 40);

    const TensorInfo small(2, 2, Format::F32);
    const Status status = CLReductionOperation::validate(&info, &small, 0, ReductionOperation::SUM);
    EXPECT(!status && status.error_code() == ErrorCode::RUNTIME_ERROR && !status.error_description().empty());
    EXPECT(throws([&] { status.throw_if_error(); }));
}

void layouts_and_shapes()
{
    TensorInfo info(TensorShape(3U, 8U, 5U), 1, DataType::U8, DataLayout::NHWC);
    EXPECT(info.data_layout() == DataLayout::NHWC && info.clone()->data_layout() == DataLayout::NHWC);
    EXPECT(info.set_data_layout(DataLayout::NCHW).data_layout() == DataLayout::NCHW);
    EXPECT(info.valid_region().start(1) == 0 && info.valid_region().end(1) == 8);
    EXPECT(calculate_max_window(info.valid_region()).y().end() == 8);
    info.set_valid_region(ValidRegion(Coordinates(), info.tensor_shape()));

    EXPECT(info.init_auto_padding(TensorShape(10U, 2U), Format::U8) == size_t{50} * 10);
    EXPECT(info.padding().right == 36 && !info.auto_padding());
    TensorInfo packed;
    packed.set_tensor_shape(TensorShape(4U, 2U)).set_format(Format::YUYV422);
    EXPECT(packed.format() == Format::YUYV422 && packed.element_size() == 2);
    EXPECT(throws([] { return TensorInfo(4, 2, Format::NV12); }));

    TensorShape shape(2U, 3U, 4U, 5U);
    const Coordinates position = index2coords(shape, 2 * 3 * 4 + 2 + 1);
    EXPECT(position[0] == 1 && position[1] == 1 && position[2] == 0 && position[3] == 1);
    EXPECT(coords2index(shape, position) == 27);
    shape.collapse(2, 1);
    EXPECT(shape.num_dimensions() == 3 && shape[1] == 12 && shape[2] == 5 && shape.total_size() == 120);
    ARM_COMPUTE_ERROR_ON(shape[0] != 2);
    ARM_COMPUTE_UNUSED(shape, position);
}

void values_on_the_host()
{
    const QuantizationInfo quantization(0.5f, 10);
    EXPECT(quantize_qasymm8(1.25f, quantization) == 13 && quantize_qasymm8(-9.f, quantization.uniform()) == 0);
    EXPECT(quantize_qasymm8_signed(99.f, quantization) == 127 && dequantize_qasymm8(4, quantization) == -3.f);

    CLTensor dense;
    CLTensor padded;
    dense.allocator()->init(TensorInfo(2, 2, Format::F16));
    padded.allocator()->init(TensorInfo(2, 2, Format::F16));
    padded.info()->auto_padding();
    CLMeanStdDev function;
    float mean = 0;
    function.configure(&padded, &mean);
    for (CLTensor *tensor : {&dense, &padded})
    {
        tensor->allocator()->allocate();
        tensor->map();
    }
    for (int i = 0; i < 4; ++i)
    {
        reinterpret_cast<half *>(dense.buffer())[i] = half(0.25f * static_cast<float>(i));
    }
    padded.copy_from(dense);
    dense.unmap();
    padded.unmap();
    function.prepare();
    function.run();
    EXPECT(mean == 0.375f);
}

void image_functions()
{
    CLImage image;
    CLImage equalized;
    image.allocator()->init(TensorInfo(8, 2, Format::U8));
    equalized.allocator()->init(TensorInfo(8, 2, Format::U8));

    float mean = 0;
    float stddev = 0;
    CLMeanStdDev mean_stddev;
    EXPECT(CLMeanStdDev::validate(image.info(), &mean, &stddev));
    configure(mean_stddev, &image, &mean, &stddev);

    cl::Buffer sum(CLScheduler::get().context(), CL_MEM_READ_WRITE, sizeof(cl_ulong));
    cl::Buffer squares(CLScheduler::get().context(), CL_MEM_READ_WRITE, sizeof(cl_ulong));
    CLMeanStdDevKernel kernel;
    EXPECT(CLMeanStdDevKernel::validate(image.info(), &mean, &sum, &stddev, &squares));
    configure(kernel, &image, &mean, &sum, &stddev, &squares);
    EXPECT(kernel.border_size().empty());

    int32_t min = -1;
    int32_t max = -1;
    uint32_t min_count = 0;
    uint32_t max_count = 0;
    CLCoordinates2DArray min_places(4);
    CLCoordinates2DArray max_places(4);
    CLMinMaxLocation extrema;
    configure(extrema, &image, &min, &max, &min_places, &max_places, &min_count, &max_count);

    CLDistribution1D bins(4, 0, 32);
    CLHistogram histogram;
    configure(histogram, &image, &bins);
    CLEqualizeHistogram equalize;
    configure(equalize, &image, &equalized);

    allocate_ramp<uint8_t>(image);
    equalized.allocator()->allocate();

    mean_stddev.run();
    EXPECT(mean == 7.5F && is_near(stddev, std::sqrt(21.25)));

    mean = 0;
    kernel.run(kernel.window(), CLScheduler::get().queue());
    cl_ulong total = 0;
    CLScheduler::get().queue().enqueueReadBuffer(squares, CL_TRUE, 0, sizeof(total), &total);
    EXPECT(mean == 7.5F && total == 1240);

    extrema.run();
    max_places.map();
    const Coordinates2D place = max_places.at(0);
    max_places.unmap();
    EXPECT(min == 0 && max == 15 && min_count == 1 && max_count == 1 && place.x == 7 && place.y == 1);

    histogram.run();
    bins.map();
    EXPECT(bins.buffer()[1] == 8 && bins.buffer()[2] == 0);
    bins.unmap();

    equalize.run();
    EXPECT(read<uint8_t>(equalized, Coordinates(1, 0)) == 17);

    CLSubTensor corner(&image, TensorShape(2U, 1U), Coordinates(6, 1));
    EXPECT(read<uint8_t>(corner, Coordinates(1, 0)) == 15);
}

void layers()
{
    CLTensor input;
    input.allocator()->init(TensorInfo(TensorShape(4U, 2U), 1, DataType::F32));
    const TensorInfo empty;
    for (const ReductionOperation op :
         {ReductionOperation::ARG_IDX_MAX, ReductionOperation::ARG_IDX_MIN, ReductionOperation::MEAN_SUM,
          ReductionOperation::PROD, ReductionOperation::SUM_SQUARE, ReductionOperation::SUM, ReductionOperation::MIN,
          ReductionOperation::MAX})
    {
        EXPECT(CLReductionOperation::validate(input.info(), &empty, 1, op));
    }
    const TensorInfo quantized(TensorShape(4U, 2U), 1, DataType::QASYMM8, QuantizationInfo(0.5F, 3));
    EXPECT(CLReduceMean::validate(&quantized, Coordinates(0), true, &empty));
    EXPECT(CLArgMinMaxLayer::validate(input.info(), 0, &empty, ReductionOperation::ARG_IDX_MAX));
    EXPECT(CLMeanStdDevNormalizationLayer::validate(input.info()));
    EXPECT(CLL2NormalizeLayer::validate(input.info(), &empty, 0));

    CLTensor sums;
    CLTensor means;
    CLTensor indices;
    CLTensor unit_rows;
    CLReductionOperation reduction;
    CLReduceMean reduce_mean;
    CLArgMinMaxLayer arg_max;
    CLL2NormalizeLayer l2_normalize;
    CLMeanStdDevNormalizationLayer normalize;
    configure(reduction, &input, &sums, 0U, ReductionOperation::SUM, true);
    configure(reduce_mean, &input, Coordinates(0), true, &means);
    configure(arg_max, &input, 0, &indices, ReductionOperation::ARG_IDX_MAX);
    configure(l2_normalize, &input, &unit_rows, 0, 1e-12F);
    configure(normalize, &input);

    allocate_ramp<float>(input);
    for (CLTensor *output : {&sums, &means, &indices, &unit_rows})
    {
        output->allocator()->allocate();
    }
    for (IFunction *function : std::vector<IFunction *>{&reduction, &reduce_mean, &arg_max, &l2_normalize, &normalize})
    {
        function->run();
    }
    CLScheduler::get().sync();

    EXPECT(read<float>(sums, Coordinates(0, 1)) == 22 && read<float>(means, Coordinates(0, 1)) == 5.5F);
    EXPECT(read<int32_t>(indices, Coordinates(1)) == 3);
    EXPECT(is_near(read<float>(unit_rows, Coordinates(3, 0)), 3 / std::sqrt(14.0)));
    EXPECT(is_near(read<float>(input, Coordinates(3, 1)), 1.5 / std::sqrt(1.25)));
    input.allocator()->free();
}

/** Doubles four bytes at a time, in place. */
class DoubleKernel : public ICLKernel
{
public:
    static Status validate(const ITensorInfo *tensor)
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(tensor->data_type() != DataType::U8, "the tensor must be U8");
        return Status{};
    }

    void configure(ICLTensor *tensor)
    {
        ARM_COMPUTE_ERROR_THROW_ON(validate(tensor->info()));
        _tensor = tensor;

        CLBuildOptions options;
        options.add_option("-DFACTOR=2");
        options.add_option_if(false, "-DFACTOR=3");
        const cl::Program program(CLScheduler::get().context(), R"(
            kernel void scale(global uchar *data, uint stride_x, uint step_x, uint stride_y, uint step_y, uint offset)
            {
                data += offset + get_global_id(0) * step_x + get_global_id(1) * step_y;
                vstore4(vload4(0, data) * (uchar)FACTOR, 0, data);
            }
            #define AXIS(name) uint name##_stride, uint name##_step
            kernel void ranks(global uchar *a, AXIS(ax), uint a_offset,
                              global uchar *b, AXIS(bx), AXIS(by), AXIS(bz), uint b_offset,
                              global uchar *c, AXIS(cx), AXIS(cy), AXIS(cz), AXIS(cw), uint c_offset) {})");
        EXPECT(options.options().size() == 1 && program.build(options.options().begin()->c_str()) == CL_SUCCESS);
        _config_id = "double";

        Window window = calculate_max_window(*tensor->info(), Steps(4));
        AccessWindowHorizontal row(tensor->info(), 0, 4);
        AccessWindowRectangle block(tensor->info(), 0, 0, 4, 1);
        EXPECT(!update_window_and_padding(window, row, block));
        configure_internal(window);
        _kernel = cl::Kernel(program, "scale");
        _ranks = cl::Kernel(program, "ranks");
    }

    /** Passes the tensor in each of the other forms, to a kernel that has just as many arguments. */
    void fill_other_ranks()
    {
        std::swap(_kernel, _ranks);
        unsigned int index = 0;
        add_1D_tensor_argument(index, _tensor, window().first_slice_window_1D());
        add_3D_tensor_argument(index, _tensor, window());
        add_4D_tensor_argument(index, _tensor, window());
        EXPECT(index == _kernel.getInfo<CL_KERNEL_NUM_ARGS>());
        std::swap(_kernel, _ranks);
    }

    void run(const Window &window, cl::CommandQueue &queue) override
    {
        Window slice = window.first_slice_window_2D();
        do
        {
            unsigned int index = 0;
            add_2D_tensor_argument(index, _tensor, slice);
            EXPECT(index == num_arguments_per_2D_tensor());
            enqueue(queue, *this, slice, lws_hint());
        } while (window.slide_window_slice_2D(slice));
    }

private:
    ICLTensor *_tensor{nullptr};
    cl::Kernel _ranks;
};

void own_kernel(const std::string &tuning_file)
{
    CLTensor tensor;
    tensor.allocator()->init(TensorInfo(TensorShape(6U, 2U, 2U), Format::U8));
    DoubleKernel kernel;
    kernel.configure(&tensor);
    EXPECT(tensor.info()->padding().right == 2 && kernel.config_id() == "double");
    allocate_ramp<uint8_t>(tensor);
    kernel.fill_other_ranks();

    kernel.set_lws_hint(cl::NDRange(2, 1));
    Window first_row = kernel.window();
    first_row.set(Window::DimY, Window::Dimension(0, 1, 1));
    kernel.run(first_row, CLScheduler::get().queue());
    CLScheduler::get().enqueue(kernel);
    CLScheduler::get().enqueue_sync_event().wait();
    EXPECT(read<uint8_t>(tensor, Coordinates(5, 0, 1)) == 4 * 17 &&
           read<uint8_t>(tensor, Coordinates(5, 1, 1)) == 2 * 23);

    CLTensor alias;
    alias.allocator()->init(TensorInfo(TensorShape(8U), Format::U8));
    EXPECT(alias.allocator()->import_memory(tensor.cl_buffer()));
    alias.map();
    EXPECT(alias.buffer()[1] == 4);
    alias.unmap();

    CLTuner tuner;
    CLScheduler::get().set_tuner(&tuner);
    CLScheduler::get().enqueue(kernel);
    CLScheduler::get().set_tuner(nullptr);
    tuner.save_to_file(tuning_file);
    CLTuner(false).load_from_file(tuning_file);
}

void schedulers()
{
    CLTuner tuner(false);
    CLScheduler::get().default_init(&tuner);
    CLScheduler::get().set_tuner(nullptr);
    cl::Context context = CLScheduler::get().context();
    cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();

    CLScheduler().default_init_with_context(device, context);
    const cl::CommandQueue queue(context, device);
    CLScheduler::get().init(context, queue, device);
    EXPECT(CLScheduler::get().queue()() == queue());

    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    const auto has = [&](const char *extension)
    {
        return extensions.find(extension) != std::string::npos;
    };
    EXPECT(CLKernelLibrary::get().fp16_supported() == has("cl_khr_fp16"));
    EXPECT(CLKernelLibrary::get().int64_base_atomics_supported() == has("cl_khr_int64_base_atomics"));
    if (device.getInfo<CL_DEVICE_NAME>().find("Mali") == std::string::npos)
    {
        EXPECT(get_arch_from_target(CLScheduler::get().target()) != GPUTarget::BIFROST);
    }
}

/** Each library has its own kernels and options, so only the refusal is the same. */
void kernel_library()
{
    EXPECT(throws([] { return static_cast<cl::Kernel>(CLKernelLibrary::get().create_kernel("absent")); }));
    EXPECT(throws([] { return create_kernel(CLKernelLibrary::get().get_compile_context(), "absent", {"-DA"}); }));
}
} // namespace

int main(int argc, char **argv)
{
    if (argc != 2 || !opencl_is_available())
    {
        std::cout << "Usage: acl_program TUNING_FILE, where there is OpenCL\n";
        return 2;
    }
    schedulers();
    metadata();
    layouts_and_shapes();
    values_on_the_host();
    image_functions();
    layers();
    own_kernel(argv[1]);
    kernel_library();
    return failures == 0 ? 0 : 1;
}
