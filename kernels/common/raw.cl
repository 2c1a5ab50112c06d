// Parts and elements as they lie in a buffer, except that they may be widened on the way.
// Included by arithmetic.cl.

typedef VECTOR(RAW) V(raw);

#ifdef WIDE
#define STORED_REAL float
#define WIDEN CONVERT(double)
#define NARROW CONVERT(float)
#else
#define STORED_REAL RAW
#define WIDEN
#define NARROW
#endif

typedef struct {
  V(raw) re, im;
} V(raw_element);

#if PRECISION == 16 && defined(__F16C__)
// PoCL 3.1 takes a vector of halves to be aligned, and crashes on x86 where it is not.
typedef struct __attribute__((packed)) {
  VECTOR(ushort) bits;
} V(unaligned_halves);
#elif NATIVE_CPU
// PoCL 3.1 splits vstore8 in two, which also stalls the next load of that vector.
typedef struct __attribute__((packed, may_alias)) {
  VECTOR(STORED_REAL) value;
} V(unaligned);
#endif

INLINE V(raw) V(raw_load)(const __global stored* address) {
#if PRECISION == 16 && LANES == 1 && defined(__F16C__)
  return __builtin_load_halff(address);  // PoCL converts single halves in software
#elif PRECISION == 16 && defined(__F16C__)
  const VECTOR(ushort) bits = ((const __global V(unaligned_halves)*)address)->bits;
  return VECTOR(vload_half)(0, (const half*)&bits);
#elif PRECISION == 16
  return VECTOR(vload_half)(0, address);
#elif LANES == 1
  return *address;
#elif NATIVE_CPU
  return WIDEN(((const __global V(unaligned)*)address)->value);
#else
  return WIDEN(VECTOR(vload)(0, address));
#endif
}

INLINE void V(raw_store)(__global stored* address, V(raw) x) {
#if PRECISION == 16 && LANES == 1 && defined(__F16C__)
  __builtin_store_halff(x, address);
#elif PRECISION == 16 && defined(__F16C__)
  VECTOR(ushort) bits;
  VECTOR(vstore_half)(x, 0, (half*)&bits);
  ((__global V(unaligned_halves)*)address)->bits = bits;
#elif PRECISION == 16
  VECTOR(vstore_half)(x, 0, address);
#elif LANES == 1
  *address = x;
#elif NATIVE_CPU
  ((__global V(unaligned)*)address)->value = NARROW(x);
#else
  VECTOR(vstore)(NARROW(x), 0, address);
#endif
}

INLINE V(raw_element) V(raw_element_load)(const __global stored* address) {
  const V(raw) low = V(raw_load)(address);
  const V(raw) high = COMPLEX ? V(raw_load)(address + LANES) : (V(raw))0;
#if COMPLEX && LANES > 1
  const V(raw_element) x = {(V(raw))(low.even, high.even), (V(raw))(low.odd, high.odd)};
#else
  const V(raw_element) x = {low, high};
#endif
  return x;
}

INLINE void V(raw_element_store)(__global stored* address, V(raw) re, V(raw) im) {
  V(raw) low = re, high = im;
#if COMPLEX && LANES > 1
  low.even = re.lo;
  low.odd = im.lo;
  high.even = re.hi;
  high.odd = im.hi;
#endif
  V(raw_store)(address, low);
  if (COMPLEX) V(raw_store)(address + LANES, high);
}
