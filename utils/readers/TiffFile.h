#pragma once

#include "utils/Bytes.h"
#include "utils/InputFile.h"

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

// The tags of a TIFF. libtiff cannot serve here: it drops a page's second description, cuts MetaMorph's tables short,
// and gives up on a page for a flaw in a tag that nothing needs.
namespace clstat::io::tiff
{
class File : public InputFile
{
public:
    explicit File(InputFile input);

    bool is_big() const;
    bool is_swapped() const;
    /** Of an offset or a count in a directory: 4 or 8. */
    size_t offset_bytes() const;
    uint64_t first_directory() const;

    /** A number in the file's byte order. */
    template <typename T>
    T decode(const char *bytes) const
    {
        T value{};
        std::memcpy(&value, bytes, sizeof(T));
        swap_byte_order(reinterpret_cast<uint8_t *>(&value), _is_swapped ? 1 : 0, sizeof(T));
        return value;
    }
    template <typename T>
    T at(uint64_t offset) const
    {
        return decode<T>(bytes_at(offset, sizeof(T)).data());
    }
    uint64_t decode_unsigned(const char *bytes, size_t size) const;
    std::string encode_unsigned(uint64_t value, size_t size) const;

    std::string bytes_at(uint64_t offset, uint64_t count) const;

    /** "cannot decode the TIFF: CAUSE" */
    [[noreturn]] void damaged(const std::string &cause) const;

private:
    bool _is_big{false};
    bool _is_swapped{false};
};

/** The tags of one page. Asking for values that the file is too short to hold is an error. */
class Directory
{
public:
    Directory(File file, uint64_t offset);

    const File &file() const;
    uint64_t offset() const;
    /** Where the next one is, or 0. */
    uint64_t next() const;
    uint64_t bytes() const;

    /** The number of a tag's values; 0 if it is absent. */
    uint64_t count(uint16_t tag) const;
    /** Where they are. */
    uint64_t place(uint16_t tag) const;
    /** Whether it is present, and the file holds all of them. */
    bool is_whole(uint16_t tag) const;

    /** None if the tag is absent or holds no numbers. */
    std::vector<double> numbers(uint16_t tag) const;
    uint32_t integer(uint16_t tag, uint32_t otherwise) const;
    /** One for each time that the tag occurs. */
    std::vector<std::string> texts(uint16_t tag) const;
    std::string text(uint16_t tag) const;

    /** The bytes of a last directory with no tags but these. They are never more than its own. */
    std::string with_only(const std::vector<uint16_t> &tags) const;

private:
    struct Entry
    {
        uint16_t tag;
        uint16_t type;
        uint64_t count;
        /** Where its values are. */
        uint64_t place;
        /** Where it is in _bytes. */
        size_t start;
    };

    const Entry *find(uint16_t tag) const;
    std::string values_of(const Entry &entry, uint64_t count) const;
    std::vector<double> numbers_of(const Entry &entry, uint64_t count) const;
    void mend_two_channel_lsm();

    File _file;
    uint64_t _offset;
    std::string _bytes;
    std::vector<Entry> _entries;
};

/** What the pages of a series share. */
struct PageForm
{
    uint32_t width{0};
    uint32_t height{0};
    /** A page may be a volume. */
    uint32_t depth{1};
    uint32_t samples{1};
    uint32_t bits{1};
    uint32_t format{1};
    bool is_planar{false};

    static PageForm of(const Directory &directory);

    /** Interleaved samples. */
    uint32_t channels() const
    {
        return is_planar ? 1 : samples;
    }
    uint64_t planes() const
    {
        return uint64_t{depth} * (is_planar ? samples : 1);
    }
    auto key() const
    {
        return std::make_tuple(width, height, depth, samples, bits, format, is_planar);
    }
    bool operator==(const PageForm &other) const
    {
        return key() == other.key();
    }
};

struct PageEntry
{
    uint64_t directory{0};
    /** The directory of its transparency mask, or 0. */
    uint64_t mask{0};
    PageForm form{};
    /** A thumbnail, or a level of a pyramid. */
    bool is_reduced{false};
    bool is_tiled{false};
    /** Neither a mask nor a directory of tags alone. */
    bool is_image{true};
};

/** One for each directory, so at least one. */
std::vector<PageEntry> list_pages(const File &file);

/** A number in a description or a tag of text. */
std::optional<double> to_number(std::string text);
} // namespace clstat::io::tiff
