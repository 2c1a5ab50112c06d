// gemm for tiny and batched products, on any device: no packing and no cooperation.
// A work-item owns a tile of C in each of cut.tile_items products.
// The -D options are those of common/element.cl.

#include "common/sweep.cl"
#include "gemm/product.cl"

KERNEL gemm_small(PRODUCT_PARAMETERS) {
  const Sweep sweep = {cut.tile_rows, cut.tile_cols, cut.tile_items};
  Shape products = c_shape;
  products.batch = PRODUCT_COUNT;
  const Share share = share_of(sweep, products);
  for (int index = share.item; index < share.item_end; ++index) {
    const Product product = OPEN_PRODUCT(index);
    for (int col = share.col; col < share.col_end; ++col) {
      for (int row = share.row; row < share.row_end; row += WIDTH) {
        element_v sum = zero_v();
        for (int p = 0; p < product.a.cols; ++p) {
          sum = multiply_add_v(read_v(product.a, row, p), broadcast(read(product.b, p, col)), sum);
        }
        finish_v(&product, row, col, sum);
      }
    }
  }
}
