/* CLTILE_API marks what the shared library exports. */
#ifndef CLTILE_C_EXPORT_H
#define CLTILE_C_EXPORT_H

#if defined(CLTILE_STATIC)
#define CLTILE_API
#elif defined(_WIN32) && defined(CLTILE_BUILDING)
#define CLTILE_API __declspec(dllexport)
#elif defined(_WIN32)
#define CLTILE_API __declspec(dllimport)
#else
#define CLTILE_API __attribute__((visibility("default")))
#endif

/* Marks the C++ structs through which every program starts. The tag enters the symbols of the
   functions that use them, and changes with any C++ layout. So a C++ program of an earlier release
   stops at a missing symbol instead of misreading memory, while C programs keep running. */
#if defined(__GNUC__)
#define CLTILE_ABI __attribute__((abi_tag("v2")))
#else
#define CLTILE_ABI
#endif

#endif
