/* Products, updates and transfers in the C interface. Include <cltile/cltile.h> instead. */
#ifndef CLTILE_C_OPERATIONS_H
#define CLTILE_C_OPERATIONS_H

#include <cltile/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { CLTILE_UPPER, CLTILE_LOWER } cltile_triangle;

/* C = alpha A B + beta C */
CLTILE_API cltile_status cltile_gemm(cltile_context* context, cltile_scalar alpha,
                                     const cltile_matrix* a, const cltile_matrix* b,
                                     cltile_scalar beta, const cltile_matrix* c,
                                     const cltile_sync* sync);

/* One triangle of C = alpha A A^T + beta C */
CLTILE_API cltile_status cltile_symmetric_rank_k_update(cltile_context* context,
                                                        cltile_scalar alpha, const cltile_matrix* a,
                                                        cltile_scalar beta, const cltile_matrix* c,
                                                        cltile_triangle triangle,
                                                        const cltile_sync* sync);

/* One triangle of C = alpha A A^H + beta C. The diagonal becomes real. */
CLTILE_API cltile_status cltile_hermitian_rank_k_update(cltile_context* context, double alpha,
                                                        const cltile_matrix* a, double beta,
                                                        const cltile_matrix* c,
                                                        cltile_triangle triangle,
                                                        const cltile_sync* sync);

/* A += alpha x y^T. Conjugate y for BLAS's gerc. */
CLTILE_API cltile_status cltile_rank1_update(cltile_context* context, cltile_scalar alpha,
                                             const cltile_vector* x, const cltile_vector* y,
                                             const cltile_matrix* a, const cltile_sync* sync);

/* One triangle of A += alpha x x^T */
CLTILE_API cltile_status cltile_symmetric_rank1_update(cltile_context* context, cltile_scalar alpha,
                                                       const cltile_vector* x,
                                                       const cltile_matrix* a,
                                                       cltile_triangle triangle,
                                                       const cltile_sync* sync);

/* One triangle of A += alpha x x^H. The diagonal becomes real. */
CLTILE_API cltile_status cltile_hermitian_rank1_update(cltile_context* context, double alpha,
                                                       const cltile_vector* x,
                                                       const cltile_matrix* a,
                                                       cltile_triangle triangle,
                                                       const cltile_sync* sync);

/* C = alpha A + beta B. An input may be C itself, or one row, column or element, which repeats. */
CLTILE_API cltile_status cltile_add(cltile_context* context, cltile_scalar alpha,
                                    const cltile_matrix* a, cltile_scalar beta,
                                    const cltile_matrix* b, const cltile_matrix* c,
                                    const cltile_sync* sync);

/* The dot product of each row of A with the same row of B. Conjugate B for an inner product. */
CLTILE_API cltile_status cltile_row_dots(cltile_context* context, const cltile_matrix* a,
                                         const cltile_matrix* b, const cltile_vector* dots,
                                         const cltile_sync* sync);

/* Converts layout, conjugation and type as the views say. */
CLTILE_API cltile_status cltile_copy(cltile_context* context, const cltile_matrix* from,
                                     const cltile_matrix* to, const cltile_sync* sync);
CLTILE_API cltile_status cltile_fill(cltile_context* context, cltile_scalar value,
                                     const cltile_matrix* a, const cltile_sync* sync);
CLTILE_API cltile_status cltile_set_identity(cltile_context* context, const cltile_matrix* a,
                                             const cltile_sync* sync);

/* Both wait. The host holds the batch's matrices one after another, tightly, in host_layout. */
CLTILE_API cltile_status cltile_upload(cltile_context* context, const void* host, size_t bytes,
                                       cltile_layout host_layout, const cltile_matrix* to,
                                       const cltile_sync* sync);
CLTILE_API cltile_status cltile_download(cltile_context* context, const cltile_matrix* from,
                                         void* host, size_t bytes, cltile_layout host_layout,
                                         const cltile_sync* sync);

#ifdef __cplusplus
}
#endif
#endif
