#pragma once

#include "utils/readers/Hdf5Dataset.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace clstat::io::hdf5
{
/** How a dataset's values are stored.
 *
 * libhdf5 gives the fill value for whatever it cannot find, and trusts a chunk's size. So this refuses, with an Error,
 * a dataset that lacks a source file or a filter, or that claims more than its files can hold.
 */
class Storage
{
public:
    explicit Storage(const Dataset &dataset);

    /** What is decoded in one piece; for a virtual dataset, in its sources. Empty if any values can be read alone. */
    const Sizes &chunk() const;

    /** Chunks that were never written. They are the fill value. */
    uint64_t unwritten_chunks() const;

    /** Of a virtual dataset. */
    size_t source_count() const;

    /** Whether it is a virtual dataset, and some of its values have no source. */
    bool has_gaps() const;
    /** Writes 1 for each of those in @p box, and 0 for the others. */
    void flag_gaps(const Box &box, uint8_t *flags) const;

private:
    Storage(const Dataset &dataset, size_t depth);
    void examine_contiguous(const Dataset &dataset, const Id &creation) const;
    void examine_chunks(const Dataset &dataset, const Id &creation);
    void examine_virtual(const Dataset &dataset, const Id &creation, size_t depth);
    /** Returns its shape. */
    const Sizes &add_source(const Dataset &dataset, const std::string &file, const std::string &path, size_t depth);
    void add_numbered_sources(const Dataset &dataset, const std::string &file, const std::string &path, size_t depth);

    Id _space;
    Sizes _chunk;
    uint64_t _unwritten_chunks{0};
    /** What has a source, if there are gaps. */
    std::optional<Id> _mapped;
    /** The shape of each, by its file and its path. */
    std::map<std::pair<std::string, std::string>, Sizes> _sources;
};
} // namespace clstat::io::hdf5
