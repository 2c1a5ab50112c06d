/* Contexts in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_CONTEXT_H
#define CLTILE_C_CONTEXT_H

#include <cltile/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cltile_context cltile_context;

typedef enum {
  CLTILE_KERNELS_AUTOMATIC,
  CLTILE_KERNELS_CPU,
  CLTILE_KERNELS_LOCAL,
  CLTILE_KERNELS_SUBGROUP,
  CLTILE_KERNELS_CLBLAST
} cltile_kernels;

/* Set size to sizeof the struct. Zero means the default; cltile::ContextOptions has the details. */
typedef struct {
  size_t size;
  const char* device;
  cltile_kernels kernels;
  int emulate_double;
  int flush_denormals;
  const char* tuning_file;
  int log;
  void (*log_callback)(const char* line, void* user_data);
  void* log_user_data;
  int verify;
  size_t scratch_limit;
  const char* cache_directory;
  int no_disk_cache;
  const char* bundle_file;
  const void* bundle_data;
  size_t bundle_size;
  int no_compile;
} cltile_context_options;

/* Retains the queue. With a null queue, makes one on the chosen or else the best device. */
CLTILE_API cltile_status cltile_context_create(cl_command_queue queue,
                                               const cltile_context_options* options,
                                               cltile_context** context);

/* Safe with work in flight, and with null. */
CLTILE_API void cltile_context_destroy(cltile_context* context);

CLTILE_API cl_command_queue cltile_context_queue(const cltile_context* context);

#ifdef __cplusplus
}
#endif
#endif
