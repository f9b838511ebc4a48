#pragma once

#include "arm_compute/core/CL/ICLTensor.h"

#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
enum class Use
{
    Read,
    Written
};

/** A tensor that a kernel was configured with, and the checks that it is still fit to run on. */
class ConfiguredTensor
{
public:
    /** @p tensor may be null. Messages start with @p name, such as "CLSum: the mask". */
    ConfiguredTensor(const ICLTensor *tensor, std::string name, cl::Context context, Use use = Use::Read);

    const ICLTensor *get() const
    {
        return _tensor;
    }

    const std::string &name() const
    {
        return _name;
    }

    /** Throws if the tensor, which must not be null, has changed its shape or type. */
    void check_unchanged() const;

    /** Likewise, and if it has no memory in this context that allows its use, or is mapped. */
    void check_ready() const;

    /** Throws if it has bytes in common with @p other, which may be null. */
    void check_apart_from(const ICLTensor *other, Use use_of_other) const;

    Use use() const
    {
        return _use;
    }

private:
    const ICLTensor *_tensor;
    std::string _name;
    cl::Context _context;
    Use _use;
    TensorShape _shape;
    DataType _data_type{DataType::UNKNOWN};
    size_t _channels{0};
    size_t _pixel_stride{0};
};

/** Throws unless all are ready, and each that is written is apart from those before it. So the inputs come first. */
void check_ready_and_apart(const std::vector<ConfiguredTensor> &tensors);

/** Throws unless @p buffer exists, belongs to @p context and holds @p bytes. Messages start with @p name. */
void check_buffer(const cl::Buffer &buffer, size_t bytes, const cl::Context &context, const std::string &name);
} // namespace clstat_v1
} // namespace arm_compute
