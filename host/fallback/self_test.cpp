#include "host/fallback/self_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace cltile::fallback {
namespace {

using plan::Count;
using runtime::Operand;

constexpr Extents preferred{.rows = 67, .cols = 45, .depth = 37, .batch = 3};
constexpr std::array sides{&Extents::batch, &Extents::depth, &Extents::cols, &Extents::rows};
constexpr double largest_volume = 1 << 24;

// A planner may choose a kernel by alignment, so samples keep remainders modulo this.
constexpr Count sample_alignment = 16;

// The first number from `least` on that is aligned as `model` is.
Count aligned_as(Count model, Count least) {
  return least + ((model - least) % sample_alignment + sample_alignment) % sample_alignment;
}

// Moves one side as near to its preferred size as `is_alike` allows.
void settle(Extents& extents, Count Extents::*side,
            const std::function<bool(const Extents&)>& is_alike) {
  const Count given = extents.*side;
  for (Count size = preferred.*side; size < std::max(given, preferred.*side + 1);
       size += size + 1) {
    for (const Count candidate : {size, aligned_as(given, size)}) {
      extents.*side = candidate;
      if (is_alike(extents)) return;
    }
  }
  extents.*side = given;
}

template <class Visit>
void for_each_element(const plan::Shape& shape, const Visit& visit) {
  for (Count item = 0; item < shape.batch; ++item) {
    for (Count col = 0; col < shape.cols; ++col) {
      for (Count row = 0; row < shape.rows; ++row) {
        visit(item, row, col, shape.items(item, 1).block(row, col, 1, 1).offset);
      }
    }
  }
}

std::size_t bytes_spanned(const Operand& operand) {
  const plan::Shape& shape = operand.shape;
  const auto reach = [](Count count, Count step) { return std::max<Count>((count - 1) * step, 0); };
  const Count last = shape.offset + reach(shape.rows, shape.row_step) +
                     reach(shape.cols, shape.col_step) + reach(shape.batch, shape.batch_step);
  return static_cast<std::size_t>(last + 1) * size_of(operand.type);
}

void put(Value value, Type type, std::byte* to) {
  visit_type(type, [&]<class T>(T element) {
    if constexpr (is_complex(type_of<T>)) {
      element = T(value);
    } else {
      element = static_cast<T>(value.real());
    }
    std::memcpy(to, &element, sizeof element);
  });
}

Value get(Type type, const std::byte* from) {
  return visit_type(type, [&]<class T>(T element) {
    std::memcpy(&element, from, sizeof element);
    const Scalar value(element);
    return Value(value.re, value.im);
  });
}

// Relative to the largest element. For double, it leaves room for emulation but not for float.
double tolerance_of(Type type) {
  if (type == Type::float16) return 0x1p-10;
  return real_type(type) == Type::float32 ? 0x1p-18 : 0x1p-36;
}

std::string text_of(Value value) {
  return value.imag() == 0 ? fmt::format("{}", value.real())
                           : fmt::format("{}{:+}i", value.real(), value.imag());
}

}  // namespace

double Extents::volume() const {
  const Count across = cols == 0 ? rows : cols;
  return static_cast<double>(batch) *
         (static_cast<double>(rows * across) + static_cast<double>((rows + across) * depth));
}

std::optional<Extents> sample_extents(const Extents& given,
                                      const std::function<bool(const Extents&)>& is_alike) {
  Extents extents = given;
  for (const auto side : sides) extents.*side = given.*side == 0 ? 0 : preferred.*side;
  if (is_alike(extents)) return extents;

  extents = given;
  // One side may be able to shrink only once another has.
  for (double before = std::numeric_limits<double>::infinity(); extents.volume() < before;) {
    before = extents.volume();
    for (const auto side : sides) {
      if (given.*side > 1) settle(extents, side, is_alike);
    }
  }
  if (extents.volume() <= largest_volume && is_alike(extents)) return extents;
  return std::nullopt;
}

Operand sample_input(const Operand& model, Count rows, Count cols, Count batch) {
  const plan::Shape& like = model.shape;
  if (std::abs(like.col_step) < std::abs(like.row_step)) {
    return sample_input(model.transposed(), cols, rows, batch).transposed();
  }
  const Count given_ld = std::abs(like.col_step);
  const Count ld = given_ld == like.rows ? rows : aligned_as(given_ld, rows + 1);
  plan::Shape shape = plan::Shape::column_major(ld, cols, batch).block(0, 0, rows, cols);
  shape.offset = like.offset % sample_alignment;
  shape.conjugate = like.conjugate;
  if (like.batch > 1 && like.batch_step == 0) shape.batch_step = 0;
  if (like.col_step < 0) {
    shape.offset += (cols - 1) * ld;
    shape.col_step = -ld;
  }
  return {nullptr, model.type, shape};
}

Operand sample_output(const Operand& model, const Extents& extents) {
  Operand output = sample_input(model, extents.rows, extents.cols, extents.batch);
  if (output.shape.runs_along_rows()) {
    output.shape = plan::Shape::column_major(extents.rows, extents.cols, extents.batch);
  }
  return output;
}

SelfTest::SelfTest(const runtime::Call& outer)
    : queue_(outer.session().context, outer.session().device),
      scratch_(outer.session().context, outer.session().facts.max_allocation, 0),
      call_(outer, queue_.get(), scratch_) {}

void SelfTest::supply(Operand& operand, const Values& values) {
  std::vector bytes(bytes_spanned(operand), std::byte{0xff});  // NaN in every type
  const std::size_t size = size_of(operand.type);
  for_each_element(operand.shape, [&](Count item, Count row, Count col, Count position) {
    const Value value = values(item, row, col);
    put(operand.shape.conjugate != 0 ? conj(value) : value, operand.type, &bytes[position * size]);
  });
  buffers_.emplace_back(call_.session().context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                        bytes.size(), bytes.data());
  operand.buffer = buffers_.back().get();
}

std::string SelfTest::check(const KnownAnswer& answer) {
  const Operand& output = answer.output;
  std::vector<std::byte> bytes(bytes_spanned(output));
  runtime::check(clEnqueueReadBuffer(queue_.get(), output.buffer, CL_TRUE, 0, bytes.size(),
                                     bytes.data(), 0, nullptr, nullptr),
                 "clEnqueueReadBuffer");
  double largest_square = 0;
  for_each_element(output.shape, [&](Count item, Count row, Count col, Count) {
    largest_square = std::max(largest_square, norm(answer.expected(item, row, col)));
  });
  const double tolerance = answer.slack * tolerance_of(output.type);
  const std::size_t size = size_of(output.type);
  std::string first;
  for_each_element(output.shape, [&](Count item, Count row, Count col, Count position) {
    const Value actual = get(output.type, &bytes[position * size]);
    const Value expected = answer.expected(item, row, col);
    if (!first.empty() || norm(actual - expected) <= tolerance * tolerance * largest_square) return;
    first = fmt::format("element ({}, {}) of a {}×{} result is {}, but must be {}", row, col,
                        output.shape.rows, output.shape.cols, text_of(actual), text_of(expected));
  });
  return first;
}

}  // namespace cltile::fallback
