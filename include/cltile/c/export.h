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

#endif
