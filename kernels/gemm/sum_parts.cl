// Finishes C from the sums that the parts of a split k left, always adding them in the same order.
// With no parts, it only scales C by beta. A work-item owns a share of the sweep; WIDTH is 1.

#include "gemm/product.cl"

KERNEL sum_parts(SUM_PARTS_PARAMETERS) {
  const Share share = share_of(sweep, c_shape);
  const long area = (long)c_shape.rows * c_shape.cols;
  const Region region = computed.coverage.region;
  for (int item = share.item; item < share.item_end; ++item) {
    const Matrix c = OPEN(c, item);
    const Product product = open_result(c, alpha, beta, computed);
    const __global element* sums = OPEN_SCRATCH(element, sums) + item * area * parts;
    for (int col = share.col; col < share.col_end; ++col) {
      const int end = end_row_in(region, col, share.row, share.row_end);
      for (int row = first_row_in(region, col, share.row, share.row_end); row < end; ++row) {
        element sum = zero();
        const __global element* term = sums + (long)col * c.rows + row;
#pragma unroll 8
        for (int p = 0; p < parts; ++p, term += area) sum = add(sum, *term);
        if (GROUP == 1 && region == whole) {  // on a GPU, a second way costs registers
          finish(&product, row, col, sum);
        } else {
          finish_in_part(&product, row, col, sum);
        }
      }
    }
  }
}
