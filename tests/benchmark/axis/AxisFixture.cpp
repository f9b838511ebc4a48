#include "tests/benchmark/axis/AxisFixture.h"

#include "arm_compute/runtime/CL/CLScheduler.h"
#include "arm_compute/runtime/CL/functions/CLAxisStatistics.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tests/benchmark/RandomTensor.h"
#include "tests/benchmark/ReadLimit.h"

#include <limits>
#include <memory>

namespace arm_compute::test
{
namespace
{
TensorInfo input_info(const AxisCase &axis_case)
{
    return {axis_case.shape, 1, axis_case.type};
}

/** A configured function with its tensors. */
class LineWork
{
public:
    explicit LineWork(const AxisCase &axis_case)
        : _input(random_tensor(input_info(axis_case), axis_case.distribution, 1)),
          _mask(axis_case.masked ? random_tensor(TensorInfo(axis_case.shape, 1, DataType::U8), Distribution::HalfSet, 3)
                                 : nullptr),
          _function(configure(axis_case))
    {
        for (auto &[name, output] : _outputs)
        {
            output.allocator()->allocate();
        }
        check(axis_case);
    }

    void run()
    {
        _function->run();
        CLScheduler::get().sync();
    }

    std::vector<BufferPrefix> inputs() const
    {
        std::vector<BufferPrefix> buffers{{_input->cl_buffer(), _input->info()->total_size()}};
        if (_mask)
        {
            buffers.push_back({_mask->cl_buffer(), _mask->info()->total_size()});
        }
        return buffers;
    }

    size_t num_outputs() const
    {
        return _outputs.size();
    }

private:
    std::unique_ptr<IFunction> configure(const AxisCase &axis_case)
    {
        const ReductionAxes axes = axis_case.axis == within_channels ? ReductionAxes{0, 1, 3}
                                                                     : ReductionAxes{static_cast<int>(axis_case.axis)};
        if (axis_case.task == LineTask::Median || axis_case.task == LineTask::Quantiles)
        {
            QuantilesOutputs outputs;
            outputs.median = axis_case.task == LineTask::Median ? &_outputs["median"] : nullptr;
            outputs.quantiles = axis_case.task == LineTask::Quantiles ? &_outputs["squared_quantiles"] : nullptr;
            auto function = std::make_unique<CLQuantiles>();
            function->configure(_input.get(), _mask.get(), axes, outputs, QuantilesInfo({0.01, 0.99}));
            return function;
        }
        if (axis_case.task == LineTask::MeanStdDev)
        {
            AxisStatisticsOutputs outputs;
            outputs.mean = &_outputs["mean"];
            outputs.stddev = &_outputs["stddev"];
            auto function = std::make_unique<CLAxisStatistics>();
            function->configure(_input.get(), _mask.get(), axes, outputs);
            return function;
        }
        SigmaClipOutputs outputs;
        outputs.mean = &_outputs["mean"];
        outputs.stddev = &_outputs["stddev"];
        outputs.median = axis_case.with_median ? &_outputs["median"] : nullptr;
        SigmaClipInfo info;
        info.center = axis_case.center;
        info.spread = axis_case.spread;
        auto function = std::make_unique<CLSigmaClip>();
        function->configure(_input.get(), _mask.get(), axes, outputs, info);
        return function;
    }

    double average(const std::string &quantity)
    {
        const bool squared = quantity == "variance" || quantity == "squared_quantiles";
        CLTensor &output = _outputs.at(quantity == "variance" ? "stddev" : quantity);
        const size_t count = output.info()->tensor_shape().total_size();
        output.map();
        const auto *values = reinterpret_cast<const float *>(output.buffer());
        double sum = 0;
        for (size_t i = 0; i < count; ++i)
        {
            sum += squared ? double{values[i]} * values[i] : values[i];
        }
        output.unmap();
        return sum / static_cast<double>(count);
    }

    /** Judges the second run, which like those that are timed finds the scratch memory used. */
    void check(const AxisCase &axis_case)
    {
        run();
        for (const auto &[name, output] : _outputs)
        {
            // One line that is not written then spoils the average.
            const float nan = std::numeric_limits<float>::quiet_NaN();
            check_cl(
                CLScheduler::get().queue().enqueueFillBuffer(output.cl_buffer(), nan, 0, output.info()->total_size()),
                "fill an output");
        }
        run();
        for (const auto &[quantity, range] : plausible_averages(axis_case))
        {
            if (const double found = average(quantity); !(found >= range.lower && found <= range.upper))
            {
                throw std::runtime_error("the average " + quantity + " of " + name_of(axis_case) + " is " +
                                         std::to_string(found) + ", outside " + std::to_string(range.lower) + " to " +
                                         std::to_string(range.upper));
            }
        }
    }

    std::shared_ptr<CLTensor> _input;
    std::shared_ptr<CLTensor> _mask;
    std::map<std::string, CLTensor> _outputs;
    std::unique_ptr<IFunction> _function;
};

Job job_of(const std::shared_ptr<LineWork> &work)
{
    return [work]
    {
        work->run();
    };
}
} // namespace

PreparedWork prepare_work(const AxisCase &axis_case, const std::optional<AxisCase> &plain)
{
    std::vector inputs{input_info(axis_case)};
    if (plain)
    {
        inputs.push_back(input_info(*plain));
    }
    require_memory_for(inputs);

    const auto work = std::make_shared<LineWork>(axis_case);
    const size_t values = axis_case.shape.total_size();
    const TensorInfo written(TensorShape(values / axis_case.length() * work->num_outputs()), 1, DataType::F32);
    const auto references = [work, written, plain]
    {
        // The limit reads as many bytes as we write, which is never slower.
        std::vector<BufferPrefix> read = work->inputs();
        read.push_back({random_tensor(written, Distribution::Normal, 2)->cl_buffer(), written.total_size()});
        Jobs jobs{{"limit", read_limit(read, 0)}};
        if (plain)
        {
            jobs["plain"] = job_of(std::make_shared<LineWork>(*plain));
        }
        return jobs;
    };
    return {job_of(work), inputs[0].total_size() + (axis_case.masked ? values : 0) + written.total_size(), values,
            references};
}
} // namespace arm_compute::test
