/* The types that every part of the C interface shares. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_BASE_H
#define CLTILE_C_BASE_H

#include <stddef.h>

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <cltile/c/export.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  CLTILE_OK = 0,
  CLTILE_INVALID_ARGUMENT, /* refused: nothing was enqueued or changed */
  CLTILE_SINGULAR,
  CLTILE_UNSUPPORTED, /* valid, but not on this device or with these options */
  CLTILE_OUT_OF_MEMORY,
  CLTILE_DEVICE_ERROR,
  CLTILE_BUILD_ERROR,
  CLTILE_VERIFY_FAILED,
  CLTILE_NOT_FINITE
} cltile_status;

typedef enum {
  CLTILE_FLOAT,
  CLTILE_DOUBLE,
  CLTILE_COMPLEX_FLOAT,
  CLTILE_COMPLEX_DOUBLE,
  CLTILE_HALF
} cltile_type;

typedef enum { CLTILE_ROW_MAJOR, CLTILE_COL_MAJOR } cltile_layout;

/* Sizes, offsets and strides count elements. */
typedef struct {
  cl_mem buffer;
  cltile_type type;
  cltile_layout layout;
  size_t rows, cols, ld, offset, batch, batch_stride;
  int conjugate;
} cltile_matrix;

/* With a negative inc, offset is the lowest address and the vector runs backwards to it. */
typedef struct {
  cl_mem buffer;
  cltile_type type;
  size_t size, offset;
  ptrdiff_t inc;
  size_t batch, batch_stride;
  int conjugate;
} cltile_vector;

typedef struct {
  double re, im;
} cltile_scalar;

/* The call starts after the wait list. A non-null event receives one that the caller releases. */
typedef struct {
  cl_uint wait_count;
  const cl_event* wait_list;
  cl_event* event;
} cltile_sync;

typedef struct {
  int info;     /* 0, or after a failure the step, from 1, that had the weakest pivot */
  double rcond; /* 1 / (|A|_1 |inverse|_1); estimated where A was factored */
  double error; /* an estimate of the result's relative error */
} cltile_report;

/* Why this thread's latest failed call failed. Valid until its next failure. */
CLTILE_API const char* cltile_last_error(void);

CLTILE_API const char* cltile_version(void);

/* Tightly packed, at offset 0, in a batch of 1. Change any field afterwards. */
CLTILE_API cltile_matrix cltile_matrix_view(cl_mem buffer, cltile_type type, cltile_layout layout,
                                            size_t rows, size_t cols);
CLTILE_API cltile_vector cltile_vector_view(cl_mem buffer, cltile_type type, size_t size);

CLTILE_API cltile_matrix cltile_matrix_transposed(cltile_matrix matrix);
/* One column, whose ld is the step along the diagonal. */
CLTILE_API cltile_matrix cltile_matrix_diagonal(cltile_matrix matrix);
CLTILE_API cltile_status cltile_matrix_block(const cltile_matrix* parent, size_t row, size_t col,
                                             size_t rows, size_t cols, cltile_matrix* block);

#ifdef __cplusplus
}
#endif
#endif
