// Turns views into operands, or refuses the call with the operand, the numbers and the rule.
#pragma once

#include <fmt/core.h>

#include <cltile/context.hpp>
#include <cltile/operations.hpp>
#include <cltile/view.hpp>
#include <string_view>

#include "host/core/footprint.hpp"
#include "host/plan/coverage.hpp"
#include "host/runtime/call.hpp"

namespace cltile::ops {

/// Who touches a buffer, and how. Its flags must allow that.
enum class Access { read, write, read_write, host_read, host_write, none };

/// An operand, with what later checks and messages need.
struct Checked : runtime::Operand {
  std::string_view name;
  Footprint footprint;
};

class Checks {
 public:
  Checks(const Context& context, std::string_view operation)
      : context_(context), operation_(operation) {}

  /// Checks a view on its own and against its buffer.
  Checked operand(std::string_view name, const View& view, Access access) const;
  Checked input(std::string_view name, const View& view) const {
    return operand(name, view, Access::read);
  }

  /// A vector of the size that `matrix` needs, as a column. A single row serves as well.
  Checked vector(std::string_view name, const View& view, Access access, const Checked& matrix,
                 std::int32_t size) const;
  plan::Region triangle(Triangle triangle) const;

  /// Checks that `input` can feed `output`: the same type, and then `apart`.
  void feeds(Checked& input, const Checked& output) const;
  /// Checks for overlap and for a matching batch. A shared input takes the output's batch size.
  void apart(Checked& input, const Checked& output) const;
  void no_overlap(const Checked& first, const Checked& second) const;
  void square(const Checked& matrix) const;
  /// Returns the value as the type's arithmetic will see it. A tiny one is kept whole.
  Scalar scalar(std::string_view name, Scalar value, Type type) const;

  /// Adds to the description something that was not checked here.
  template <class... Values>
  void mention(fmt::format_string<Values...> detail, Values&&... values) const {
    if (!is_described()) return;
    if (!details_.empty()) details_ += "; ";
    details_ += fmt::format(detail, std::forward<Values>(values)...);
  }
  /// The operation with the operands and scalars checked so far. Empty, and so free, unless the
  /// log or verify mode is on.
  std::string description() const;

  const Context& context() const { return context_; }
  std::string_view operation() const { return operation_; }
  /// `runtime::run_call`, under that description, once the wait list is checked.
  template <class Body>
  Event run(const WaitList& after, const Body& body) const {
    check_wait_list(after);
    const auto admitted = [&](runtime::Call& call) {
      call.admit_buffer(largest_buffer_);
      body(call);
    };
    return runtime::run_call(context_, after, admitted, description());
  }

  template <class... Values>
  [[noreturn]] void refuse(fmt::format_string<Values...> reason, Values&&... values) const {
    refuse_with(fmt::format(reason, std::forward<Values>(values)...));
  }

 private:
  bool is_described() const {
    return context_.session().log().is_on() || context_.session().options().verify;
  }
  [[noreturn]] void refuse_with(std::string_view reason) const;
  void check_wait_list(const WaitList& after) const;
  void check_fields(std::string_view name, const View& view) const;
  void check_buffer(Checked& checked, const View& view, Access access) const;

  const Context& context_;
  std::string_view operation_;
  mutable std::string details_;
  mutable std::size_t largest_buffer_ = 0;  // in bytes
};

inline View as_column(const View& view) {
  return view.cols() != 1 && view.rows() == 1 ? view.transposed() : view;
}

/// "9×6"
std::string dimensions(const runtime::Operand& operand);

}  // namespace cltile::ops
