#define CL_TARGET_OPENCL_VERSION 120

#include "src/opencl_loader/Driver.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <sys/auxv.h>

#include <cstdlib>
#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace opencl_loader
{
namespace
{
struct Search
{
    void *driver = nullptr;
    std::string failures;
};

std::vector<const char *> candidates()
{
    // A set-user-ID program must not load what its caller names.
    const char *chosen = getauxval(AT_SECURE) == 0 ? std::getenv("CLSTAT_OPENCL_LIBRARY") : nullptr;
    if (chosen != nullptr && *chosen != '\0')
    {
        return {chosen};
    }
    return {"libOpenCL.so.1", "libOpenCL.so", "libGLES_mali.so",   "libmali.so",
            "libmali.so.1",   "libMali.so",   "libOpenCL-pixel.so"};
}

/** A Pixel phone's driver exports no OpenCL function. It hands them out, once it has been enabled. */
void *function_of(void *library, const char *name)
{
    const auto hand_out = reinterpret_cast<void *(*)(const char *)>(dlsym(library, "loadOpenCLPointer"));
    return hand_out != nullptr ? hand_out(name) : dlsym(library, name);
}

/** Why @p library will not do, or null. Boards often have an ICD loader that was never told of their driver. */
const char *fault_of(void *library)
{
    if (const auto enable = reinterpret_cast<void (*)()>(dlsym(library, "enableOpenCL")))
    {
        enable();
    }
    const auto list = reinterpret_cast<decltype(clGetPlatformIDs) *>(function_of(library, "clGetPlatformIDs"));
    if (list == nullptr)
    {
        return "it has no OpenCL functions";
    }
    cl_uint count = 0;
    return list(0, nullptr, &count) == CL_SUCCESS && count > 0 ? nullptr : "it offers no OpenCL platform";
}

Search find_driver()
{
    Search result;
    for (const char *name : candidates())
    {
        // No library is closed again: a driver may have started threads or registered exit handlers.
        void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
        if (library == nullptr)
        {
            result.failures += std::string("\n  ") + dlerror();
        }
        else if (const char *fault = fault_of(library))
        {
            result.failures += std::string("\n  ") + name + ": " + fault;
        }
        else
        {
            return {library, ""};
        }
    }
    return result;
}

const Search &search()
{
    // Never destroyed, since static objects release their OpenCL handles at exit.
    static const Search *const result = new Search(find_driver());
    return *result;
}
} // namespace

bool has_driver() noexcept
{
    return search().driver != nullptr;
}

void *find_function(const char *name) noexcept
{
    return has_driver() ? function_of(search().driver, name) : nullptr;
}

const char *failed_attempts() noexcept
{
    return search().failures.c_str();
}
} // namespace opencl_loader
} // namespace clstat_v1
} // namespace arm_compute
