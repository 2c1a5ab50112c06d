// The built-in functions of Intel's matrix engines, which no CPU runtime has, written from:
//   cl_intel_subgroup_matrix_multiply_accumulate 1.1.0
//   cl_intel_subgroup_2d_block_io 1.1.0, with SPV_INTEL_2d_block_io for who gets which element
//   cl_intel_subgroup_local_block_io
// Where those leave behaviour undefined, these print "broken rule". NARROWEST is the smallest
// sub-group size of the device that is imitated.

#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#define cl_intel_subgroup_matrix_multiply_accumulate 1
#define cl_intel_subgroup_2d_block_io 1
#define cl_intel_subgroup_local_block_io 1

#define IMITATION static inline
#define ROLLED _Pragma("unroll 1")
#define LANE ((int)get_sub_group_local_id())
#define RULE(condition) \
  if (!(condition)) printf("broken rule in line %d\n", __LINE__)

IMITATION bool is_uniform(long value) {
  return value == as_long(intel_sub_group_shuffle(as_int2(value), 0));
}

// M is 8 and K is 16. The lanes share each row of `a` in order, and each has a column of `b`.
#if NARROWEST == 8
typedef int8 ImitatedA;
#else
typedef short8 ImitatedA;
#endif

#define intel_sub_group_f16_f16_matrix_mad_k16 imitated_matrix_mad
IMITATION float8 imitated_matrix_mad(ImitatedA a, int8 b, float8 acc) {
  RULE(get_sub_group_size() == NARROWEST);
  const float16 column = vload_half16(0, (const half*)&b);
  ROLLED for (int k = 0; k < 16; ++k) {
    const int per_lane = 16 / NARROWEST;
    const uint8 words = intel_sub_group_shuffle(as_uint8(convert_int8(a)), k / per_lane);
    const ushort8 halves = convert_ushort8(words >> 16 * (k % per_lane));
    acc += vload_half8(0, (const half*)&halves) * ((const float*)&column)[k];
  }
  return acc;
}

#define IMITATE_LOCAL_READ(name, type)                                                        \
  IMITATION type##8 name(const __local type* p) {                                             \
    RULE((size_t)p % 16 == 0 && is_uniform((size_t)p));                                       \
    p += LANE;                                                                                \
    const int n = get_max_sub_group_size();                                                   \
    return (type##8)(p[0], p[n], p[2 * n], p[3 * n], p[4 * n], p[5 * n], p[6 * n], p[7 * n]); \
  }
IMITATE_LOCAL_READ(imitated_read8, uint)
IMITATE_LOCAL_READ(imitated_read_us8, ushort)
#define intel_sub_group_block_read8 imitated_read8
#define intel_sub_group_block_read_us8 imitated_read_us8

#define REGION_2D __global void *base, int width, int height, int pitch, int2 coord
#define SAME_REGION base, width, height, pitch, coord

IMITATION void check_region(REGION_2D, int element_size) {
  RULE(NARROWEST == 16 && get_sub_group_size() == 16);
  RULE(coord.x * element_size % 4 == 0);
  RULE((size_t)base % 64 == 0);
  RULE(width >= 64 && width <= 1 << 24 && width % 4 == 0);
  RULE(height > 0 && height <= 1 << 24);
  RULE(pitch >= width && pitch % 16 == 0);
  RULE(is_uniform((size_t)base) & is_uniform(as_long(coord)) &
       is_uniform(upsample(width, (uint)height)) & is_uniform(pitch));
}

// Elements outside the region are zero.
IMITATION uint element_in(REGION_2D, int size, int column, int row) {
  const int x = coord.x + column, y = coord.y + row;
  if (x < 0 || x >= width / size || y < 0 || y >= height) return 0;
  const __global char* address = (const __global char*)base + (long)y * pitch + x * size;
  return size == 2 ? *(const __global ushort*)address : *(const __global uint*)address;
}

#define intel_sub_group_2d_block_prefetch_16b_8r16x2c imitated_prefetch
IMITATION void imitated_prefetch(REGION_2D) { check_region(SAME_REGION, 2); }

// Two blocks side by side, one after the other. A lane has a column of each.
#define intel_sub_group_2d_block_read_16b_32r16x2c imitated_read
IMITATION void imitated_read(REGION_2D, ushort* destination) {
  check_region(SAME_REGION, 2);
  ROLLED for (int i = 0; i < 64; ++i) {
    destination[i] = element_in(SAME_REGION, 2, i / 32 * 16 + LANE, i % 32);
  }
}

// The same, with every two rows packed into a word, the first in the low bits.
#define intel_sub_group_2d_block_read_transform_16b_32r16x2c imitated_transform
IMITATION void imitated_transform(REGION_2D, uint* destination) {
  ushort rows[64];
  imitated_read(SAME_REGION, rows);
  ROLLED for (int i = 0; i < 32; ++i) destination[i] = upsample(rows[2 * i + 1], rows[2 * i]);
}

// A lane has a row of the block.
#define intel_sub_group_2d_block_read_transpose_32b_16r8x1c imitated_transpose
IMITATION void imitated_transpose(REGION_2D, uint* destination) {
  check_region(SAME_REGION, 4);
  ROLLED for (int i = 0; i < 8; ++i) destination[i] = element_in(SAME_REGION, 4, i, LANE);
}
