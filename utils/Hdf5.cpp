#include "utils/Hdf5.h"

#include <array>
#include <cstdio>
#include <malloc.h>
#include <sys/resource.h>
#include <utility>

namespace clstat::io::hdf5
{
namespace
{
void prepare_process()
{
    // A virtual dataset may need many files open, and has fill values for any that cannot be.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0)
    {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
#ifdef __GLIBC__
    // Filters allocate anew for each chunk. Below these sizes, the most that glibc would choose itself, that memory is
    // used again and not faulted in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

SharedLibrary load()
{
    prepare_process();
    const SharedLibrary loaded(CLSTAT_HDF5_SONAME);
    // Its handler would try again, and crash, to close a file that a full disk has left open.
    CLSTAT_SYMBOL(loaded, H5dont_atexit)();
    CLSTAT_SYMBOL(loaded, H5open)();
    return loaded;
}

using Cause = std::array<char, 512>;

herr_t note_innermost(unsigned int depth, const H5E_error2_t *error, void *cause)
{
    if (depth == 0 && error->desc != nullptr)
    {
        static_cast<void>(std::snprintf(static_cast<Cause *>(cause)->data(), sizeof(Cause), "%s", error->desc));
    }
    return 0;
}
} // namespace

const SharedLibrary &library()
{
    static const SharedLibrary loaded = load();
    return loaded;
}

std::unique_lock<std::recursive_mutex> enter()
{
    static std::recursive_mutex mutex;
    thread_local bool is_quiet = false;
    std::unique_lock lock(mutex);
    if (!std::exchange(is_quiet, true))
    {
        CLSTAT_SYMBOL(library(), H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr);
    }
    return lock;
}

void throw_last_error()
{
    Cause cause{};
    CLSTAT_SYMBOL(library(), H5Ewalk2)(H5E_DEFAULT, H5E_WALK_UPWARD, note_innermost, &cause);
    throw Error(std::string("libhdf5 says: ") + cause.data());
}

Id::Id(hid_t id)
    : _id(new hid_t(id),
          [release = CLSTAT_SYMBOL(library(), H5Idec_ref)](const hid_t *owned)
          {
              const auto lock = enter();
              release(*owned);
              delete owned;
          })
{
}

Id make_space(const Sizes &shape)
{
    return Id(H5_CALL(H5Screate_simple, static_cast<int>(shape.size()), shape.data(), nullptr));
}

Sizes shape_of(const Id &space)
{
    if (H5_CALL(H5Sget_simple_extent_type, space) == H5S_NULL)
    {
        return {0};
    }
    Sizes shape(static_cast<size_t>(H5_CALL(H5Sget_simple_extent_ndims, space)));
    H5_CALL(H5Sget_simple_extent_dims, space, shape.data(), nullptr);
    return shape;
}

Id select(const Id &space, const Box &box)
{
    Id copy(H5_CALL(H5Scopy, space));
    if (!box.first.empty())
    {
        H5_CALL(H5Sselect_hyperslab, copy, H5S_SELECT_SET, box.first.data(), nullptr, box.count.data(), nullptr);
    }
    return copy;
}

Id text_type()
{
    Id type(H5_CALL(H5Tcopy, H5_PREDEFINED(H5T_C_S1_g)));
    H5_CALL(H5Tset_size, type, H5T_VARIABLE);
    H5_CALL(H5Tset_cset, type, H5T_CSET_UTF8);
    return type;
}
} // namespace clstat::io::hdf5
