#pragma once

#include "utils/readers/Hdf5Object.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::io::hdf5
{
struct Choice
{
    /** The datasets that follow one another as frames. */
    std::vector<std::string> paths;
    /** What the user should be told, if the file has other images. */
    std::optional<std::string> notice{};
};

/** What @p part names, or the NeXus signal, or the only image. Otherwise throws an Error that lists the candidates. */
Choice choose_datasets(const Object &root, const std::optional<std::string> &part);

/** Whether any dataset has two or more axes. */
bool has_image(const Object &root);

/** The names of a NeXus group's signal: one, or an Eiger's data_000001, data_000002 and so on. Empty if it has none. */
std::vector<std::string> signal_of(const Object &group);
} // namespace clstat::io::hdf5
