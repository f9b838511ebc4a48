#include "utils/OpenImage.h"
#include "utils/readers/Readers.h"
#include "utils/readers/Unpacker.h"

#include <utility>

namespace clstat::io
{
namespace
{
/** A file that unpacks to itself would never end, so one compressed file in another does not count. */
bool starts_an_image(const InputFile &packed, const std::string &block)
{
    const InputFile start = InputFile::holding(packed.name(), block);
    return !is_compressed(start) && is_image(start);
}
} // namespace

bool compressed_holds_image(const InputFile &packed)
{
    Unpacker unpacker(packed);
    return unpacker.next_member() && starts_an_image(packed, unpacker.read_block());
}

std::unique_ptr<ImageReader> open_compressed(InputFile file, const ReadOptions &options)
{
    const InputFile packed = std::move(file);
    Unpacker unpacker(packed);
    std::string block = unpacker.next_member() ? unpacker.read_block() : "";
    // Stopping here keeps anything else from filling the disk.
    if (options.raw ? is_compressed(InputFile::holding(packed.name(), block)) : !starts_an_image(packed, block))
    {
        packed.fail("this is a compressed file, and what it holds is not an image in a known format, or is damaged");
    }
    ScratchFile contents(packed.name());
    for (; !block.empty(); block = unpacker.read_block())
    {
        contents.write(contents.size(), block.data(), block.size());
    }
    std::unique_ptr<ImageReader> image = open_image(InputFile(packed.name(), std::move(contents)), options);
    image->mark_unseekable();
    return image;
}
} // namespace clstat::io
