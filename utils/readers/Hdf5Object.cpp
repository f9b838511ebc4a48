#include "utils/readers/Hdf5Object.h"

#include "utils/FileNames.h"
#include "utils/Words.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace clstat::io::hdf5
{
namespace
{
namespace fs = std::filesystem;

/** An attribute's values, for @p read to fetch from its identifier, its type and its space. */
template <typename Value, typename Read>
std::vector<Value> read_attribute(const Id &object, const char *name, const Read &read)
try
{
    if (H5_CALL(H5Aexists, object, name) == 0)
    {
        return {};
    }
    const Id attribute(H5_CALL(H5Aopen, object, name, H5P_DEFAULT));
    const Id space(H5_CALL(H5Aget_space, attribute));
    const Id type(H5_CALL(H5Aget_type, attribute));
    const auto count = static_cast<uint64_t>(H5_CALL(H5Sget_simple_extent_npoints, space));
    constexpr uint64_t most = 65536;
    const bool is_usable = count > 0 && count <= H5S_MAX_RANK && H5_CALL(H5Tget_size, type) <= most;
    return is_usable ? read(attribute, type, space, static_cast<size_t>(count)) : std::vector<Value>();
}
catch (const Error &)
{
    return {};
}

std::vector<std::string> read_texts(const Id &attribute, const Id &type, const Id &space, size_t count)
{
    std::vector<std::string> texts;
    if (H5_CALL(H5Tget_class, type) != H5T_STRING)
    {
        return texts;
    }
    const Id in_memory(H5_CALL(H5Tcopy, type));
    if (H5_CALL(H5Tis_variable_str, type) != 0)
    {
        std::vector<char *> pointers(count);
        H5_CALL(H5Aread, attribute, in_memory, pointers.data());
        for (const char *const text : pointers)
        {
            texts.emplace_back(text != nullptr ? text : "");
        }
        H5_CALL(H5Dvlen_reclaim, in_memory, space, H5P_DEFAULT, pointers.data());
        return texts;
    }
    const size_t length = H5_CALL(H5Tget_size, type);
    std::string all(count * length, '\0');
    H5_CALL(H5Aread, attribute, in_memory, all.data());
    for (size_t i = 0; i < count; ++i)
    {
        texts.push_back(trimmed(all.substr(i * length, length).c_str()));
    }
    return texts;
}

herr_t note_link(hid_t /*group*/, const char *name, const H5L_info_t * /*link*/, void *names) noexcept
{
    static_cast<std::vector<std::string> *>(names)->emplace_back(name);
    return 0;
}
} // namespace

/** What the objects that were reached from one root share. */
struct Object::Links
{
    /** With this one a dataset keeps the last chunk that was read. */
    Id access;
    /** Each source of a virtual dataset would keep one too, so those have this. */
    Id virtual_access;
    std::set<std::string> files;
    /** Why the last external link was not followed. */
    std::string refusal;

    /** libhdf5 looks in these places in this order. Before the last it tries the working folder, where a file of that
     * name is most likely another's.
     */
    std::string locate(const fs::path &parent, const fs::path &name)
    {
        std::error_code ignored;
        const fs::path relative = name.is_absolute() ? name.filename() : name;
        const fs::path beside_original = fs::canonical(parent, ignored).parent_path() / relative;
        const bool is_hidden = fs::exists(relative, ignored) && !fs::equivalent(relative, beside_original, ignored);
        for (const fs::path &place :
             {parent.parent_path() / name, parent.parent_path() / relative, is_hidden ? fs::path() : beside_original})
        {
            if (fs::is_regular_file(place, ignored))
            {
                return *files.insert(place.string()).first;
            }
        }
        throw Error("the file " + name.string() + " that it links to is missing");
    }

    static herr_t on_external_link(const char *parent, const char * /*group*/, const char *name,
                                   const char * /*object*/, unsigned int * /*flags*/, hid_t /*access*/,
                                   void *links) noexcept
    {
        try
        {
            static_cast<Links *>(links)->locate(parent, name);
            return 0;
        }
        catch (const Error &error)
        {
            static_cast<Links *>(links)->refusal = error.what();
            return -1;
        }
    }
};

Object::Object(std::shared_ptr<Links> links, Id id, std::string path)
    : _links(std::move(links)), _id(std::move(id)), _path(std::move(path))
{
}

Object Object::open_root(const std::shared_ptr<Links> &links, const std::string &path, hid_t access)
{
    const Id file(H5_CALL(H5Fopen, path.c_str(), read_only, access));
    return {links, Id(H5_CALL(H5Oopen, file, "/", H5P_DEFAULT)), "/"};
}

Object Object::root_of(const InputFile &file)
{
    const auto links = std::make_shared<Links>();
    links->access = Id(H5_CALL(H5Pcreate, H5_PREDEFINED(H5P_CLS_DATASET_ACCESS_ID_g)));
    H5_CALL(H5Pset_elink_cb, links->access, Links::on_external_link, links.get());
    // A virtual dataset that is still growing ends where the first of its sources does.
    H5_CALL(H5Pset_virtual_view, links->access, H5D_VDS_FIRST_MISSING);
    links->virtual_access = Id(H5_CALL(H5Pcopy, links->access));
    H5_CALL(H5Pset_chunk_cache, links->access, size_t{1}, size_t{1} << 31U, 1.0);
    if (file.path())
    {
        return open_root(links, *file.path(), H5P_DEFAULT);
    }
    // The usual driver refuses a file that is in no folder.
    const Id access(H5_CALL(H5Pcreate, H5_PREDEFINED(H5P_CLS_FILE_ACCESS_ID_g)));
    H5_CALL(H5Pset_fapl_stdio, access);
    return open_root(links, file.plain_path(), access);
}

std::string Object::file_name() const
{
    return ask_name([this](char *name, size_t size) { return H5_CALL(H5Fget_name, _id, name, size); });
}

void Object::add_linked_file(const std::string &path) const
{
    _links->files.insert(path);
}

Object Object::linked_root(const std::string &name) const
{
    return name == "." ? Object(_links, Id(H5_CALL(H5Oopen, _id, "/", H5P_DEFAULT)), "/")
                       : open_root(_links, _links->locate(file_name(), name), H5P_DEFAULT);
}

const std::set<std::string> &Object::linked_files() const
{
    return _links->files;
}

const Id &Object::id() const
{
    return _id;
}

const std::string &Object::path() const
{
    return _path;
}

std::string Object::name() const
{
    return _path.substr(_path.rfind('/') + 1);
}

std::string Object::identity() const
{
    H5G_stat_t status{};
    H5_CALL(H5Gget_objinfo, _id, ".", true, &status);
    std::error_code ignored;
    return std::to_string(status.objno[0]) + " " + std::to_string(status.objno[1]) +
           fs::canonical(file_name(), ignored).string();
}

bool Object::is_group() const
{
    return H5_CALL(H5Iget_type, _id) == H5I_GROUP;
}

bool Object::is_dataset() const
{
    return H5_CALL(H5Iget_type, _id) == H5I_DATASET;
}

std::optional<Object> Object::find(const std::string &path) const
{
    Object object = *this;
    for (const fs::path &step : fs::path(path).relative_path())
    {
        if (step.empty() || step == ".")
        {
            continue;
        }
        if (!object.is_group() || H5_CALL(H5Lexists, object._id, step.c_str(), H5P_DEFAULT) == 0)
        {
            return std::nullopt;
        }
        object._path = fs::path(object._path) / step;
        try
        {
            _links->refusal.clear();
            const Id group = object._id;
            object._id = Id(H5_CALL(H5Oopen, group, step.c_str(), _links->access));
            if (object.is_dataset() &&
                H5_CALL(H5Pget_layout, Id(H5_CALL(H5Dget_create_plist, object._id))) == H5D_VIRTUAL)
            {
                object._id = {};
                object._id = Id(H5_CALL(H5Oopen, group, step.c_str(), _links->virtual_access));
            }
        }
        catch (const Error &error)
        {
            throw Error("cannot open " + object._path + ": " +
                        (_links->refusal.empty() ? error.what() : _links->refusal));
        }
    }
    return object;
}

std::vector<std::string> Object::links() const
{
    std::vector<std::string> names;
    if (is_group())
    {
        H5_CALL(H5Literate, _id, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note_link, &names);
    }
    std::sort(names.begin(), names.end(), is_naturally_before);
    return names;
}

std::vector<Object> Object::members() const
{
    std::vector<Object> objects;
    for (const std::string &link : links())
    {
        try
        {
            if (std::optional<Object> object = find(link))
            {
                objects.push_back(std::move(*object));
            }
        }
        catch (const Error &)
        {
            // Master files link to notes that are seldom copied with them.
        }
    }
    return objects;
}

std::vector<std::string> Object::texts(const char *attribute) const
{
    return read_attribute<std::string>(_id, attribute, read_texts);
}

std::string Object::text(const char *attribute) const
{
    const std::vector<std::string> all = texts(attribute);
    return all.empty() ? "" : all[0];
}

std::vector<double> Object::numbers(const char *attribute) const
{
    return read_attribute<double>(_id, attribute,
                                  [](const Id &values, const Id & /*type*/, const Id & /*space*/, size_t count)
                                  {
                                      std::vector<double> numbers(count);
                                      H5_CALL(H5Aread, values, H5_PREDEFINED(H5T_NATIVE_DOUBLE_g), numbers.data());
                                      return numbers;
                                  });
}

std::vector<std::optional<Object>> Object::dimension_scales() const
{
    const auto read = [this](const Id &attribute, const Id & /*type*/, const Id &space, size_t count)
    {
        const Id type(H5_CALL(H5Tvlen_create, H5_PREDEFINED(H5T_STD_REF_OBJ_g)));
        std::vector<hvl_t> lists(count);
        H5_CALL(H5Aread, attribute, type, lists.data());
        std::vector<std::optional<hobj_ref_t>> references;
        for (const hvl_t &list : lists)
        {
            references.push_back(list.len > 0 ? std::optional(*static_cast<hobj_ref_t *>(list.p)) : std::nullopt);
        }
        H5_CALL(H5Dvlen_reclaim, type, space, H5P_DEFAULT, lists.data());
        std::vector<std::optional<Object>> scales(count);
        for (size_t axis = 0; axis < count; ++axis)
        {
            if (references[axis])
            {
                const Id scale(H5_CALL(H5Rdereference2, _id, H5P_DEFAULT, H5R_OBJECT, &*references[axis]));
                scales[axis] =
                    Object(_links, scale,
                           ask_name([&](char *name, size_t size) { return H5_CALL(H5Iget_name, scale, name, size); }));
            }
        }
        return scales;
    };
    return read_attribute<std::optional<Object>>(_id, "DIMENSION_LIST", read);
}
} // namespace clstat::io::hdf5
