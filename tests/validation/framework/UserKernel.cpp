// A kernel as a user of the library would write it, on the public headers alone.
#include "arm_compute/core/CL/ICLKernel.h"
#include "arm_compute/core/Helpers.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLSubTensor.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "tests/validation/framework/Messages.h"

using namespace arm_compute;

namespace
{
const char *const brighten_source = R"(
#define IMAGE(name) global uchar *name, uint name##_stride_x, uint name##_step_x, \
                    uint name##_stride_y, uint name##_step_y, uint name##_offset
#define AT(name) (name + name##_offset + get_global_id(0) * name##_step_x + get_global_id(1) * name##_step_y)

kernel void brighten(IMAGE(in), IMAGE(out), uchar amount)
{
    vstore8(vload8(0, AT(in)) + amount, 0, AT(out));
})";

constexpr cl_uchar amount = 7;

/** Adds a constant to eight pixels at a time, and relies on padding for the end of each row. */
class BrightenKernel : public ICLKernel
{
public:
    /** False if a tensor could not be padded, so that the ends of the rows are left out. */
    bool configure(const ICLTensor *input, ICLTensor *output)
    {
        _input = input;
        _output = output;
        _kernel =
            CLKernelLibrary::get().get_compile_context().create_kernel("brighten", "brighten.cl", brighten_source);
        _config_id = "brighten";
        unsigned int idx = 2 * num_arguments_per_2D_tensor();
        add_argument(idx, amount);

        Window window = calculate_max_window(*input->info(), Steps(8));
        const bool shrank = update_window_and_padding(window, AccessWindowHorizontal(input->info(), 0, 8),
                                                      AccessWindowHorizontal(output->info(), 0, 8));
        configure_internal(window);
        return !shrank;
    }

    void run(const Window &window, cl::CommandQueue &queue) override
    {
        Window slice = window.first_slice_window_2D();
        do
        {
            unsigned int idx = 0;
            add_2D_tensor_argument(idx, _input, slice);
            add_2D_tensor_argument(idx, _output, slice);
            enqueue(queue, *this, slice, lws_hint());
        } while (window.slide_window_slice_2D(slice));
    }

private:
    const ICLTensor *_input{nullptr};
    ICLTensor *_output{nullptr};
};

class FixedTuner : public ICLTuner
{
public:
    explicit FixedTuner(const cl::NDRange &size) : _size(size)
    {
    }
    void tune_kernel_dynamic(ICLKernel &kernel) override
    {
        kernel.set_lws_hint(_size);
    }

private:
    cl::NDRange _size;
};

int pattern(const Coordinates &position)
{
    return 1 + position.x() + 21 * position.y() + 100 * position.z();
}

struct Images
{
    Images()
    {
        input.allocator()->init(TensorInfo(TensorShape(21, 4, 2), Format::U8));
        output.allocator()->init(*input.info());
    }

    /** Gives the input the pattern and the output zeros. */
    void allocate()
    {
        for (CLTensor *tensor : {&input, &output})
        {
            tensor->allocator()->allocate();
            tensor->map();
            std::fill_n(tensor->buffer(), tensor->info()->total_size(), 0);
            tensor->unmap();
        }
        for_each_pixel(input, [](const Coordinates &position, uint8_t &value) { value = pattern(position); });
    }

    static void for_each_pixel(CLTensor &tensor, const std::function<void(const Coordinates &, uint8_t &)> &visit)
    {
        const Window window = calculate_max_window(*tensor.info());
        tensor.map();
        Iterator pixel(&tensor, window);
        const auto visit_pixel = [&](const Coordinates &position)
        {
            visit(position, *pixel.ptr());
        };
        execute_window_loop(window, visit_pixel, pixel);
        tensor.unmap();
    }

    /** Checks that just the columns from @p first up to @p last were written. */
    void check_columns(int first, int last)
    {
        for_each_pixel(output,
                       [&](const Coordinates &position, uint8_t &value)
                       {
                           const bool is_written = position.x() >= first && position.x() < last;
                           BOOST_TEST(value == (is_written ? pattern(position) + amount : 0));
                       });
    }

    CLTensor input;
    CLTensor output;
    BrightenKernel kernel;
};
} // namespace

BOOST_AUTO_TEST_SUITE(Framework)
BOOST_FIXTURE_TEST_SUITE(UserKernel, Images, *boost::unit_test::label("portable") * boost::unit_test::label("oclgrind"))

BOOST_AUTO_TEST_CASE(PadsItsTensorsAndCoversEveryPlane)
{
    BOOST_CHECK(kernel.configure(&input, &output));
    BOOST_TEST(output.info()->padding().right == 3U);
    allocate();
    CLScheduler::get().enqueue(kernel);
    check_columns(0, 21);
}

BOOST_AUTO_TEST_CASE(StaysInsideTensorsThatAlreadyHaveMemory)
{
    allocate();
    BOOST_CHECK(!kernel.configure(&input, &output));
    CLScheduler::get().enqueue(kernel);
    check_columns(0, 16);
}

BOOST_AUTO_TEST_CASE(StaysInsideASubTensor)
{
    CLSubTensor from(&input, TensorShape(11, 4, 2), Coordinates(3));
    CLSubTensor to(&output, TensorShape(11, 4, 2), Coordinates(3));
    BOOST_CHECK(!kernel.configure(&from, &to));
    allocate();
    CLScheduler::get().enqueue(kernel);
    check_columns(3, 11);
}

BOOST_AUTO_TEST_CASE(RunsWithAnyWorkGroupSizeThatATunerSuggests)
{
    kernel.configure(&input, &output);
    CLScheduler scheduler;
    for (const cl::NDRange &size : {cl::NDRange(3, 2), cl::NDRange(2), cl::NDRange(1 << 20), cl::NDRange(0)})
    {
        FixedTuner tuner(size);
        scheduler.init(CLScheduler::get().compile_context(), CLScheduler::get().queue(), &tuner);
        allocate();
        scheduler.enqueue(kernel);
        BOOST_TEST(kernel.lws_hint().get()[0] == size.get()[0]);
        check_columns(0, 21);
    }
}

BOOST_AUTO_TEST_CASE(MisuseIsNamed)
{
    const auto run = [&]
    {
        CLScheduler::get().enqueue(kernel);
    };
    BOOST_CHECK(fails_saying("not configured", run));
    kernel.configure(&input, &output);
    BOOST_CHECK(fails_saying("not allocated", run));
    allocate();
    input.info()->set_data_type(DataType::F32);
    BOOST_CHECK(fails_saying("needs 768 bytes but its buffer has 192", run));

    CLRuntimeContext other;
    CLTensor foreign(&other);
    foreign.allocator()->init(*output.info());
    foreign.allocator()->allocate();
    kernel.configure(&foreign, &output);
    BOOST_CHECK(fails_saying("different OpenCL contexts", run));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
