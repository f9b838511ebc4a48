#pragma once

#include "utils/ReadOptions.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
/** In lower case, as ".npy". */
std::string extension_of(const std::string &path);

/** Orders runs of digits by their value, so that "2" comes before "10", and letters whatever their case. */
bool is_naturally_before(const std::string &first, const std::string &second);

/** A name with %d, or %0Nd for N from 1 to 9, in the place of a frame's number. */
struct NumberedName
{
    std::string prefix;
    size_t width;
    std::string suffix;

    /** Nothing if @p name has no such place. */
    static std::optional<NumberedName> parse(const std::string &name);

    std::string with(size_t number) const;
};

/** A file, and the part of it that brackets after its name choose: "image.fits[SCI,2]". */
struct PartName
{
    /** Brackets belong to the name if there is such a file. */
    explicit PartName(const std::string &name);

    std::string path;
    std::optional<std::string> part;
};

/** The files that a name stands for. */
struct FileList
{
    /** In natural order. */
    std::vector<std::string> files;
    /** In a folder, those that have neither the contents nor the name of an image. */
    std::vector<std::string> passed_over{};
};

/** The images of a folder, the files that fit a NumberedName, or else @p name itself. Throws a FileError if none. */
FileList list_files(const std::string &name, const ReadOptions &options);

/** Leaves out the files whose values another of them links to, as a master file does, so that they count once. */
std::vector<std::string> without_linked(std::vector<std::string> names, const ReadOptions &options);
} // namespace clstat::io
