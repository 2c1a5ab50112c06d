/* The C interface, as a C99 program sees it. Each function gives its first failed check, or null.
 */
#include "tests/core/c_interface.h"

#include <string.h>

#define CHECK(condition) \
  if (!(condition)) return #condition
#define CHECK_OK(call) \
  if ((call) != CLTILE_OK) return cltile_last_error()
#define CHECK_REFUSED(call, text) \
  CHECK((call) == CLTILE_INVALID_ARGUMENT && strstr(cltile_last_error(), text) != NULL)

static const cltile_scalar zero = {0, 0}, one = {1, 0};

static cltile_matrix square_at(cl_mem buffer, size_t index) {
  cltile_matrix matrix = cltile_matrix_view(buffer, CLTILE_FLOAT, CLTILE_ROW_MAJOR, 2, 2);
  matrix.offset = 4 * index;
  return matrix;
}

static int holds(cltile_context* context, const cltile_matrix* matrix, float a, float b, float c,
                 float d) {
  float host[4];
  return cltile_download(context, matrix, host, sizeof host, CLTILE_ROW_MAJOR, NULL) == CLTILE_OK &&
         host[0] == a && host[1] == b && host[2] == c && host[3] == d;
}

const char* c_views(cltile_context* context, cl_mem buffer) {
  const cltile_matrix a = cltile_matrix_view(buffer, CLTILE_DOUBLE, CLTILE_COL_MAJOR, 5, 3);
  const cltile_matrix flipped = cltile_matrix_transposed(a);
  const cltile_vector x = cltile_vector_view(buffer, CLTILE_HALF, 7);
  cltile_matrix block;
  CHECK(cltile_context_queue(context) != NULL);
  CHECK(a.ld == 5 && a.offset == 0 && a.batch == 1 && a.batch_stride == 15 && !a.conjugate);
  CHECK(flipped.layout == CLTILE_ROW_MAJOR && flipped.rows == 3 && flipped.ld == 5);
  CHECK(x.size == 7 && x.inc == 1 && x.offset == 0 && x.batch == 1 && x.batch_stride == 7);
  CHECK_OK(cltile_matrix_block(&a, 1, 2, 4, 1, &block));
  CHECK(block.offset == 11 && block.rows == 4 && block.cols == 1 && block.ld == 5);
  CHECK_REFUSED(cltile_matrix_block(&a, 2, 2, 4, 1, &block), "reaches outside its 5×3 parent");
  CHECK(block.offset == 11);
  return NULL;
}

const char* c_operations(cltile_context* context, cl_mem buffer) {
  const float columns[] = {1, 3, 2, 4};
  const cltile_matrix a = square_at(buffer, 0), b = square_at(buffer, 1), c = square_at(buffer, 2);
  const cltile_matrix flipped = cltile_matrix_transposed(a);
  const cltile_vector x = cltile_vector_view(buffer, CLTILE_FLOAT, 2); /* 1, 2 */
  cltile_vector y = x;
  y.inc = -2; /* 3, 1 */

  CHECK_OK(cltile_upload(context, columns, sizeof columns, CLTILE_COL_MAJOR, &a, NULL));
  CHECK_OK(cltile_copy(context, &flipped, &b, NULL));
  CHECK_OK(cltile_fill(context, one, &c, NULL));
  CHECK_OK(cltile_gemm(context, one, &a, &b, one, &c, NULL));
  CHECK(holds(context, &c, 6, 12, 12, 26));
  CHECK_OK(cltile_set_identity(context, &c, NULL));
  CHECK_OK(cltile_rank1_update(context, one, &x, &y, &c, NULL));
  CHECK(holds(context, &c, 4, 1, 6, 3));
  CHECK_OK(cltile_symmetric_rank1_update(context, one, &x, &c, CLTILE_UPPER, NULL));
  CHECK_OK(cltile_hermitian_rank1_update(context, 2, &x, &c, CLTILE_LOWER, NULL));
  CHECK(holds(context, &c, 7, 3, 10, 15));
  return NULL;
}

