// A compiler that broke our kernels may have broken CLBlast's too. It has a direct kernel for each
// pair of transposes, batched or not, and for large products an indirect one between padded copies.
// Where that one fails, C is cut into blocks so small that CLBlast takes them directly.
#include "host/ops/gemm/clblast_kernels.hpp"

#include <cmath>

#include "host/fallback/route.hpp"

namespace cltile::fallback {
namespace {

using plan::Count;
using runtime::Operand;

// A sample of these sizes that CLBlast reads as it does `model`.
Operand read_like(const Operand& model, Count rows, Count cols, Count batch) {
  plan::Shape shape = clblast_transposes(model)
                          ? plan::Shape::column_major(cols, rows, batch).transposed()
                          : plan::Shape::column_major(rows, cols, batch);
  shape.conjugate = model.shape.conjugate;
  return {nullptr, model.type, shape};
}

class ClblastGemm {
 public:
  ClblastGemm(runtime::Call& call, Type type)
      : call_(call), tuning_(clblast_tuning(call.session(), type)) {}

  void multiply(const Product& product) const {
    const auto& [alpha, a, b, beta, c] = product;
    const auto [m, n, k, batch] = product.extents();
    const bool direct = is_direct(product.extents());
    if (direct) test_direct(product);
    if (direct || (batch == 1 && indirect_works(product))) {
      enqueue_clblast(call_, {alpha, a, b, beta, c});
    } else if (batch > 1) {  // whose indirect kernel would allocate memory of its own
      for (Count item = 0; item < batch; ++item) {
        multiply({alpha, a.items(item, 1), b.items(item, 1), beta, c.items(item, 1)});
      }
    } else if (m > n) {
      for (const auto& [row, rows] : halves(m)) {
        multiply({alpha, a.block(row, 0, rows, k), b, beta, c.block(row, 0, rows, n)});
      }
    } else {
      for (const auto& [col, cols] : halves(n)) {
        multiply({alpha, a, b.block(0, col, k, cols), beta, c.block(0, col, m, cols)});
      }
    }
  }

 private:
  static std::array<std::pair<Count, Count>, 2> halves(Count size) {
    return {{{0, size / 2}, {size / 2, size - size / 2}}};
  }

  bool is_direct(const Extents& extents) const {
    return static_cast<double>(extents.rows * extents.cols * extents.depth) <
           std::pow(tuning_.indirect_side, 3);
  }

  void test(std::string_view kernel, const Product& model, const Extents& extents) const {
    const auto form = [](const Operand& x) {
      return Count{clblast_transposes(x)} + x.shape.conjugate;
    };
    const plan::KernelSpec spec(kernel, kernel, call_.target(), model.type(), 1, 1);
    const plan::Launch stand_in{
        spec.with({{"A", form(model.a)}, {"B", form(model.b)}, {"TUNING", tuning_.digest}}), 1};
    if (!needs_self_test(call_.session(), stand_in.launches())) return;
    run_self_test(call_, stand_in.launches(), [&](SelfTest& test, runtime::Call& inner) {
      const auto [m, n, k, batch] = extents;
      Product sample = model.resized(extents);
      sample.a = read_like(model.a, m, k, batch);
      sample.b = read_like(model.b, k, n, batch);
      sample.c.shape = plan::Shape::column_major(m, n, batch);
      KnownAnswer answer = sample.set_up(test);
      enqueue_clblast(inner, {sample.alpha, sample.a, sample.b, sample.beta, sample.c});
      return answer;
    });
  }

  void test_direct(const Product& product) const {
    const bool is_batch = product.c.shape.batch > 1;
    Extents extents{.rows = 83, .cols = 67, .depth = 75, .batch = is_batch ? 3 : 1};
    while (!is_direct(extents)) {
      for (Count* side : {&extents.rows, &extents.cols, &extents.depth}) *side -= *side / 2;
    }
    test(is_batch ? "CLBlast's batched kernel" : "CLBlast's direct kernel", product, extents);
  }

  // One sample is just past whole tiles, and one of whole tiles, which other kernels transpose.
  void test_indirect(const Product& product) const {
    if (tuning_.is_known_wrong) {  // and may write outside its buffers, so it is not even tried
      throw BuildError(
          "CLBlast's indirect kernel is wrong before 1.6.3 with this device's parameters");
    }
    constexpr Count tile = 256;  // a multiple of any of CLBlast's
    const Count side = std::max<Count>(tuning_.indirect_side, 1);
    const Count n = plan::round_up(side, tile);
    const Count m = n + tile;
    const Count k = plan::round_up(plan::divide_up(side * side * side, m * n), tile);
    test("CLBlast's indirect kernel", product, {m + 1, n + 1, k + 1, 1});
    test("CLBlast's indirect kernel on whole tiles", product, {m, n, k, 1});
  }

  bool indirect_works(const Product& product) const {
    try {
      test_indirect(product);
      return true;
    } catch (const BuildError& failure) {
      if (!is_direct({.rows = 1, .cols = 1, .depth = product.a.shape.cols})) throw;
      record_switch(call_.session(), {std::string(Product::name), product.type(), Kernels::clblast,
                                      Kernels::clblast, failure.what()});
      return false;
    }
  }

  runtime::Call& call_;
  ClblastTuning tuning_;
};

}  // namespace

void clblast_gemm(runtime::Call& call, const Product& product) {
  ClblastGemm(call, product.type()).multiply(product);
}

}  // namespace cltile::fallback
