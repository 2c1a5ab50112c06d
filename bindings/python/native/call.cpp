#include "bindings/python/native/call.hpp"

#include <algorithm>
#include <cltile/error.hpp>

#include "bindings/python/native/events.hpp"

namespace cltile::python {
namespace {

// The batch's last axes make one strided batch for the library, and the others are a loop.
class Batch {
 public:
  explicit Batch(std::span<const Operand> operands) : operands_(operands) {
    for (std::size_t axis = 0; axis < operands[0].batch_rank(); ++axis) {
      const std::ptrdiff_t size = operands[0].batch_axis(axis).size;
      if (size == 0) {
        count_ = 0;
        calls_ = 1;
        looped_.clear();
        return;
      }
      if (size == 1) continue;
      if (looped_.empty() && joins(axis)) {
        if (count_ == 1) innermost_ = axis;
        count_ *= size;
      } else {
        looped_.push_back(axis);
        calls_ *= size;
      }
    }
  }

  std::ptrdiff_t calls() const { return calls_; }

  View view(const Operand& operand, std::ptrdiff_t call) const {
    std::ptrdiff_t shift = 0;
    for (const std::size_t axis : looped_) {
      const std::ptrdiff_t size = operands_[0].batch_axis(axis).size;
      shift += call % size * operand.batch_axis(axis).step;
      call /= size;
    }
    return operand.view(shift, count_, count_ > 1 ? operand.batch_axis(innermost_).step : 0);
  }

 private:
  bool joins(std::size_t axis) const {
    return std::ranges::all_of(operands_, [&](const Operand& operand) {
      const std::ptrdiff_t step = operand.batch_axis(axis).step;
      return count_ == 1 ? step >= 0 : step == operand.batch_axis(innermost_).step * count_;
    });
  }

  std::span<const Operand> operands_;
  std::ptrdiff_t count_ = 1, calls_ = 1;
  std::size_t innermost_ = 0;
  std::vector<std::size_t> looped_;
};

}  // namespace

void run(const Context& context, std::initializer_list<Argument> arguments, const Work& work,
         Split split) {
  std::vector<Operand> operands(arguments.begin(), arguments.end());
  const Batch batch(operands);
  if (batch.calls() > 1 && split == Split::refused) {
    throw InvalidArgument(
        "reports, factors and determinants need each array's matrices evenly spaced, in ascending "
        "order. Make a contiguous array with cltile.copy()");
  }
  const ArrayEvents events(context, {arguments.begin(), arguments.size()});
  Event done;
  {
    const py::gil_scoped_release released;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      operands[index].upload(context, std::span(operands).first(index));
    }
    const WaitList after = events.wait_list();
    std::vector<View> views;
    views.reserve(operands.size());
    for (std::ptrdiff_t call = 0; call < batch.calls(); ++call) {
      views.clear();
      for (const Operand& operand : operands) views.push_back(batch.view(operand, call));
      done = work(views, after);
    }
    for (const Operand& operand : operands) operand.download(context);
  }
  events.add(std::move(done));
}

}  // namespace cltile::python
