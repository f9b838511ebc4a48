#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/CLTransfers.h"
#include "arm_compute/runtime/CL/functions/CLAxisStatistics.h"
#include "tests/validation/fixtures/ArmImport.h"
#include "tests/validation/fixtures/OpenCLSpy.h"
#include "tests/validation/fixtures/Workload.h"
#include "tests/validation/framework/Messages.h"

#include <numeric>

namespace arm_compute::test
{
namespace
{
constexpr size_t lines = 4096;
constexpr size_t frames = 16;

std::unique_ptr<CLRuntimeContext> discrete_gpu()
{
    return fresh_context(Target::AsItIs, [](CLDeviceDescription &device) { device.unified_memory = false; });
}

std::unique_ptr<CLRuntimeContext> mali()
{
    return fresh_context(Target::AsItIs,
                         [](CLDeviceDescription &device)
                         {
                             device.unified_memory = true;
                             device.import_host_memory = true;
                         });
}

/** Frames of bytes, on pages of their own. */
struct alignas(4096) Stack
{
    Stack()
    {
        std::iota(bytes.begin(), bytes.end(), uint8_t{0});
    }

    std::array<uint8_t, lines * frames> bytes{};
};

/** Sums the frames as docs/memory.md shows, and checks the sums. */
void sum_frames(CLRuntimeContext *context, CLTransfers &transfers, const CLBlock &input)
{
    CLTensor stack(context);
    CLTensor sums(context);
    stack.allocator()->init(TensorInfo(TensorShape(lines, frames), 1, DataType::U8));
    stack.allocator()->import_memory(input.buffer).throw_if_error();
    AxisStatisticsOutputs outputs;
    outputs.sum = &sums;
    CLAxisStatistics function(context);
    function.configure(&stack, nullptr, {1}, outputs);

    const size_t size = lines * sizeof(uint64_t);
    const std::shared_ptr<CLBlock> result = transfers.host_memory(size);
    const std::shared_ptr<CLBlock> output = transfers.shares_memory() ? result : transfers.device_memory(size);
    sums.allocator()->import_memory(output->buffer).throw_if_error();
    function.run();
    transfers.read(*result, output->buffer, 0, size);

    std::vector<uint64_t> expected(lines);
    std::generate(expected.begin(), expected.end(), [line = uint64_t{0}]() mutable { return frames * (line++ % 256); });
    BOOST_CHECK(std::equal(expected.begin(), expected.end(), reinterpret_cast<const uint64_t *>(result->host)));
}

CLMemoryPool counting_pool(size_t &made, size_t cap)
{
    return {[&made](size_t size)
            {
                ++made;
                auto block = std::make_unique<CLBlock>();
                block->size = size;
                return block;
            },
            cap};
}
} // namespace

BOOST_AUTO_TEST_SUITE(Transfers)

BOOST_AUTO_TEST_CASE(PoolLendsWhatCameBackIfItFits)
{
    size_t made = 0;
    CLMemoryPool pool = counting_pool(made, 1000);
    std::shared_ptr<CLBlock> held = pool.take(100);
    const CLBlock *const other = pool.take(100).get();
    BOOST_TEST((other != held.get() && pool.take(80).get() == other));
    BOOST_TEST(made == 2U);
    pool.take(79);
    pool.take(101);
    BOOST_TEST(made == 4U);
    BOOST_TEST(pool.lent_bytes() == 100U);

    pool.clear();
    held.reset();
    BOOST_TEST(pool.spare_bytes() + pool.lent_bytes() == 0U);
}

BOOST_AUTO_TEST_CASE(PoolKeepsItsCapAndItsBlocksOutliveIt)
{
    size_t made = 0;
    std::shared_ptr<CLBlock> last;
    {
        CLMemoryPool pool = counting_pool(made, 1000);
        size_t most = 0;
        for (size_t turn = 0; turn < 10000; ++turn)
        {
            last = pool.take(turn * 7919 % 1200);
            most = std::max(most, pool.spare_bytes());
        }
        BOOST_TEST((most > 900 && most <= 1000));
    }
    BOOST_TEST(last->size >= 9999U * 7919 % 1200);
}

BOOST_AUTO_TEST_CASE(LargeCopiesFollowTheQueueAndKeepEveryByte)
{
    const auto context = discrete_gpu();
    constexpr size_t margin = 13;
    std::vector<uint32_t> words(size_t{9} << 19U);
    std::iota(words.begin(), words.end(), 1U);
    const auto *const bytes = reinterpret_cast<const uint8_t *>(words.data());
    const size_t size = words.size() * sizeof(uint32_t) - 5;
    const CLMemory memory(context.get(), size + 2 * margin, 1);
    cl::CommandQueue &queue = context->scheduler().queue();
    std::vector<uint8_t> expected(size + 2 * margin, 0xAB);
    std::copy_n(bytes, size, expected.begin() + margin);

    check_cl(queue.enqueueFillBuffer(memory.cl_buffer(), uint8_t{0xAB}, 0, expected.size()), "fill");
    copy_to_device(memory.cl_buffer(), margin, bytes, size, context.get());
    std::vector<uint8_t> found(expected.size());
    check_cl(queue.enqueueReadBuffer(memory.cl_buffer(), CL_TRUE, 0, found.size(), found.data()), "read");
    BOOST_CHECK(found == expected);

    std::fill(found.begin(), found.end(), 0xAB);
    copy_to_host(&found[margin], memory.cl_buffer(), margin, size, context.get());
    BOOST_CHECK(found == expected);
    BOOST_CHECK(fails_saying("CL_INVALID_VALUE",
                             [&] { copy_to_device(memory.cl_buffer(), 3 * margin, bytes, size, context.get()); }));
}

BOOST_AUTO_TEST_CASE(SecondCallOnADiscreteGpuAllocatesNothing)
{
    const auto context = discrete_gpu();
    const auto stack = std::make_unique<Stack>();
    CLTransfers transfers(context.get());
    sum_frames(context.get(), transfers, *transfers.input(stack->bytes.data(), stack->bytes.size()));
    const size_t before = num_buffers_created();
    transfers.input(stack->bytes.data(), stack->bytes.size());
    transfers.host_memory(lines * sizeof(uint64_t));
    transfers.device_memory(lines * sizeof(uint64_t));
    BOOST_TEST(num_buffers_created() == before);
    context->scheduler().sync();
}

BOOST_AUTO_TEST_CASE(ResultsBeyondTheCapAreNotPinnedOrKept)
{
    const auto context = discrete_gpu();
    const auto stack = std::make_unique<Stack>();
    CLTransfers transfers(context.get(), 1000);
    sum_frames(context.get(), transfers, *transfers.input(stack->bytes.data(), stack->bytes.size()));
    const size_t before = num_buffers_created();
    const std::shared_ptr<CLBlock> large = transfers.host_memory(2000);
    BOOST_TEST(num_buffers_created() == before);
    BOOST_TEST(transfers.spare_bytes() == 0U);
    BOOST_CHECK(fails_saying("too few to read 2001", [&] { transfers.read(*large, {}, 0, 2001); }));
    BOOST_CHECK(fails_saying("host_memory()", [&] { transfers.read(*transfers.device_memory(8), {}, 0, 8); }));
}

BOOST_AUTO_TEST_CASE(MaliReadsAndWritesInPlaceOrCopiesWhatItCannotImport)
{
    const ArmImport driver;
    const auto context = mali();
    const auto stack = std::make_unique<Stack>();
    CLTransfers transfers(context.get());
    const std::shared_ptr<CLBlock> first = transfers.input(stack->bytes.data(), stack->bytes.size());
    sum_frames(context.get(), transfers, *first);
    BOOST_TEST(driver.num_live_imports() == 2U);
    BOOST_TEST(transfers.spare_bytes() == lines * sizeof(uint64_t));

    // Its pages are in an import already.
    sum_frames(context.get(), transfers, *transfers.input(stack->bytes.data(), stack->bytes.size()));
    BOOST_TEST(driver.num_live_imports() == 2U);
    BOOST_TEST(driver.num_refusals() == 0U);
}

BOOST_AUTO_TEST_CASE(DeviceAsItIs)
{
    CLRuntimeContext *const context = context_of(Target::AsItIs);
    const auto stack = std::make_unique<Stack>();
    CLTransfers transfers(context);
    sum_frames(context, transfers, *transfers.input(stack->bytes.data(), stack->bytes.size()));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
