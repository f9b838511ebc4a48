/* The headers in this folder are read as C++ by the host and as OpenCL C by the device, so that both have one
 * definition of each parameter struct and each constant.
 *
 * Such a header includes this one, and puts its declarations between BEGIN_SHARED and END_SHARED; the host finds them
 * in the namespace `device`. Its structs hold only the types below, floats, and arrays and structs of those, with the
 * widest first and a size that is a multiple of the widest, so that no compiler pads them. Its constants are
 * enumerators.
 */
#ifndef CLSTAT_SHARED_TYPES_H
#define CLSTAT_SHARED_TYPES_H

#ifdef __cplusplus

// clang-format off
#define BEGIN_SHARED namespace arm_compute { inline namespace clstat_v1 { namespace device {
#define END_SHARED } } }
// clang-format on

// These are the types of <cstdint>. A program whose text includes that header could not be cached.
BEGIN_SHARED
using int32 = __INT32_TYPE__;
using uint32 = __UINT32_TYPE__;
using int64 = __INT64_TYPE__;
using uint64 = __UINT64_TYPE__;
END_SHARED

#else

#define BEGIN_SHARED
#define END_SHARED

typedef int int32;
typedef uint uint32;
typedef long int64;
typedef ulong uint64;

#endif

#endif
