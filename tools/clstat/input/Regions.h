#pragma once

#include "arm_compute/runtime/CL/CLRegions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "tools/clstat/Options.h"
#include "tools/clstat/output/Value.h"
#include "utils/ImageReader.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** The parts that --grid, --labels or --rings cut images into. Without those, an image is one part. */
class Regions
{
public:
    struct Tensors
    {
        const arm_compute::ICLTensor *input;
        const arm_compute::ICLTensor *second;
        const arm_compute::ICLTensor *mask;
    };

    /** Reads the file of labels. The arguments must outlive this. */
    Regions(arm_compute::CLRuntimeContext &context, const RegionOptions &options, const InputOptions &input);

    bool is_given() const;

    /** The field "region" for a record; none if there are no regions. */
    Record field(size_t region) const;

    /** Throws a FileError, about the file called @p name, unless images of this layout can be cut so. */
    void check_against(const std::string &name, const io::ImageLayout &layout) const;

    /** As labels for images of this size, in which pixels outside --roi have none; or if @p cut, for that part alone.
     */
    const arm_compute::CLRegions &labelled(size_t width, size_t height, bool cut = false);

    /** Configures CLStatistics or CLNorm for a result for each part. */
    template <typename Function, typename Info>
    void configure(Function &function, const Tensors &tensors, Info info)
    {
        if (_options.labels || _options.rings)
        {
            const arm_compute::TensorShape &shape = tensors.input->info()->tensor_shape();
            info.region.reset();
            function.configure(tensors.input, tensors.second, tensors.mask, labelled(shape[0], shape[1]), info);
            return;
        }
        info.grid = _options.grid.value_or(arm_compute::TileGrid());
        function.configure(tensors.input, tensors.second, tensors.mask, info);
    }

private:
    /** Dense labels for a part of an image. */
    std::vector<int32_t> labels_within(const arm_compute::ImageRegion &part);

    arm_compute::CLRuntimeContext &_context;
    const RegionOptions &_options;
    const InputOptions &_input;
    io::ImageLayout _file_layout;
    std::vector<int32_t> _file_labels;
    std::optional<arm_compute::CLRegions> _labelled;
};
} // namespace clstat::cli
