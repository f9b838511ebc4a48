#include "utils/readers/Hdf5Storage.h"

#include "utils/Bytes.h"
#include "utils/ImageReader.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <limits>
#include <vector>

namespace clstat::io::hdf5
{
namespace
{
constexpr uint64_t unbounded = std::numeric_limits<uint64_t>::max();

struct Filter
{
    const char *name;
    /** Of Debian's, with the plugin. */
    const char *package;
    /** How many bytes one can become. */
    uint64_t most_growth;
};

constexpr H5Z_filter_t bitshuffle = 32008;

/** By the numbers that the HDF Group has registered. */
const std::map<H5Z_filter_t, Filter> known_filters{{H5Z_FILTER_DEFLATE, {"deflate", nullptr, 1032}},
                                                   {H5Z_FILTER_SHUFFLE, {"shuffle", nullptr, 1}},
                                                   {H5Z_FILTER_FLETCHER32, {"Fletcher32", nullptr, 1}},
                                                   {307, {"bzip2", "hdf5-filter-plugin", unbounded}},
                                                   {32000, {"LZF", "hdf5-plugin-lzf", 256}},
                                                   {32001, {"Blosc", "hdf5-filter-plugin-blosc-serial", unbounded}},
                                                   {32004, {"LZ4", "hdf5-filter-plugin", 256}},
                                                   {bitshuffle, {"bitshuffle", "bitshuffle", 256}},
                                                   {32013, {"ZFP", nullptr, unbounded}},
                                                   {32015, {"Zstandard", nullptr, unbounded}},
                                                   {32026, {"Blosc2", nullptr, unbounded}}};

/** The plugin reads chunks of a compression that it does not know as if they had none. It writes them so too. */
bool bitshuffle_knows(unsigned int compression)
try
{
    const Id access(H5_CALL(H5Pcreate, H5_PREDEFINED(H5P_CLS_FILE_ACCESS_ID_g)));
    H5_CALL(H5Pset_fapl_core, access, size_t{4096}, false);
    const Id in_memory(H5_CALL(H5Fcreate, "/dev/null", create_anew, H5P_DEFAULT, access));
    const Id creation(H5_CALL(H5Pcreate, H5_PREDEFINED(H5P_CLS_DATASET_CREATE_ID_g)));
    const std::array<uint8_t, 4096> zeros{};
    const Sizes shape{zeros.size()};
    const std::array<unsigned int, 2> settings{0, compression};
    H5_CALL(H5Pset_chunk, creation, 1, shape.data());
    H5_CALL(H5Pset_filter, creation, bitshuffle, 0U, settings.size(), settings.data());
    const Id trial(H5_CALL(H5Dcreate2, in_memory, "trial", H5_PREDEFINED(H5T_NATIVE_UINT8_g), make_space(shape),
                           H5P_DEFAULT, creation, H5P_DEFAULT));
    H5_CALL(H5Dwrite, trial, H5_PREDEFINED(H5T_NATIVE_UINT8_g), H5S_ALL, H5S_ALL, H5P_DEFAULT, zeros.data());
    return H5_CALL(H5Dget_storage_size, trial) < zeros.size();
}
catch (const Error &)
{
    return false;
}

/** Refuses a dataset whose filters are not all at hand. Returns how many bytes a stored one can become. */
uint64_t check_filters(const Dataset &dataset, const Id &creation)
{
    uint64_t growth = 1;
    for (int index = 0; index < H5_CALL(H5Pget_nfilters, creation); ++index)
    {
        std::array<unsigned int, 5> settings{};
        size_t count = settings.size();
        std::array<char, 64> own_name{};
        const H5Z_filter_t number = H5_CALL(H5Pget_filter2, creation, static_cast<unsigned int>(index), nullptr, &count,
                                            settings.data(), own_name.size() - 1, own_name.data(), nullptr);
        const auto known = known_filters.find(number);
        const Filter filter =
            known != known_filters.end() ? known->second : Filter{own_name.data(), nullptr, unbounded};
        const std::string needs =
            dataset.object().path() + " needs the HDF5 filter " + filter.name + " (" + std::to_string(number) + ")";
        const auto lock = enter();
        if (CLSTAT_SYMBOL(library(), H5Zfilter_avail)(number) <= 0)
        {
            throw Error(
                needs + ", whose plugin is missing; " +
                (filter.package != nullptr ? "install the package " + std::string(filter.package) + ", or " : "") +
                "name the plugin's folder in HDF5_PLUGIN_PATH");
        }
        constexpr unsigned int with_lz4 = 2;
        const bool has_zstandard = number == bitshuffle && settings[4] > with_lz4;
        if (has_zstandard && !bitshuffle_knows(settings[4]))
        {
            throw Error(needs +
                        " with Zstandard, which its plugin lacks; name a newer plugin's folder in HDF5_PLUGIN_PATH");
        }
        growth = saturating_product({growth, has_zstandard ? unbounded : filter.most_growth});
    }
    return growth;
}

uint64_t bytes_of(const Dataset &dataset, const Sizes &shape)
{
    return saturating_product(
        {count_values(shape), H5_CALL(H5Tget_size, Id(H5_CALL(H5Dget_type, dataset.object().id())))});
}

/** Of the dataset's values, but no more than its file has. */
uint64_t stored_bytes(const Dataset &dataset)
{
    hsize_t file_bytes = 0;
    H5_CALL(H5Fget_filesize, Id(H5_CALL(H5Iget_file_id, dataset.object().id())), &file_bytes);
    const uint64_t bytes = std::min(H5_CALL(H5Dget_storage_size, dataset.object().id()), file_bytes);
    return bytes > 0 ? bytes : throw Error("no values were ever written to " + dataset.describe());
}

[[noreturn]] void refuse_claim(const Dataset &dataset, uint64_t bytes)
{
    throw Error("the header claims " + dataset.describe() + ", which the " + std::to_string(bytes) +
                " bytes that are stored cannot hold");
}

/** A sparse array may leave out much, but the work must stay in proportion to the file. */
void check_sparseness(const Dataset &dataset, uint64_t written_bytes)
{
    if (bytes_of(dataset, dataset.shape()) > std::max(uint64_t{1} << 30U, saturating_product({written_bytes, 100})))
    {
        refuse_claim(dataset, written_bytes);
    }
}

/** In the name of a virtual dataset's source, %b is the block's number and %% a per cent sign. */
std::string name_of_block(const std::string &pattern, size_t block)
{
    std::string name;
    for (size_t i = 0; i < pattern.size(); ++i)
    {
        const bool is_escape = pattern[i] == '%' && i + 1 < pattern.size();
        i += is_escape ? 1 : 0;
        name += is_escape && pattern[i] == 'b' ? std::to_string(block) : pattern.substr(i, 1);
    }
    return name;
}

bool is_unlimited(const Id &selection)
{
    if (H5_CALL(H5Sget_select_type, selection) != H5S_SEL_HYPERSLABS ||
        H5_CALL(H5Sis_regular_hyperslab, selection) == 0)
    {
        return false;
    }
    std::array<hsize_t, H5S_MAX_RANK> count{};
    std::array<hsize_t, H5S_MAX_RANK> block{};
    H5_CALL(H5Sget_regular_hyperslab, selection, nullptr, nullptr, count.data(), block.data());
    return std::count(count.begin(), count.end(), H5S_UNLIMITED) +
               std::count(block.begin(), block.end(), H5S_UNLIMITED) >
           0;
}

/** Whether a source of this shape has all that a mapping takes of it, for so many values. */
bool holds(const Sizes &source, const Id &selection, uint64_t values)
{
    if (H5_CALL(H5Sget_select_type, selection) != H5S_SEL_HYPERSLABS)
    {
        return count_values(source) == values;
    }
    Sizes first(shape_of(selection).size());
    Sizes last(first.size());
    H5_CALL(H5Sget_select_bounds, selection, first.data(), last.data());
    return std::equal(last.begin(), last.end(), source.begin(), source.end(), std::less<>());
}
} // namespace

Storage::Storage(const Dataset &dataset) : Storage(dataset, 0)
{
}

Storage::Storage(const Dataset &dataset, size_t depth) : _space(make_space(dataset.shape()))
{
    const Id creation(H5_CALL(H5Dget_create_plist, dataset.object().id()));
    const H5D_layout_t layout = H5_CALL(H5Pget_layout, creation);
    if (layout == H5D_VIRTUAL)
    {
        examine_virtual(dataset, creation, depth);
    }
    else if (count_values(dataset.shape()) > 0)
    {
        layout == H5D_CHUNKED ? examine_chunks(dataset, creation) : examine_contiguous(dataset, creation);
    }
}

void Storage::examine_contiguous(const Dataset &dataset, const Id &creation) const
{
    uint64_t missing = bytes_of(dataset, dataset.shape());
    const int external_files = H5_CALL(H5Pget_external_count, creation);
    if (external_files == 0 && stored_bytes(dataset) < missing)
    {
        refuse_claim(dataset, stored_bytes(dataset));
    }
    for (int index = 0; index < external_files && missing > 0; ++index)
    {
        std::array<char, 4096> name{};
        off_t offset = 0;
        hsize_t bytes = 0;
        H5_CALL(H5Pget_external, creation, static_cast<unsigned int>(index), name.size() - 1, name.data(), &offset,
                &bytes);
        // Unlike other links, these start from the working folder.
        dataset.object().add_linked_file(name.data());
        std::error_code error;
        const uint64_t size = std::filesystem::file_size(name.data(), error);
        const uint64_t needed = std::min<uint64_t>(bytes, missing);
        if (error || size < needed || size - needed < static_cast<uint64_t>(offset))
        {
            throw Error("the file " + std::string(name.data()) + " that it links to is " +
                        (error ? "missing" : "truncated"));
        }
        missing -= needed;
    }
}

void Storage::examine_chunks(const Dataset &dataset, const Id &creation)
{
    const Sizes &shape = dataset.shape();
    _chunk.resize(shape.size());
    H5_CALL(H5Pget_chunk, creation, static_cast<int>(_chunk.size()), _chunk.data());
    const uint64_t chunk_bytes = bytes_of(dataset, _chunk);
    if (chunk_bytes == 0 || chunk_bytes > ImageReader::max_unit_bytes)
    {
        throw Error("the header claims a chunk of " + std::to_string(chunk_bytes) +
                    " bytes, but the limit for what is decoded in one piece is " +
                    std::to_string(ImageReader::max_unit_bytes >> 30U) + " GiB");
    }
    const uint64_t growth = check_filters(dataset, creation);
    const uint64_t stored = stored_bytes(dataset);
    hsize_t written = 0;
    H5_CALL(H5Dget_num_chunks, dataset.object().id(), _space, &written);
    const uint64_t written_bytes = saturating_product({written, chunk_bytes});
    if (written_bytes > saturating_product({stored, growth}))
    {
        refuse_claim(dataset, stored);
    }
    check_sparseness(dataset, written_bytes);
    Sizes chunks(shape.size());
    std::transform(shape.begin(), shape.end(), _chunk.begin(), chunks.begin(),
                   [](hsize_t size, hsize_t chunk) { return (size - 1) / chunk + 1; });
    _unwritten_chunks = count_values(chunks) - std::min<uint64_t>(count_values(chunks), written);
}

const Sizes &Storage::add_source(const Dataset &dataset, const std::string &file, const std::string &path, size_t depth)
{
    if (const auto known = _sources.find({file, path}); known != _sources.end())
    {
        return known->second;
    }
    try
    {
        const std::optional<Dataset> source = Dataset::of(dataset.object().linked_root(file).find(path));
        if (!source)
        {
            throw Error("there is no such dataset of numbers");
        }
        Storage own(*source, depth + 1);
        if (own.has_gaps())
        {
            throw Error("some of its own values have no source");
        }
        // The axes are taken to match from the last one backwards.
        _chunk.resize(own._chunk.empty() ? _chunk.size() : dataset.shape().size(), 1);
        for (size_t i = 0; i < std::min(_chunk.size(), own._chunk.size()); ++i)
        {
            hsize_t &size = _chunk[_chunk.size() - 1 - i];
            size = std::max(size, own._chunk[own._chunk.size() - 1 - i]);
        }
        _unwritten_chunks += own._unwritten_chunks;
        return _sources.emplace(std::pair(file, path), source->shape()).first->second;
    }
    catch (const Error &error)
    {
        throw Error(depth > 0 ? error.what()
                              : dataset.object().path() + " takes values from " + (file == "." ? "" : file + ":") +
                                    path + ", but " + error.what());
    }
}

/** libhdf5 ends the dataset at the first number that is missing. That is an error if a later one is there. */
void Storage::add_numbered_sources(const Dataset &dataset, const std::string &file, const std::string &path,
                                   size_t depth)
{
    const auto exists = [&](size_t block)
    {
        try
        {
            return dataset.object()
                .linked_root(name_of_block(file, block))
                .find(name_of_block(path, block))
                .has_value();
        }
        catch (const Error &)
        {
            return false;
        }
    };
    constexpr size_t longest_gap = 100;
    size_t count = 1;
    for (size_t block = 1; block <= count + longest_gap; ++block)
    {
        count = exists(block) ? block + 1 : count;
    }
    for (size_t block = 0; block < count; ++block)
    {
        add_source(dataset, name_of_block(file, block), name_of_block(path, block), depth);
    }
}

void Storage::examine_virtual(const Dataset &dataset, const Id &creation, size_t depth)
{
    constexpr size_t deepest = 4;
    if (depth > deepest)
    {
        throw Error("its virtual datasets are nested too deeply");
    }
    size_t mappings = 0;
    H5_CALL(H5Pget_virtual_count, creation, &mappings);
    const Box whole = dataset.whole();
    const uint64_t all_values = count_values(whole.count);
    std::vector<Id> targets;
    bool is_covered = false;
    for (size_t index = 0; index < mappings; ++index)
    {
        const std::string file = ask_name([&](char *name, size_t size)
                                          { return H5_CALL(H5Pget_virtual_filename, creation, index, name, size); });
        const std::string path = ask_name([&](char *name, size_t size)
                                          { return H5_CALL(H5Pget_virtual_dsetname, creation, index, name, size); });
        const Id target(H5_CALL(H5Pget_virtual_vspace, creation, index));
        if (H5_CALL(H5Sget_select_type, target) == H5S_SEL_NONE)
        {
            continue;
        }
        if (name_of_block(file + path, 0) != name_of_block(file + path, 1))
        {
            add_numbered_sources(dataset, file, path, depth);
        }
        else if (const Sizes &source = add_source(dataset, name_of_block(file, 0), name_of_block(path, 0), depth);
                 !is_unlimited(target) && !holds(source, Id(H5_CALL(H5Pget_virtual_srcspace, creation, index)),
                                                 static_cast<uint64_t>(H5_CALL(H5Sget_select_npoints, target))))
        {
            throw Error(dataset.object().path() + " takes values that " + file + ":" + path + " of shape " +
                        shape_text({source.begin(), source.end()}) + " lacks");
        }
        is_covered = is_covered || H5_CALL(H5Sget_select_type, target) == H5S_SEL_ALL;
        targets.push_back(target);
    }
    if (is_covered || all_values == 0)
    {
        return;
    }
    if (targets.empty())
    {
        throw Error("the virtual dataset " + dataset.describe() + " has no source");
    }
    const Id mapped = select(_space, whole);
    H5_CALL(H5Sselect_none, mapped);
    for (const Id &target : targets)
    {
        H5_CALL(H5Sselect_hyperslab, target, H5S_SELECT_AND, whole.first.data(), nullptr, whole.count.data(), nullptr);
        if (H5_CALL(H5Sget_select_npoints, mapped) == 0)
        {
            H5_CALL(H5Sselect_copy, mapped, target);
        }
        else if (H5_CALL(H5Sget_select_npoints, target) > 0)
        {
            H5_CALL(H5Smodify_select, mapped, H5S_SELECT_OR, target);
        }
    }
    const auto mapped_values = static_cast<uint64_t>(H5_CALL(H5Sget_select_npoints, mapped));
    check_sparseness(dataset, saturating_product({mapped_values, dataset.type().bytes}));
    _mapped = mapped_values < all_values ? std::optional(mapped) : std::nullopt;
}

const Sizes &Storage::chunk() const
{
    return _chunk;
}

uint64_t Storage::unwritten_chunks() const
{
    return _unwritten_chunks;
}

size_t Storage::source_count() const
{
    return _sources.size();
}

bool Storage::has_gaps() const
{
    return _mapped.has_value();
}

void Storage::flag_gaps(const Box &box, uint8_t *flags) const
{
    std::fill_n(flags, count_values(box.count), has_gaps() ? 1 : 0);
    if (has_gaps())
    {
        const Box in_memory{Sizes(box.count.size(), 0), box.count};
        const Id mapped(H5_CALL(H5Sselect_project_intersection, select(_space, box),
                                select(make_space(box.count), in_memory), *_mapped));
        const hid_t byte = H5_PREDEFINED(H5T_NATIVE_UINT8_g);
        const uint8_t zero = 0;
        H5_CALL(H5Dfill, &zero, byte, flags, byte, mapped);
    }
}
} // namespace clstat::io::hdf5
