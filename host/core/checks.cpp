#include "host/core/checks.hpp"

#include <algorithm>
#include <cltile/error.hpp>
#include <cmath>

#include "host/plan/tiny_scalars.hpp"

namespace cltile::ops {
namespace {

template <class Value>
Value memory_info(cl_mem buffer, cl_mem_info query) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some of the values are handles.
  const cl_int code = clGetMemObjectInfo(buffer, query, sizeof value, &value, nullptr);
  runtime::check(code, "clGetMemObjectInfo");
  return value;
}

bool writes(Access access) { return access == Access::write || access == Access::read_write; }

// The name of the flag that forbids this access, if one does.
const char* forbidding_flag(cl_mem_flags flags, Access access) {
  const auto has = [&](cl_mem_flags flag) { return (flags & flag) != 0; };
  const bool reads = access == Access::read || access == Access::read_write;
  const bool by_host = access == Access::host_read || access == Access::host_write;
  if (reads && has(CL_MEM_WRITE_ONLY)) return "CL_MEM_WRITE_ONLY";
  if (writes(access) && has(CL_MEM_READ_ONLY)) return "CL_MEM_READ_ONLY";
  if (by_host && has(CL_MEM_HOST_NO_ACCESS)) return "CL_MEM_HOST_NO_ACCESS";
  if (access == Access::host_read && has(CL_MEM_HOST_WRITE_ONLY)) return "CL_MEM_HOST_WRITE_ONLY";
  if (access == Access::host_write && has(CL_MEM_HOST_READ_ONLY)) return "CL_MEM_HOST_READ_ONLY";
  return nullptr;
}

const char* action_of(Access access) {
  constexpr const char* actions[] = {"a kernel must read it", "a kernel must write it",
                                     "a kernel must read and write it", "the host must read it",
                                     "the host must write it"};
  return actions[static_cast<int>(access)];
}

plan::Shape shape_of(const View& view) {
  using plan::Count;
  const auto lines = static_cast<Count>(line_count(view));
  const auto length = static_cast<Count>(line_length(view));
  // A stride that is never taken can be any number, so it is replaced by a harmless one.
  const bool strides = !view.empty() && lines > 1;
  plan::Shape shape = plan::Shape::column_major(length, lines, 1);
  shape.batch = static_cast<std::int32_t>(view.batch());
  shape.offset = view.empty() ? 0 : static_cast<Count>(view.offset());
  if (strides) shape.col_step = static_cast<Count>(view.ld());
  if (strides && view.is_reversed()) {
    shape.offset += (lines - 1) * shape.col_step;
    shape.col_step = -shape.col_step;
  }
  shape.batch_step =
      view.empty() || view.batch() == 1 ? 0 : static_cast<Count>(view.batch_stride());
  shape.conjugate = view.is_conjugated() && is_complex(view.type()) ? 1 : 0;
  return view.layout() == row_major ? shape.transposed() : shape;
}

}  // namespace

std::string dimensions(const runtime::Operand& operand) {
  return fmt::format("{}×{}", operand.shape.rows, operand.shape.cols);
}

std::string Checks::description() const {
  return is_described() ? fmt::format("{}({})", operation_, details_) : std::string();
}

void Checks::refuse_with(std::string_view reason) const {
  if (runtime::Log& log = context_.session().log(); log.is_on()) {
    log.write_call({description()}, reason);
  }
  throw InvalidArgument(fmt::format("{}: {}", operation_, reason));
}

Checked Checks::operand(std::string_view name, const View& view, Access access) const {
  if (is_described()) mention("{}: {}", name, describe(view));
  check_fields(name, view);
  if (writes(access) && view.is_conjugated() && is_complex(view.type())) {
    refuse("{} is an output, so it cannot be conjugated. Conjugate the inputs instead", name);
  }
  Checked checked{{view.buffer(), view.type(), {}}, name, {}};
  if (!view.empty()) check_buffer(checked, view, access);
  checked.shape = shape_of(view);
  if ((writes(access) || access == Access::host_write) && overlaps_itself(checked.footprint)) {
    refuse("{} ({}) is an output, but the matrices of its batch overlap", name, describe(view));
  }
  return checked;
}

Checked Checks::vector(std::string_view name, const View& view, Access access,
                       const Checked& matrix, std::int32_t size) const {
  const Checked column = operand(name, as_column(view), access);
  if (column.shape.cols != 1) refuse("{} is {}, but must be a vector", name, dimensions(column));
  if (column.shape.rows != size) {
    refuse("{} is {}, so {} needs {} elements, but it has {}", matrix.name, dimensions(matrix),
           name, size, column.shape.rows);
  }
  return column;
}

plan::Region Checks::triangle(Triangle triangle) const {
  if (triangle != Triangle::upper && triangle != Triangle::lower) {
    refuse("{} is not a triangle", static_cast<int>(triangle));
  }
  mention("{} triangle", triangle == Triangle::upper ? "upper" : "lower");
  return triangle == Triangle::upper ? plan::Region::upper : plan::Region::lower;
}

