// Copies a batch across layout, conjugation and type. A work-item owns a share of the sweep.
//
//   PRECISION, COMPLEX            the destination's type, as in common/element.cl
//   FROM_PRECISION, FROM_COMPLEX  the source's
//   EMULATED, FROM_EMULATED       1 where that type is double, and the device must do without it

#include "copy/parts.cl"

typedef STORAGE(FROM_PRECISION, BITS) from_bits;
enum { FROM_SIGN = 8 * sizeof(from_bits) - 1, SIGN = 8 * sizeof(bits) - 1 };
#define FROM_PARTS (1 + FROM_COMPLEX)

#if FROM_PRECISION == PRECISION

INLINE void copy_part(const __global from_bits* from, __global bits* to, bool negate) {
  *to = *from ^ (bits)((bits)negate << SIGN);
}

#elif EMULATED || FROM_EMULATED

#include "copy/convert_bits.cl"

INLINE void copy_part(const __global from_bits* from, __global bits* to, bool negate) {
  const Encoding source = {FROM_SIGN, STORAGE(FROM_PRECISION, FRACTION)};
  const Encoding target = {SIGN, STORAGE(PRECISION, FRACTION)};
  const ulong sign = (ulong)*from >> FROM_SIGN, size = *from ^ sign << FROM_SIGN;
  *to = (bits)((sign ^ negate) << SIGN | convert_bits(size, source, target));
}

#else

#if FROM_PRECISION == 64 || PRECISION == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

INLINE void copy_part(const __global from_bits* from, __global bits* to, bool negate) {
  const STORAGE(FROM_PRECISION, COMPUTED) x = STORAGE(FROM_PRECISION, LOAD)(from);
#if FROM_PRECISION == 32 && PRECISION == 16 && defined(__F16C__)
  __builtin_store_halff(negate ? -x : x, (__global half*)to);  // PoCL's own rounds in software
#else
  STORAGE(PRECISION, STORE)(to, negate ? -x : x);
#endif
}

#endif

INLINE void copy_rows(const __global from_bits* from, long from_step, __global bits* to,
                      long to_step, int count, bool conjugate) {
  for (int row = 0; row < count; ++row, from += from_step * FROM_PARTS, to += to_step * PARTS) {
    copy_part(from, to, false);
    if (FROM_COMPLEX) copy_part(from + 1, to + 1, conjugate);
    if (COMPLEX && !FROM_COMPLEX) to[1] = 0;
  }
}

KERNEL copy(COPY_PARAMETERS) {
  // A GPU's work-group deals out its part of a lone column in turns, so that accesses coalesce.
  if (GROUP > 1 && sweep.rows > 1) {
    const uint row = group_index() * GROUP * sweep.rows + index_in_group();
    if (row >= to_shape.rows) return;
    copy_rows(from_buffer + position(from_shape, 0, row, 0) * FROM_PARTS,
              from_shape.row_step * GROUP, to_buffer + position(to_shape, 0, row, 0) * PARTS,
              to_shape.row_step * GROUP, min(sweep.rows, divide_up(to_shape.rows - row, GROUP)),
              from_shape.conjugate);
    return;
  }
  const Share share = share_of(sweep, to_shape);
  for (int item = share.item; item < share.item_end; ++item) {
    for (int col = share.col; col < share.col_end; ++col) {
      const __global from_bits* source =
          from_buffer + position(from_shape, item, share.row, col) * FROM_PARTS;
      __global bits* target = to_buffer + position(to_shape, item, share.row, col) * PARTS;
      const int count = share.row_end - share.row;
      if (GROUP == 1 && from_shape.row_step == 1 && to_shape.row_step == 1) {
        // Constant steps let a CPU use vectors.
        copy_rows(source, 1, target, 1, count, from_shape.conjugate);
      } else {
        copy_rows(source, from_shape.row_step, target, to_shape.row_step, count,
                  from_shape.conjugate);
      }
    }
  }
}
