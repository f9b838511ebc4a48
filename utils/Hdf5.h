#pragma once

#include "utils/Shape.h"
#include "utils/SharedLibrary.h"

#include <hdf5.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

/** Calls a function of libhdf5, and throws an hdf5::Error if it fails. */
#define H5_CALL(function, ...)                                                                                         \
    ::clstat::io::hdf5::call(CLSTAT_SYMBOL(::clstat::io::hdf5::library(), function), __VA_ARGS__)
/** A predefined identifier, by the name of its variable. Its usual macro would need the library linked. */
#define H5_PREDEFINED(variable) (*CLSTAT_SYMBOL(::clstat::io::hdf5::library(), variable))

// libhdf5, which is loaded with the first file that needs it.
namespace clstat::io::hdf5
{
/** The cause of a failure, without the file's name. */
using Error = SharedLibrary::Error;
using Sizes = std::vector<hsize_t>;

// H5F_ACC_RDONLY and H5F_ACC_TRUNC, whose macros call the library.
constexpr unsigned int read_only = 0;
constexpr unsigned int create_anew = 2;

const SharedLibrary &library();

/** Only one thread may be in the library. It also keeps the library from printing that thread's errors. */
std::unique_lock<std::recursive_mutex> enter();

/** With the innermost cause that the library gives. */
[[noreturn]] void throw_last_error();

template <typename Function, typename... Arguments>
auto call(Function function, Arguments... arguments)
{
    const auto lock = enter();
    const auto result = function(arguments...);
    if constexpr (!std::is_unsigned_v<decltype(result)>)
    {
        if (result < 0)
        {
            throw_last_error();
        }
    }
    return result;
}

/** Closes an identifier of any kind with its last copy. */
class Id
{
public:
    Id() = default;
    explicit Id(hid_t id);

    operator hid_t() const
    {
        return *_id;
    }

private:
    std::shared_ptr<const hid_t> _id;
};

/** Part of an array. */
struct Box
{
    Sizes first;
    Sizes count;
};

/** The values in an array of this shape, or the greatest uint64_t if there are more. */
inline uint64_t count_values(const Sizes &shape)
{
    return std::accumulate(shape.begin(), shape.end(), uint64_t{1},
                           [](uint64_t count, uint64_t size) {
                               return saturating_product({count, size});
                           });
}

Id make_space(const Sizes &shape);
Sizes shape_of(const Id &space);
/** A copy of @p space, in which only @p box is selected. */
Id select(const Id &space, const Box &box);

/** Strings of any length, in UTF-8. */
Id text_type();

/** Calls a function that writes a name as snprintf() does: once for the length, and once for the name. */
template <typename Ask>
std::string ask_name(const Ask &ask)
{
    std::string name(static_cast<size_t>(ask(static_cast<char *>(nullptr), size_t{0})), '\0');
    ask(name.data(), name.size() + 1);
    return name;
}
} // namespace clstat::io::hdf5