void Checks::check_wait_list(const WaitList& after) const {
  for (std::size_t index = 0; cl_event event : after.events()) {
    cl_context owner = nullptr;
    if (event != nullptr) {
      const cl_int code =
          clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &owner, nullptr);
      if (code != CL_INVALID_EVENT) runtime::check(code, "clGetEventInfo");
    }
    if (owner != context_.opencl_context()) {
      refuse("event {} of the wait list {}", index,
             owner == nullptr ? "is not valid" : "belongs to another OpenCL context");
    }
    ++index;
  }
}

void Checks::check_fields(std::string_view name, const View& view) const {
  if (std::ranges::find(all_types, view.type()) == all_types.end()) {
    refuse("{} has the unknown type {}", name, static_cast<int>(view.type()));
  }
  if (view.layout() != row_major && view.layout() != col_major) {
    refuse("{} has the unknown layout {}", name, static_cast<int>(view.layout()));
  }
  if (std::max({view.rows(), view.cols(), view.batch()}) > std::size_t{plan::max_extent}) {
    refuse("{} ({}) is too large: kernels index at most {} rows, columns or matrices", name,
           describe(view), plan::max_extent);
  }
  if (view.is_vector() && view.ld() == 0) refuse("{} has inc 0, which no vector may have", name);
  if (!view.empty() && view.ld() < line_length(view)) {
    refuse("{} is {}×{} and {}, so its leading dimension must be at least {}, but it is {}", name,
           view.rows(), view.cols(), name_of(view.layout()), line_length(view), view.ld());
  }
}

void Checks::check_buffer(Checked& checked, const View& view, Access access) const {
  cl_mem buffer = view.buffer();
  if (buffer == nullptr) refuse("{} has no buffer", checked.name);
  if (memory_info<cl_mem_object_type>(buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
    refuse("{} is an image, but must be a buffer", checked.name);
  }
  if (memory_info<cl_context>(buffer, CL_MEM_CONTEXT) != context_.opencl_context()) {
    refuse("the buffer of {} belongs to another OpenCL context than the queue", checked.name);
  }
  const auto bytes = memory_info<std::size_t>(buffer, CL_MEM_SIZE);
  largest_buffer_ = std::max(largest_buffer_, bytes);
  const std::size_t capacity = bytes / size_of(view.type());
  if (const std::size_t needed = elements_needed(view); needed > capacity) {
    const bool wraps = needed == std::numeric_limits<std::size_t>::max();
    refuse("{} ({}) needs a buffer of {}{} elements, but its buffer holds {}", checked.name,
           describe(view), wraps ? "over " : "", needed, capacity);
  }
  const auto flags = memory_info<cl_mem_flags>(buffer, CL_MEM_FLAGS);
  if (const char* flag = forbidding_flag(flags, access)) {
    refuse("the buffer of {} is {}, but {}", checked.name, flag, action_of(access));
  }
  auto* parent = memory_info<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  checked.footprint =
      parent == nullptr
          ? footprint_of(view, buffer, 0)
          : footprint_of(view, parent, memory_info<std::size_t>(buffer, CL_MEM_OFFSET));
}

void Checks::feeds(Checked& input, const Checked& output) const {
  if (input.type != output.type) {
    refuse("{} is {}, but {} is {}. Convert one with copy()", input.name, name_of(input.type),
           output.name, name_of(output.type));
  }
  apart(input, output);
}

void Checks::apart(Checked& input, const Checked& output) const {
  if (input.shape.batch != 1 && input.shape.batch != output.shape.batch) {
    refuse("{} is a batch of {}, so {} must be a batch of 1 or {}, but it is one of {}",
           output.name, output.shape.batch, input.name, output.shape.batch, input.shape.batch);
  }
  no_overlap(input, output);
  input.shape.batch = output.shape.batch;
}

void Checks::no_overlap(const Checked& first, const Checked& second) const {
  if (overlap(first.footprint, second.footprint)) {
    refuse(
        "{} (from byte {} of its buffer) overlaps {} (from byte {}), but an output must have "
        "memory of its own",
        second.name, second.footprint.start, first.name, first.footprint.start);
  }
}

void Checks::square(const Checked& matrix) const {
  if (matrix.shape.rows != matrix.shape.cols) {
    refuse("{} is {}, but must be square", matrix.name, dimensions(matrix));
  }
}

Scalar Checks::scalar(std::string_view name, Scalar value, Type type) const {
  value.im == 0 ? mention("{}: {:g}", name, value.re)
                : mention("{}: {:g}{:+g}i", name, value.re, value.im);
  if (value.im != 0 && !is_complex(type)) {
    refuse("{} is {}{:+}i, but the matrices are {}, so it must be real", name, value.re, value.im,
           name_of(type));
  }
  const auto format = format_of(computed_type(type));
  for (const double part : {value.re, value.im}) {
    if (std::isfinite(part) && std::abs(part) > format.largest) {
      refuse("{} has the part {}, which overflows a {}", name, part, name_of(format.type));
    }
  }
  return plan::doublings_to_normal(value, type) > 0 ? value
                                                    : rounded_to(computed_type(type), value);
}

}  // namespace cltile::ops