const char* c_inversion(cltile_context* context, cl_mem buffer) {
  const float values[] = {0, 2, 4, 0, /**/ 1, 2, 2, 4};
  const cltile_matrix regular = square_at(buffer, 0), singular = square_at(buffer, 1);
  cltile_matrix both = regular;
  cltile_report reports[2];
  both.batch = 2;

  CHECK_OK(cltile_upload(context, values, sizeof values, CLTILE_ROW_MAJOR, &both, NULL));
  CHECK(cltile_invert(context, &both, &both, NULL, reports, NULL) == CLTILE_SINGULAR);
  CHECK(reports[0].info == 0 && reports[0].rcond == 0.5 && reports[1].info == 2);
  CHECK(holds(context, &regular, 0, 0.25F, 0.5F, 0));
  CHECK(holds(context, &singular, 1, 2, 2, 4));
  CHECK_OK(cltile_invert(context, &regular, &regular, NULL, NULL, NULL));
  CHECK(holds(context, &regular, 0, 2, 4, 0));
  return NULL;
}

const char* c_events(cltile_context* context, cl_mem buffer) {
  const cltile_matrix a = square_at(buffer, 0);
  cl_context owner = NULL;
  cl_event gate = NULL, done = NULL;
  const cltile_sync sync = {1, &gate, &done};
  cl_int before = CL_COMPLETE;

  clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL);
  gate = clCreateUserEvent(owner, NULL);
  CHECK_REFUSED(cltile_fill(context, one, NULL, &sync), "fill: a is null");
  CHECK(done == NULL);
  CHECK_OK(cltile_fill(context, one, &a, &sync));
  clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof before, &before, NULL);
  clSetUserEventStatus(gate, CL_COMPLETE);
  CHECK(before > CL_RUNNING && clWaitForEvents(1, &done) == CL_SUCCESS);
  CHECK(clReleaseEvent(gate) == CL_SUCCESS && clReleaseEvent(done) == CL_SUCCESS);
  CHECK(holds(context, &a, 1, 1, 1, 1));
  return NULL;
}

const char* c_null_pointers(cltile_context* context, cl_mem buffer) {
  const cltile_matrix a = square_at(buffer, 0);
  const cltile_sync no_list = {2, NULL, NULL};
  CHECK_REFUSED(cltile_gemm(NULL, one, &a, &a, zero, &a, NULL), "context is null");
  CHECK_REFUSED(cltile_gemm(context, one, &a, NULL, zero, &a, NULL), "gemm: b is null");
  CHECK_REFUSED(cltile_rank1_update(context, one, NULL, NULL, &a, NULL), "is null");
  CHECK_REFUSED(cltile_invert(context, &a, NULL, NULL, NULL, NULL), "inverse is null");
  CHECK_REFUSED(cltile_fill(context, one, &a, &no_list), "sync.wait_list is null");
  CHECK_REFUSED(cltile_upload(context, NULL, 16, CLTILE_ROW_MAJOR, &a, NULL), "host is null");
  CHECK_REFUSED(cltile_matrix_block(&a, 0, 0, 1, 1, NULL), "block is null");
  CHECK_REFUSED(cltile_context_create(NULL, NULL, NULL), "context is null");
  CHECK_REFUSED(cltile_reserve_scratch(NULL, 1), "context is null");
  CHECK(cltile_context_queue(NULL) == NULL && cltile_scratch_size(NULL) == 0);
  CHECK(cltile_fallback_count(NULL) == 0);
  cltile_context_destroy(NULL);
  return NULL;
}

const char* c_options_and_scratch(cltile_context* context, cl_mem buffer) {
  cl_command_queue queue = cltile_context_queue(context);
  cltile_context_options options;
  cltile_context* capped = NULL;
  (void)buffer;
  memset(&options, 0, sizeof options);
  options.size = 1;
  CHECK_REFUSED(cltile_context_create(queue, &options, &capped), "options.size");
  CHECK(capped == NULL);

  options.size = sizeof options;
  options.scratch_limit = 4096;
  CHECK_OK(cltile_context_create(queue, &options, &capped));
  CHECK_OK(cltile_reserve_scratch(capped, 4096));
  CHECK(cltile_reserve_scratch(capped, 4097) == CLTILE_OUT_OF_MEMORY);
  CHECK(cltile_scratch_size(capped) == 4096);
  CHECK_OK(cltile_release_scratch(capped));
  CHECK(cltile_scratch_size(capped) == 0);
  cltile_context_destroy(capped);

  /* The struct of an older header ends before this field. */
  options.size = offsetof(cltile_context_options, scratch_limit);
  CHECK_OK(cltile_context_create(queue, &options, &capped));
  CHECK_OK(cltile_reserve_scratch(capped, 4097));
  cltile_context_destroy(capped);
  return NULL;
}
