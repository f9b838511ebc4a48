#pragma once

#include "utils/Hdf5.h"
#include "utils/InputFile.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clstat::io::hdf5
{
/** A group or a dataset of a file that is being read, or of one that it links to. Every failure is an Error. */
class Object
{
public:
    static Object root_of(const InputFile &file);

    /** The root of a file that this object's own file names, which is looked for beside that one. */
    Object linked_root(const std::string &name) const;
    /** The other files that have been reached from the first root. */
    const std::set<std::string> &linked_files() const;
    void add_linked_file(const std::string &path) const;

    const Id &id() const;
    /** From the root, as the object was reached. */
    const std::string &path() const;
    std::string name() const;
    /** The same for all links to one object. */
    std::string identity() const;
    bool is_group() const;
    bool is_dataset() const;

    /** Nothing if there is no such link, and an Error if there is one that leads nowhere. */
    std::optional<Object> find(const std::string &path) const;
    /** The names of a group's links, in natural order. */
    std::vector<std::string> links() const;
    /** Those of them that lead somewhere. */
    std::vector<Object> members() const;

    // An attribute that is missing, damaged or of another type is empty: the pixels do not depend on it.
    std::vector<std::string> texts(const char *attribute) const;
    std::string text(const char *attribute) const;
    std::vector<double> numbers(const char *attribute) const;

    /** For each axis of a dataset, its first dimension scale if it has any. Empty if no axis has one. */
    std::vector<std::optional<Object>> dimension_scales() const;

private:
    struct Links;

    Object(std::shared_ptr<Links> links, Id id, std::string path);
    static Object open_root(const std::shared_ptr<Links> &links, const std::string &path, hid_t access);
    std::string file_name() const;

    std::shared_ptr<Links> _links;
    Id _id;
    std::string _path;
};
} // namespace clstat::io::hdf5
