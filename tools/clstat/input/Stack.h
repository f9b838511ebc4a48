#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "tools/clstat/input/ArrayAxes.h"
#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/input/Mask.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** All the selected frames of some files, cut to the region, as one tensor on the device with its mask. */
class Stack
{
public:
    /** Reads the headers, and checks the selection against them. Nothing touches a device yet. */
    explicit Stack(const StackOptions &options);

    /** Of the selected frames, cut to the region. */
    const io::ImageLayout &layout() const;
    /** Of the frames before they are cut. */
    const io::ImageLayout &whole_layout() const;
    /** What messages call the files. */
    const std::string &name() const;
    const ArrayAxes &axes() const;
    /** The selected frames' numbers among those of all the files. */
    const FrameRange &frames() const;
    /** The files that no result may overwrite. */
    std::vector<std::string> files() const;

    /** Makes the tensors for work along @p reduced. Throws if the device cannot hold them. */
    void allocate(arm_compute::CLRuntimeContext &context, const Reduction &reduced);
    void load();

    const arm_compute::CLTensor *tensor() const;
    /** Null without a mask. */
    const arm_compute::CLTensor *mask() const;
    /** It has no region, since the tensors hold nothing else. */
    arm_compute::ReductionScope scope() const;

private:
    void load_mask();

    const StackOptions &_options;
    FrameSequence _sequence;
    Mask _mask;
    arm_compute::ImageRegion _region;
    io::ImageLayout _layout;
    ArrayAxes _axes;
    arm_compute::Selection _selection;
    std::optional<arm_compute::CLTensor> _tensor;
    std::optional<arm_compute::CLTensor> _mask_tensor;
};
} // namespace clstat::cli
