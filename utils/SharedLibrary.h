#pragma once

#include <dlfcn.h>
#include <stdexcept>
#include <string>

#define CLSTAT_TEXT_OF(name) #name
/** The address of a function or a variable in a SharedLibrary, with the type that the library's header declares. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define CLSTAT_SYMBOL(library, name) reinterpret_cast<decltype(&::name)>((library).find(CLSTAT_TEXT_OF(name)))

namespace clstat::io
{
/** A library that is slow to load, and so waits for the first file that needs it. It then stays loaded. */
class SharedLibrary
{
public:
    /** Says what is missing. The caller adds the name of the file. */
    struct Error : std::runtime_error
    {
        using std::runtime_error::runtime_error;
    };

    /** Its symbols are global, since plugins of its own may look for them. */
    explicit SharedLibrary(const char *soname) : _handle(checked(dlopen(soname, RTLD_LAZY | RTLD_GLOBAL)))
    {
    }

    void *find(const char *symbol) const
    {
        return checked(dlsym(_handle, symbol));
    }

private:
    static void *checked(void *found)
    {
        return found != nullptr ? found : throw Error(std::string("its format needs a library: ") + dlerror());
    }

    void *_handle;
};
} // namespace clstat::io
