#include "host/fallback/self_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace cltile::fallback {
namespace {

using plan::Count;
using runtime::Operand;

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

bool is_suspect(const runtime::Session& session, const plan::Launch& launch) {
  const auto verdict = session.verdicts.find(launch.kernel);
  return launch.groups > 0 && (verdict == session.verdicts.end() || !verdict->second.empty());
}

}  // namespace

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

bool needs_self_test(const runtime::Session& session, Launches launches) {
  return session.checks_known_answers &&
         std::ranges::any_of(launches, [&](auto* launch) { return is_suspect(session, *launch); });
}

void run_self_test(const runtime::Call& call, Launches launches,
                   const std::function<KnownAnswer(SelfTest&)>& enqueue) {
  runtime::Session& session = call.session();
  std::vector<plan::KernelSpec> suspects;
  std::string names;
  for (const plan::Launch* launch : launches) {
    if (!is_suspect(session, *launch)) continue;
    if (session.verdicts.contains(launch->kernel))
      throw BuildError(session.verdicts[launch->kernel]);
    suspects.push_back(launch->kernel);
    names += fmt::format("{}{}", names.empty() ? "" : " or ", launch->kernel.file());
  }
  try {
    const std::string fault = runtime::blaming_kernels<DeviceError>(names, [&] {
      SelfTest test(call);
      return test.check(enqueue(test));
    });
    if (!fault.empty())
      throw BuildError(fmt::format("{} failed its known-answer check: {}", names, fault));
  } catch (const BuildError& failure) {
    for (const plan::KernelSpec& kernel : suspects) session.verdicts[kernel] = failure.what();
    throw;
  }
  for (const plan::KernelSpec& kernel : suspects) session.verdicts[kernel] = "";
}

}  // namespace cltile::fallback
