#include "utils/readers/TiffFile.h"

#include "utils/Words.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <utility>

namespace clstat::io::tiff
{
namespace
{
/** Of one value; 0 for a type that TIFF lacks. */
size_t bytes_of(uint16_t type)
{
    constexpr std::array<uint8_t, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizes.size() ? sizes[type] : 0;
}

double number_at(const File &file, uint16_t type, const char *bytes)
{
    switch (type)
    {
        case TIFF_SBYTE:
            return file.decode<int8_t>(bytes);
        case TIFF_SSHORT:
            return file.decode<int16_t>(bytes);
        case TIFF_SLONG:
            return file.decode<int32_t>(bytes);
        case TIFF_FLOAT:
            return file.decode<float>(bytes);
        case TIFF_DOUBLE:
            return file.decode<double>(bytes);
        case TIFF_RATIONAL:
        case TIFF_SRATIONAL:
        {
            const uint16_t part = type == TIFF_RATIONAL ? TIFF_LONG : TIFF_SLONG;
            const double denominator = number_at(file, part, bytes + 4);
            return denominator != 0 ? number_at(file, part, bytes) / denominator : 0;
        }
        default:
            return static_cast<double>(file.decode_unsigned(bytes, bytes_of(type)));
    }
}
} // namespace

File::File(InputFile input) : InputFile(std::move(input))
{
    const std::string head = bytes_at(0, 4);
    _is_swapped = (head[0] == 'I') != host_is_little_endian;
    const auto version = decode<uint16_t>(&head[2]);
    _is_big = version == TIFF_VERSION_BIG;
    if ((head.rfind("II", 0) != 0 && head.rfind("MM", 0) != 0) || (!_is_big && version != TIFF_VERSION_CLASSIC))
    {
        fail("this is not a TIFF");
    }
}

bool File::is_big() const
{
    return _is_big;
}

bool File::is_swapped() const
{
    return _is_swapped;
}

size_t File::offset_bytes() const
{
    return _is_big ? 8 : 4;
}

uint64_t File::first_directory() const
{
    const uint64_t offset = decode_unsigned(bytes_at(offset_bytes(), offset_bytes()).data(), offset_bytes());
    if (offset == 0)
    {
        damaged("it has no pages, as if its writer had not finished");
    }
    return offset;
}

uint64_t File::decode_unsigned(const char *bytes, size_t size) const
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; ++i)
    {
        value = value << 8U | static_cast<uint8_t>(bytes[_is_swapped == host_is_little_endian ? i : size - 1 - i]);
    }
    return value;
}

std::string File::encode_unsigned(uint64_t value, size_t size) const
{
    std::string bytes(size, '\0');
    for (size_t i = 0; i < size; ++i, value >>= 8U)
    {
        bytes[_is_swapped == host_is_little_endian ? size - 1 - i : i] = static_cast<char>(value);
    }
    return bytes;
}

std::string File::bytes_at(uint64_t offset, uint64_t count) const
{
    if (offset > size() || count > size() - offset)
    {
        damaged("the file is truncated");
    }
    return read_up_to(offset, count);
}

void File::damaged(const std::string &cause) const
{
    fail("cannot decode the TIFF: " + cause);
}

Directory::Directory(File file, uint64_t offset) : _file(std::move(file)), _offset(offset)
{
    // A count; for each tag its number, type, count, and values or their place; the next directory's place.
    const size_t wide = _file.offset_bytes();
    const size_t head = _file.is_big() ? 8 : 2;
    const size_t entry_bytes = 4 + 2 * wide;
    const uint64_t entries = _file.decode_unsigned(_file.bytes_at(offset, head).data(), head);
    if (entries == 0 || entries > UINT16_MAX)
    {
        _file.damaged("a page has " + counted(entries, "tag"));
    }
    _bytes = _file.bytes_at(offset, head + entries * entry_bytes + wide);
    for (size_t start = head; start + wide < _bytes.size(); start += entry_bytes)
    {
        const char *const bytes = &_bytes[start];
        Entry entry{_file.decode<uint16_t>(bytes), _file.decode<uint16_t>(bytes + 2),
                    _file.decode_unsigned(bytes + 4, wide), offset + start + 4 + wide, start};
        if (saturating_product({entry.count, bytes_of(entry.type)}) > wide)
        {
            entry.place = _file.decode_unsigned(bytes + 4 + wide, wide);
        }
        _entries.insert(_entries.end(), entry.count != 0 ? 1 : 0, entry);
    }
    mend_two_channel_lsm();
}

