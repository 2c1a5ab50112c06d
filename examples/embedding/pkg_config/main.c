/* Inverts a matrix in the application's own buffer, from C99.
   cc main.c $(pkg-config --cflags --libs cltile) */
#define CL_TARGET_OPENCL_VERSION 120
#include <cltile/cltile.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cltile_status status) {
  if (status == CLTILE_OK) return;
  fprintf(stderr, "%s\n", cltile_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  cltile_context* context;
  check(cltile_context_create(NULL, NULL, &context)); /* or pass your own queue */

  float a[] = {4, 7, 2, 6};
  cl_context opencl;
  clGetCommandQueueInfo(cltile_context_queue(context), CL_QUEUE_CONTEXT, sizeof opencl, &opencl,
                        NULL);
  cl_mem buffer = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof a, a, NULL);

  const cltile_matrix view = cltile_matrix_view(buffer, CLTILE_FLOAT, CLTILE_ROW_MAJOR, 2, 2);
  cltile_report report;
  check(cltile_invert(context, &view, &view, NULL, &report, NULL));
  check(cltile_download(context, &view, a, sizeof a, CLTILE_ROW_MAJOR, NULL));
  printf("inverse: %.4g %.4g %.4g %.4g\n", a[0], a[1], a[2], a[3]);
  printf("condition: %.4g\n", 1 / report.rcond);

  clReleaseMemObject(buffer);
  cltile_context_destroy(context);
  return 0;
}
