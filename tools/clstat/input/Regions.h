#pragma once

#include "arm_compute/runtime/CL/CLRegions.h"
#include "tools/clstat/input/Stack.h"
#include "tools/clstat/output/Value.h"
#include "tools/clstat/stream/Budget.h"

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

    /** Checks the file of labels. The arguments must outlive this. */
    Regions(arm_compute::CLRuntimeContext &context, const RegionOptions &options, const InputOptions &input);

    bool is_given() const;
    /** The same regions are listed whatever part of them --roi leaves. */
    size_t count() const;

    /** The field "region" for a record; none if there are no regions. */
    Record field(size_t region) const;

    /** Throws a FileError unless the frames of @p stack can be cut so. */
    void check_against(const Stack &stack) const;

    /** What a result of so many bytes for each channel of each region takes, with the labels if they are needed. */
    Cost cost(const Stack &stack, uint64_t result_bytes, bool needs_labels) const;

    /** Pieces that split no region: whole frames, or else rows of tiles. Throws a FileError if neither fits. */
    Plan unsplit(const Budget &budget, Stack &stack, const Box &whole, const Cost &cost) const;

    /** As labels for the rectangle of @p box. Regions keep their numbers, so those outside it are empty. */
    const arm_compute::CLRegions &labelled(const Stack &stack, const Box &box);

    /** Configures CLStatistics or CLNorm for a result for each part of the tensors, which hold @p box. */
    template <typename Function, typename Info>
    void configure(Function &function, const Stack &stack, const Box &box, const Tensors &tensors, Info info)
    {
        if (_options.labels || _options.rings || (_options.grid && box.area() != stack.box().area()))
        {
            function.configure(tensors.input, tensors.second, tensors.mask, labelled(stack, box), info);
            return;
        }
        info.grid = _options.grid.value_or(arm_compute::TileGrid());
        function.configure(tensors.input, tensors.second, tensors.mask, info);
    }

private:
    /** Of whole rows of the file. */
    std::vector<int32_t> read_labels(io::Span rows);
    void write_labels(const Stack &stack, const Box &box, int32_t *destination);
    arm_compute::CLRegions make(const Stack &stack, const Box &box);

    arm_compute::CLRuntimeContext &_context;
    const RegionOptions &_options;
    const InputOptions &_input;
    std::optional<FrameSequence> _file;
    size_t _count{1};
    /** The frame, and the part of it, that _labelled is for. */
    std::optional<std::pair<Box, Box>> _labelled_part;
    std::optional<arm_compute::CLRegions> _labelled;
};
} // namespace clstat::cli
