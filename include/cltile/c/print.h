/* Printing in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_PRINT_H
#define CLTILE_C_PRINT_H

#include <cltile/c/context.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { CLTILE_PRINT_PLAIN, CLTILE_PRINT_MATLAB, CLTILE_PRINT_NUMPY } cltile_print_style;

/* Set size to sizeof the struct. Zero means the default; cltile::PrintOptions has the details. */
typedef struct {
  size_t size;
  cltile_print_style style;
  int digits;
  int full;
  size_t threshold;
  size_t edge;
} cltile_print_options;

/* Both wait for earlier calls, and show the elements by rows. Use ferror to check the file. */
CLTILE_API cltile_status cltile_print(cltile_context* context, FILE* out,
                                      const cltile_matrix* matrix,
                                      const cltile_print_options* options);
CLTILE_API cltile_status cltile_print_vector(cltile_context* context, FILE* out,
                                             const cltile_vector* vector,
                                             const cltile_print_options* options);

#ifdef __cplusplus
}
#endif
#endif
