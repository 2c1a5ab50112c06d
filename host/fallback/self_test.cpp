#include "host/fallback/self_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace cltile::fallback {
namespace {

using plan::Count;
using runtime::Operand;

template <class Visit>
void for_each_element(const plan::Shape& shape, const Visit& visit) {
  for (Count item = 0; item < shape.batch; ++item) {
    for (Count col = 0; col < shape.cols; ++col) {
      for (Count row = 0; row < shape.rows; ++row) visit(item, row, col);
    }
  }
}

std::size_t byte_of(const Operand& operand, Count item, Count row, Count col) {
  return operand.shape.items(item, 1).block(row, col, 1, 1).offset * size_of(operand.type);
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
    element = as_element<T>(value);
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
  if (is_storage_only(type)) return std::ldexp(1.0, 1 - format_of(type).digits);
  return real_type(type) == Type::float32 ? 0x1p-18 : 0x1p-36;
}

std::string text_of(Value value) {
  return value.imag() == 0 ? fmt::format("{}", value.real())
                           : fmt::format("{}{:+}i", value.real(), value.imag());
}

bool is_suspect(runtime::Session& session, const plan::Launch& launch) {
  return launch.groups > 0 && !session.health().is_trusted(launch.kernel);
}

}  // namespace

void SelfTest::supply(Operand& operand, const Values& values) {
  std::vector bytes(bytes_spanned(operand), std::byte{0xff});  // NaN in every type
  for_each_element(operand.shape, [&](Count item, Count row, Count col) {
    const Value value = values(item, row, col);
    put(operand.shape.conjugate != 0 ? conj(value) : value, operand.type,
        &bytes[byte_of(operand, item, row, col)]);
  });
  buffers_.emplace_back(queue_.getInfo<CL_QUEUE_CONTEXT>(),
                        CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  operand.buffer = buffers_.back().get();
}

Values SelfTest::read(const Operand& output) const {
  std::vector<std::byte> bytes(bytes_spanned(output));
  runtime::check(clEnqueueReadBuffer(queue_.get(), output.buffer, CL_TRUE, 0, bytes.size(),
                                     bytes.data(), 0, nullptr, nullptr),
                 "clEnqueueReadBuffer");
  return [output, bytes = std::move(bytes)](Count item, Count row, Count col) {
    return get(output.type, &bytes[byte_of(output, item, row, col)]);
  };
}

Deviation SelfTest::check(const KnownAnswer& answer) const {
  const Operand& output = answer.output;
  const Values actual = read(output);
  double largest_square = std::numeric_limits<double>::min();
  double worst_square = 0;
  std::array<Count, 3> worst{};
  for_each_element(output.shape, [&](Count item, Count row, Count col) {
    const Value expected = answer.expected(item, row, col);
    largest_square = std::max(largest_square, norm(expected));
    const double square = norm(actual(item, row, col) - expected);
    if (square <= worst_square || std::isnan(worst_square)) return;
    worst_square = square;
    worst = {item, row, col};
  });
  const double error = std::sqrt(worst_square / largest_square);
  if (error <= answer.slack * tolerance_of(output.type)) return {error, ""};
  return {error, fmt::format("element ({}, {}) of a {}×{} result is {}, but must be {}", worst[1],
                             worst[2], output.shape.rows, output.shape.cols,
                             text_of(std::apply(actual, worst)),
                             text_of(std::apply(answer.expected, worst)))};
}

View view_of(const Operand& operand) {
  const plan::Shape& shape = operand.shape;
  const View view(operand.buffer, operand.type, shape.row_step == 1 ? col_major : row_major,
                  shape.rows, shape.cols);
  return shape.conjugate != 0 ? view.conjugated() : view;
}

bool needs_self_test(runtime::Session& session, Launches launches) {
  return std::ranges::any_of(launches, [&](auto* launch) { return is_suspect(session, *launch); });
}

void run_self_test(const runtime::Call& call, Launches launches,
                   const std::function<KnownAnswer(SelfTest&, runtime::Call&)>& enqueue) {
  runtime::Session& session = call.session();
  std::vector<plan::KernelSpec> suspects;
  std::string names;
  for (const plan::Launch* launch : launches) {
    if (!is_suspect(session, *launch)) continue;
    session.health().rethrow_failure(launch->kernel);
    suspects.push_back(launch->kernel);
    names += fmt::format("{}{}", names.empty() ? "" : " or ", launch->kernel.file());
  }
  try {
    const std::string fault = runtime::blaming_kernels<DeviceError>(names, [&] {
      const cl::CommandQueue queue(session.context(), session.device());
      runtime::Scratch scratch(session.context(), session.facts().max_allocation, 0);
      runtime::Call inner(call, queue.get(), scratch);
      SelfTest test(queue.get());
      return test.check(enqueue(test, inner)).fault;
    });
    if (!fault.empty()) throw BuildError(fmt::format("{} failed its self-test: {}", names, fault));
  } catch (const BuildError& failure) {
    for (const plan::KernelSpec& kernel : suspects) session.health().fail(kernel, failure);
    throw;
  }
  for (const plan::KernelSpec& kernel : suspects) session.health().pass(kernel);
}

}  // namespace cltile::fallback
