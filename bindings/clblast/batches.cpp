#include "bindings/clblast/batches.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>
#include <stdexcept>
#include <vector>

namespace cltile::drop_in {
namespace {

// Adds `item` to the batch, if it lies where the batch's next matrix may.
bool append(View& batch, const View& item) {
  if (item.offset() < batch.offset()) return false;
  const std::size_t distance = item.offset() - batch.offset();
  const std::size_t stride = distance / batch.batch();
  if (distance % batch.batch() != 0) return false;
  if (batch.batch() > 1 && stride != batch.batch_stride()) return false;
  batch = batch.batched(batch.batch() + 1, stride);
  return true;
}

bool append(Product& run, const Product& item) {
  Product longer = run;
  const bool fits = item.alpha == run.alpha && item.beta == run.beta && append(longer.a, item.a) &&
                    append(longer.b, item.b) && append(longer.c, item.c);
  if (fits) run = longer;
  return fits;
}

// CLBlast takes any batch in one launch. But it sums halves in half, and only on some devices.
bool pays_for_its_launches(std::size_t runs, std::size_t count, const Product& item) {
  constexpr std::size_t few_launches = 16;
  constexpr double work_of_a_launch = 64 * 64 * 64;
  const double work = static_cast<double>(count) * static_cast<double>(item.a.cols()) *
                      static_cast<double>(item.c.element_count());
  return runs <= few_launches || work >= work_of_a_launch * static_cast<double>(runs) ||
         item.c.type() == Type::float16;
}

}  // namespace

Event gemm_each(const Context& context, std::size_t count,
                const std::function<Product(std::size_t)>& product, const WaitList& after) {
  if (count == 0) throw InvalidArgument("the batch is empty");
  std::vector<Product> runs;
  for (std::size_t index = 0; index < count; ++index) {
    const Product item = product(index);
    if (!runs.empty() && append(runs.back(), item)) continue;
    runs.push_back(item);
    if (!pays_for_its_launches(runs.size(), count, item)) {
      throw Unsupported(fmt::format(
          "these {} small products differ too often in alpha, beta or their spacing", count));
    }
  }

  // A product that leaves C as it is still checks its views.
  const std::span later_runs = std::span(runs).subspan(1);
  for (const Product& run : later_runs) gemm(context, 0, run.a, run.b, 1, run.c, after);

  const auto multiply = [&](const Product& run) {
    return gemm(context, run.alpha, run.a, run.b, run.beta, run.c, after);
  };
  Event done = multiply(runs.front());
  try {
    for (const Product& run : later_runs) done = multiply(run);
  } catch (const Unsupported& error) {
    throw std::runtime_error(error.what());  // too late for CLBlast to take the call
  }
  return done;
}

}  // namespace cltile::drop_in
