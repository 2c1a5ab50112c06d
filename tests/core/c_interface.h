/* The checks in c_interface.c. The buffer holds at least 12 floats. */
#ifndef CLTILE_TESTS_C_INTERFACE_H
#define CLTILE_TESTS_C_INTERFACE_H

#include <cltile/cltile.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef const char* c_check(cltile_context* context, cl_mem buffer);

c_check c_views, c_operations, c_inversion, c_events, c_null_pointers, c_options_and_scratch;

#ifdef __cplusplus
}
#endif
#endif
