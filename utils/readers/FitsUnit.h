#pragma once

#include "utils/fits/Header.h"
#include "utils/InputFile.h"
#include "utils/SampleType.h"

#include <cstdint>
#include <optional>
#include <string>

namespace clstat::io
{
/** A header and the place of its data. The order of its cards does not matter, nor does a card that nothing needs. */
struct FitsUnit
{
    /** 0 for the primary one. */
    int number{0};
    fits::Header header{};
    /** Places in the file. */
    uint64_t start{0};
    uint64_t data{0};
    /** Without the padding. */
    uint64_t data_size{0};

    /** The first of a file. This and next() throw a FileError if a header does not say how long its data is. */
    static FitsUnit first(const InputFile &file);
    /** Nothing after the last. What follows that may be anything but the start of another. */
    std::optional<FitsUnit> next(const InputFile &file) const;

    /** The standard's limit for NAXIS. */
    static constexpr uint64_t max_rank = 999;

    /** The type that BITPIX or ZBITPIX gives. Throws a FileError if it gives none. */
    SampleType stored_type(const InputFile &file, const std::string &keyword) const;

    bool is_plain_image() const;
    bool is_compressed_image() const;

    /** EXTNAME in lower case, and EXTVER. */
    std::string name() const;
    long long version() const;

    /** False if there is no DATASUM. Otherwise this reads all the data. */
    bool has_wrong_datasum(const InputFile &file) const;
};

[[noreturn]] void fail_at_keyword(const InputFile &file, const std::string &keyword);
} // namespace clstat::io
