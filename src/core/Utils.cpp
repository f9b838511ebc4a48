#include "arm_compute/core/Utils.h"

#include "src/core/Formats.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
struct DataTypeRow
{
    DataType data_type;
    size_t size;
    std::string name;
};

const DataTypeRow &row_of(DataType data_type)
{
    // Never destroyed, so that names stay valid in static destructors.
    static const auto &rows = *new std::vector<DataTypeRow>{
        {DataType::UNKNOWN, 0, "UNKNOWN"},
        {DataType::U8, 1, "U8"},
        {DataType::S8, 1, "S8"},
        {DataType::QASYMM8, 1, "QASYMM8"},
        {DataType::QASYMM8_SIGNED, 1, "QASYMM8_SIGNED"},
        {DataType::U16, 2, "U16"},
        {DataType::S16, 2, "S16"},
        {DataType::U32, 4, "U32"},
        {DataType::S32, 4, "S32"},
        {DataType::U64, 8, "U64"},
        {DataType::S64, 8, "S64"},
        {DataType::F16, 2, "F16"},
        {DataType::F32, 4, "F32"},
        {DataType::F64, 8, "F64"},
    };
    const auto row = std::find_if(rows.begin(), rows.end(), [&](const auto &r) { return r.data_type == data_type; });
    return row != rows.end() ? *row : rows.front();
}

struct FormatRow
{
    Format format;
    size_t num_channels;
    DataType data_type;
};

constexpr std::array<FormatRow, 12> format_rows{{
    {Format::UNKNOWN, 0, DataType::UNKNOWN},
    {Format::U8, 1, DataType::U8},
    {Format::S16, 1, DataType::S16},
    {Format::U16, 1, DataType::U16},
    {Format::S32, 1, DataType::S32},
    {Format::U32, 1, DataType::U32},
    {Format::F16, 1, DataType::F16},
    {Format::F32, 1, DataType::F32},
    {Format::UV88, 2, DataType::U8},
    {Format::RGB888, 3, DataType::U8},
    {Format::RGBA8888, 4, DataType::U8},
    {Format::YUYV422, 2, DataType::U8},
}};

template <typename Predicate>
const FormatRow &find_format(Predicate predicate)
{
    const auto row = std::find_if(format_rows.begin(), format_rows.end(), predicate);
    return row != format_rows.end() ? *row : format_rows.front();
}

template <typename T>
std::string join(const Dimensions<T> &values, const char *separator)
{
    std::string text = std::to_string(values[0]);
    for (size_t d = 1; d < values.num_dimensions(); ++d)
    {
        text += separator + std::to_string(values[d]);
    }
    return text;
}
} // namespace

size_t data_size_from_type(DataType data_type)
{
    const size_t size = row_of(data_type).size;
    ARM_COMPUTE_ERROR_ON_MSG(size == 0, "the data type is UNKNOWN; a known one is needed");
    return size;
}

bool is_data_type_float(DataType data_type)
{
    return data_type == DataType::F16 || data_type == DataType::F32 || data_type == DataType::F64;
}

const std::string &string_from_data_type(DataType data_type)
{
    return row_of(data_type).name;
}

DataType data_type_from_format(Format format)
{
    ARM_COMPUTE_ERROR_ON_MSG(format == Format::NV12,
                             "NV12 has two planes, so no one tensor holds it; yuv_view() describes each of its parts");
    return find_format([&](const FormatRow &row) { return row.format == format; }).data_type;
}

size_t num_channels_from_format(Format format)
{
    return find_format([&](const FormatRow &row) { return row.format == format; }).num_channels;
}

Format format_of(size_t num_channels, DataType data_type)
{
    const auto matches = [&](const FormatRow &row)
    {
        return row.num_channels == num_channels && row.data_type == data_type;
    };
    return find_format(matches).format;
}

std::string to_string(const TensorShape &shape)
{
    return join(shape, "x");
}

std::string to_string(const Coordinates &coordinates)
{
    return "(" + join(coordinates, ", ") + ")";
}
} // namespace clstat_v1
} // namespace arm_compute