/** Zeiss's writer gives the place of two channels' bits, although they would fit in its stead. */
void Directory::mend_two_channel_lsm()
{
    for (Entry &entry : _entries)
    {
        const char *const value = &_bytes[entry.start + 8];
        if (entry.tag == TIFFTAG_BITSPERSAMPLE && entry.type == TIFF_SHORT && entry.count == 2 && !_file.is_big() &&
            (_file.decode<uint16_t>(value) != _file.decode<uint16_t>(value + 2) ||
             _file.decode<uint16_t>(value) > 64) &&
            integer(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE)
        {
            entry.count = 3;
            entry.place = _file.decode<uint32_t>(value);
            _bytes.replace(entry.start + 4, 4, _file.encode_unsigned(entry.count, 4));
        }
    }
}

const File &Directory::file() const
{
    return _file;
}

uint64_t Directory::offset() const
{
    return _offset;
}

uint64_t Directory::next() const
{
    return _file.decode_unsigned(&_bytes[_bytes.size() - _file.offset_bytes()], _file.offset_bytes());
}

uint64_t Directory::bytes() const
{
    return _bytes.size();
}

const Directory::Entry *Directory::find(uint16_t tag) const
{
    const auto entry = std::find_if(_entries.begin(), _entries.end(), [tag](const Entry &e) { return e.tag == tag; });
    return entry != _entries.end() ? &*entry : nullptr;
}

uint64_t Directory::count(uint16_t tag) const
{
    const Entry *const entry = find(tag);
    return entry != nullptr ? entry->count : 0;
}

uint64_t Directory::place(uint16_t tag) const
{
    const Entry *const entry = find(tag);
    return entry != nullptr ? entry->place : 0;
}

bool Directory::is_whole(uint16_t tag) const
{
    const Entry *const entry = find(tag);
    return entry != nullptr && entry->place <= _file.size() &&
           saturating_product({entry->count, bytes_of(entry->type)}) <= _file.size() - entry->place;
}

std::string Directory::values_of(const Entry &entry, uint64_t count) const
{
    const uint64_t size = saturating_product({count, bytes_of(entry.type)});
    const bool is_inside = entry.place >= _offset && size <= bytes() && entry.place - _offset <= bytes() - size;
    return is_inside ? _bytes.substr(static_cast<size_t>(entry.place - _offset), static_cast<size_t>(size))
                     : _file.bytes_at(entry.place, size);
}

std::vector<double> Directory::numbers_of(const Entry &entry, uint64_t count) const
{
    const std::string values = entry.type != TIFF_ASCII ? values_of(entry, count) : "";
    std::vector<double> numbers;
    for (size_t start = 0; start < values.size(); start += bytes_of(entry.type))
    {
        numbers.push_back(number_at(_file, entry.type, &values[start]));
    }
    return numbers;
}

std::vector<double> Directory::numbers(uint16_t tag) const
{
    const Entry *const entry = find(tag);
    return entry != nullptr ? numbers_of(*entry, entry->count) : std::vector<double>();
}

uint32_t Directory::integer(uint16_t tag, uint32_t otherwise) const
{
    const Entry *const entry = find(tag);
    const std::vector<double> first = entry != nullptr ? numbers_of(*entry, 1) : std::vector<double>();
    return !first.empty() && first[0] >= 0 && first[0] <= UINT32_MAX ? static_cast<uint32_t>(first[0]) : otherwise;
}

std::vector<std::string> Directory::texts(uint16_t tag) const
{
    // No writer is known to repeat a tag more often.
    constexpr size_t most = 4;
    std::vector<std::string> all;
    for (const Entry &entry : _entries)
    {
        if (entry.tag == tag && bytes_of(entry.type) == 1 && all.size() < most)
        {
            all.emplace_back(values_of(entry, entry.count).c_str());
        }
    }
    return all;
}

std::string Directory::text(uint16_t tag) const
{
    const std::vector<std::string> all = texts(tag);
    return all.empty() ? "" : all[0];
}

std::string Directory::with_only(const std::vector<uint16_t> &tags) const
{
    const size_t entry_bytes = 4 + 2 * _file.offset_bytes();
    std::string entries;
    for (const uint16_t tag : std::set(tags.begin(), tags.end()))
    {
        const Entry *const entry = find(tag);
        entries += entry != nullptr ? _bytes.substr(entry->start, entry_bytes) : "";
    }
    return _file.encode_unsigned(entries.size() / entry_bytes, _file.is_big() ? 8 : 2) + entries +
           _file.encode_unsigned(0, _file.offset_bytes());
}

PageForm PageForm::of(const Directory &directory)
{
    PageForm form;
    form.width = directory.integer(TIFFTAG_IMAGEWIDTH, 0);
    form.height = directory.integer(TIFFTAG_IMAGELENGTH, 0);
    form.depth = std::max(directory.integer(TIFFTAG_IMAGEDEPTH, 1), 1U);
    form.samples = directory.integer(TIFFTAG_SAMPLESPERPIXEL, 1);
    form.bits = directory.integer(TIFFTAG_BITSPERSAMPLE, 1);
    form.format = std::max(directory.integer(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), 1U);
    form.is_planar = form.samples > 1 && directory.integer(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    return form;
}

std::vector<PageEntry> list_pages(const File &file)
{
    uint64_t offset = file.first_directory();
    std::vector<PageEntry> pages;
    // A mask follows its image, perhaps after that image's reduced copies.
    size_t image = 0;
    std::set<uint64_t> seen;
    for (uint64_t bytes = 0; offset != 0;)
    {
        const Directory directory(file, offset);
        bytes += directory.bytes();
        if (!seen.insert(offset).second || bytes > file.size())
        {
            file.damaged("its pages overlap, or lead in a circle");
        }
        const uint32_t kind = directory.integer(TIFFTAG_SUBFILETYPE, 0);
        PageEntry page{offset, 0, PageForm::of(directory)};
        page.is_reduced =
            (kind & FILETYPE_REDUCEDIMAGE) != 0 || directory.integer(TIFFTAG_OSUBFILETYPE, 0) == OFILETYPE_REDUCEDIMAGE;
        page.is_tiled = directory.count(TIFFTAG_TILEWIDTH) != 0;
        const bool has_pixels = page.form.width != 0 || page.form.height != 0 || page.is_tiled;
        const bool is_mask = (kind & FILETYPE_MASK) != 0 && !pages.empty();
        page.is_image = has_pixels && !is_mask;
        if (page.is_image && (page.form.width == 0 || page.form.height == 0 || page.form.samples == 0))
        {
            file.damaged("page " + std::to_string(pages.size()) + " has no size");
        }
        if (is_mask && page.form.width == pages[image].form.width && page.form.height == pages[image].form.height)
        {
            pages[image].mask = offset;
        }
        image = page.is_image && !page.is_reduced ? pages.size() : image;
        pages.push_back(page);
        offset = directory.next();
    }
    return pages;
}

std::optional<double> to_number(std::string text)
{
    // Some writers follow their locale.
    text = trimmed(text);
    std::replace(text.begin(), text.end(), ',', '.');
    char *end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    return !text.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}
} // namespace clstat::io::tiff
