#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/runtime/CL/CLScheduler.h"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace arm_compute::test
{
/** Runs VNLnet's search kernel, for the middle frame of a dense grey U8 or F32 video against all the others.
 *
 * That kernel is under the GPL and no part of this project: CLSTAT_VNLNET_KERNEL names its video_patch_search.cl.
 */
class VnlnetSearch
{
public:
    struct Setting
    {
        size_t group;
        bool caches;
    };

    /** Null if the variable is not set. */
    static const char *path()
    {
        return std::getenv("CLSTAT_VNLNET_KERNEL");
    }

    /** Throws a CLError, here or in run(), if the setting needs more than the device has. */
    VnlnetSearch(CLScheduler &scheduler, const ICLTensor &video, size_t patch, size_t window, const Setting &setting)
        : _queue(scheduler.queue()), _video(video.cl_buffer()), _count(video.info()->tensor_shape().total_size()),
          _group(1, setting.group, 1)
    {
        std::ifstream file(path());
        ARM_COMPUTE_ERROR_ON_MSG(!file, std::string("cannot read CLSTAT_VNLNET_KERNEL, which is ") + path());
        const size_t width = video.info()->dimension(0);
        const size_t height = video.info()->dimension(1);
        const size_t frames = video.info()->dimension(2);

        using std::to_string;
        const std::string options =
            std::string("-w -cl-fast-relaxed-math -cl-mad-enable -DPATCH_AGGREGATION_STEP=1 -DSRC_TYPE=") +
            (video.info()->data_type() == DataType::U8 ? "uchar" : "float") + " -DPATCH_WIDTH=" + to_string(patch) +
            " -DWINDOW_SEARCH_WIDTH=" + to_string(window) + " -DWINDOW_SEARCH_FRAMES_PAST=" + to_string(frames / 2) +
            " -DWINDOW_SEARCH_FRAMES_FUTURE=" + to_string(frames - 1 - frames / 2) +
            " -DNUM_NEIGHBORS=" + to_string(frames) + " -DWK_SIZE=" + to_string(setting.group) +
            (setting.caches ? " -DUSE_CACHE" : "");
        _kernel = scheduler.compile_context().create_kernel("compute_nearest_neighbors_by_convolution", path(),
                                                            {std::istreambuf_iterator<char>(file), {}}, {options});

        cl_int status = CL_SUCCESS;
        _indices = cl::Buffer(scheduler.context(), CL_MEM_READ_WRITE, _count * sizeof(cl_uint), nullptr, &status);
        check_cl(status, "create VNLnet's output");
        check_cl(_kernel.setArg(0, _indices), "pass VNLnet its output");
        check_cl(_kernel.setArg(1, _video), "pass VNLnet its video");
        cl_uint argument = 2;
        const size_t none = 0;
        for (const size_t value : {width, height, width, width * height, none, none, frames / 2 * width * height, none})
        {
            check_cl(_kernel.setArg(argument++, static_cast<cl_int>(value)), "pass VNLnet a size");
        }
        const size_t columns_per_group = setting.group - patch + 1;
        _items =
            cl::NDRange(height - patch + 1, (width + columns_per_group - 1) / columns_per_group * setting.group, 1);
    }

    /** Waits for the search. */
    void run() const
    {
        check_cl(_queue.enqueueNDRangeKernel(_kernel, cl::NullRange, _items, _group), "launch VNLnet's kernel");
        check_cl(_queue.finish(), "finish VNLnet's kernel");
    }

    /** By y, x and frame, over the whole frame. Only the places of queries mean anything. */
    std::vector<cl_uint> indices() const
    {
        std::vector<cl_uint> values(_count);
        check_cl(_queue.enqueueReadBuffer(_indices, CL_TRUE, 0, _count * sizeof(cl_uint), values.data()),
                 "read VNLnet's indices");
        return values;
    }

private:
    cl::CommandQueue _queue;
    cl::Buffer _video;
    cl::Buffer _indices;
    cl::Kernel _kernel;
    size_t _count;
    cl::NDRange _items;
    cl::NDRange _group;
};
} // namespace arm_compute::test
