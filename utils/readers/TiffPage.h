#pragma once

#include "utils/ImageReader.h"
#include "utils/readers/TiffCodec.h"
#include "utils/readers/TiffFile.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io::tiff
{
/** The pixels of one page. A block is a strip or a tile. Opening holds the tags against the file, and takes no memory
 *  for pixels.
 */
class Page
{
public:
    /** Absent blocks read as @p fill. A page of a Zeiss LSM comes with the true place of its first block. */
    Page(const Directory &directory, double fill, std::optional<uint64_t> lsm_start);

    const PageForm &form() const;
    /** Of what read() writes. */
    const SampleType &type() const;
    size_t row_bytes() const;
    /** Whether any rows cost no more than their own bytes. */
    bool is_seekable() const;
    /** Whether libtiff turns its YCbCr into RGB, for any compression but JPEG. */
    bool is_made_rgb() const;
    uint64_t absent_blocks() const;
    /** The most that is decoded in one piece. */
    uint64_t band_bytes() const;

    /** Where its pixels are, if they lie in one piece without compression: the first byte, and how many. */
    std::optional<std::pair<uint64_t, uint64_t>> extent() const;

    /** Writes dense rows of one plane. Those of a page with an extent may be taken from @p shift bytes further on. */
    void read(uint64_t plane, Span rows, uint8_t *destination, uint64_t shift = 0);

private:
    struct Block
    {
        uint64_t offset;
        uint64_t bytes;

        bool is_absent() const
        {
            return offset == 0 && bytes == 0;
        }
    };

    /** The decoded blocks that lie side by side. An absent one is empty. */
    struct Band
    {
        size_t first_block;
        std::vector<std::vector<uint8_t>> blocks;
    };

    void choose_colours(const Directory &directory);
    void choose_type();
    void find_blocks(const Directory &directory, std::optional<uint64_t> lsm_start);
    void check_blocks() const;

    size_t blocks_across() const;
    size_t blocks_down() const;
    uint64_t block_row_bytes() const;
    size_t rows_in(size_t block) const;

    std::vector<uint8_t> decode(size_t block) const;
    std::vector<uint8_t> decode_as_rgb(size_t block) const;
    void place_row(const uint8_t *row, size_t pixels, uint8_t *destination) const;
    void read_stored(uint64_t offset, size_t rows, uint8_t *destination) const;
    void read_decoded(uint64_t plane, size_t y, uint8_t *destination);

    File _file;
    Codec _codec;
    PageForm _form;
    SampleType _type;
    double _fill;
    uint16_t _compression;
    bool _is_tiled;
    bool _is_made_rgb{false};
    size_t _block_width;
    size_t _block_height;
    size_t _block_depth;
    std::vector<Block> _blocks;
    /** By plane, until their last row has been read. */
    std::map<uint64_t, Band> _bands;
};
} // namespace clstat::io::tiff
