#pragma once

#include "tools/clstat/input/ArrayAxes.h"
#include "tools/clstat/output/ArrayOutput.h"
#include "utils/ScratchFile.h"

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** A result that arrives box by box, in any order, and then goes to its file. */
class ResultArray
{
public:
    /** The array may hold several results of the size of @p extent, such as one for each quantile. */
    ResultArray(const std::string &path, const ArrayAxes::Stored &stored, const Box &extent, uint64_t most_in_memory);

    /** Takes the dense values of @p box, for one of those results after another. */
    void put(const Box &box, const uint8_t *values);
    /** Likewise, converting them to the array's type. */
    void put(const Box &box, const std::vector<double> &values);

    /** As that of ArrayOutput. */
    void mark_as_bad(double value);

    /** For a FITS file. */
    void set_unit_if_none(const std::string &unit);
    /** What is put here from now on also goes to @p other, which may be null. */
    void copy_to(ResultArray *other);

private:
    friend class ResultFiles;

    void store(const Box &box, const uint8_t *values);
    /** In bytes. */
    uint64_t offset_of(uint64_t frame, size_t channel, uint64_t pixel) const;
    /** Gives the values in the file's order. */
    void for_each_block(const std::function<void(const uint8_t *values, size_t count)> &take) const;
    void write();

    ArrayOutput _output;
    io::SampleType _type;
    Box _extent;
    uint64_t _repetitions;
    PlaneOrder _order;
    size_t _interleaved;
    /** A plane for each channel of each frame. */
    io::ScratchFile _values;
    ResultArray *_copy{nullptr};
};

/** The results of one command. */
class ResultFiles
{
public:
    /** @p operation says what was done to the values of @p input beforehand. Results take only a small part of
     *  @p memory_limit.
     */
    ResultFiles(io::SampleType input, io::Operation operation, std::vector<std::string> history, uint64_t memory_limit);

    /** Null without a @p path. */
    ResultArray *add(const std::optional<std::string> &path, const ArrayAxes &axes, io::Quantity quantity,
                     io::SampleType type);

    /** An array in the file of @p first, whose format must hold extensions. Its header has only these @p cards. */
    ResultArray *add_extension(ResultArray &first, const std::string &name, const ArrayAxes &axes, io::SampleType type,
                               std::vector<std::string> cards = {});

    /** Throws a FileError if the files, and @p more, could not all be written without harm to @p inputs. */
    void check(const std::vector<std::string> &inputs, std::vector<std::string> more = {}) const;

    /** No file appears until all have taken their values. */
    void write();

private:
    io::SampleType _input;
    io::Operation _operation;
    std::vector<std::string> _history;
    uint64_t _most_in_memory;
    std::list<ResultArray> _results;
    std::list<ResultArray> _extensions;
};
} // namespace clstat::cli
