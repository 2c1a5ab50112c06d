// The headers of this folder compile as both C++ and OpenCL C, so that whatever the host and a
// kernel must agree on is written once. See rank1.h for a short example.
//
//   parameters  A macro lists them, and SIGNATURE names the list for the host. The kernel opens
//               with `KERNEL name(THE_MACRO)`, and Call::launch takes exactly those types.
//   structs     Passed by value. Their fields are int, i64, u64, float, enums and such structs.
//               They have no defaults, so the host's compiler reports a field that is left out.
//   sizes       `static inline` functions, in i64, that lay out scratch or local memory.
#pragma once

#ifdef __cplusplus

#include <cstdint>

struct _cl_mem;

namespace cltile::runtime {
struct Coefficient;
class Lease;
struct LocalMemory;
struct Operand;
}  // namespace cltile::runtime

namespace cltile::abi {
using i64 = std::int64_t;
using u64 = std::uint64_t;
}  // namespace cltile::abi

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ABI_BEGIN namespace cltile::abi {
#define ABI_END }
#define ENUM(Name) enum class Name : int
#define SIGNATURE(name, parameters) inline constexpr void (*name)(parameters) = nullptr

#define INPUT_OF(type, name) const runtime::Operand& name
#define OUTPUT_OF(type, name) const runtime::Operand& name
#define COEFFICIENT(name) const runtime::Coefficient& name
#define SCRATCH(name) const runtime::Lease& name
#define BUFFER(type, name) _cl_mem* name
#define LOCAL(type, name) const runtime::LocalMemory& name
// NOLINTEND(bugprone-macro-parentheses)

#else

typedef long i64;
typedef ulong u64;

#define ABI_BEGIN
#define ABI_END
#define ENUM(Name)  \
  typedef int Name; \
  enum
#define SIGNATURE(name, parameters) struct name##_signature

#define INPUT_OF(type, name) const __global type *name##_buffer, Shape name##_shape
#define OUTPUT_OF(type, name) __global type *name##_buffer, Shape name##_shape
#define COEFFICIENT(name) coefficient name
#define SCRATCH(name) __global char *name##_buffer, ulong name##_offset
#define BUFFER(type, name) __global type* name
#define LOCAL(type, name) __local type* name

#endif

// A batch of matrices of the kernel's own element type.
#define INPUT(name) INPUT_OF(stored, name)
#define OUTPUT(name) OUTPUT_OF(stored, name)

ABI_BEGIN

// Where a batch of matrices lies in its buffer, counted in elements.
typedef struct {
  i64 offset, row_step, col_step, batch_step;
  int rows, cols, batch, conjugate;
} Shape;

// The most of a batch that one work-item takes, where work-items do not cooperate.
typedef struct {
  int rows, cols, items;
} Sweep;

ABI_END
