#include "utils/Bytes.h"
#include "utils/Shape.h"
#include "utils/writers/Writers.h"

namespace clstat::io
{
namespace
{
/** As "<u2". */
std::string type_code(const SampleType &type)
{
    using Kind = SampleType::Kind;
    const char order = type.bytes == 1 ? '|' : (host_is_little_endian ? '<' : '>');
    const char integer = type.kind == Kind::Bool ? 'b' : (type.kind == Kind::Signed ? 'i' : 'u');
    return std::string{order, type.is_integer() ? integer : 'f'} + std::to_string(type.bytes);
}

/** Version 1.0 of the format, with the data on a multiple of 64 bytes. */
std::string header_of(const ArrayLayout &layout)
{
    constexpr size_t alignment = 64;
    constexpr size_t preamble_bytes = 10;
    std::string text = "{'descr': '" + type_code(layout.sample_type) +
                       "', 'fortran_order': False, 'shape': " + shape_text(layout.shape) + "}";
    text.append(alignment - 1 - (preamble_bytes + text.size()) % alignment, ' ') += '\n';
    return "\x93NUMPY" + std::string{1, 0, static_cast<char>(text.size() % 256), static_cast<char>(text.size() / 256)} +
           text;
}

class NpyWriter final : public ImageWriter
{
public:
    NpyWriter(const std::string &path, const ArrayLayout &array) : ImageWriter(path, array)
    {
        const std::string header = header_of(array);
        file().write(header.data(), header.size());
    }

private:
    void encode(const uint8_t *values, size_t count) override
    {
        file().write(values, count * layout().sample_type.bytes);
    }

    std::optional<std::string> end() override
    {
        return std::nullopt;
    }
};
} // namespace

std::unique_ptr<ImageWriter> create_npy(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<NpyWriter>(path, layout);
}
} // namespace clstat::io
