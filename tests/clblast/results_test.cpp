// Every C entry point, and so every C++ one, against the routine's definition. Whole buffers are
// compared, so a write to the padding or the other triangle fails too.
#include "tests/clblast/program.hpp"

namespace cltile::test {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define ENTRY_POINTS(X, Element, Part, dot_u, dot_c, ger_u, ger_c, her_x, herk_x) \
  struct X {                                                                      \
    using T = Element;                                                            \
    using Real = Part;                                                            \
    static constexpr auto gemm = CLBlast##X##gemm;                                \
    static constexpr auto gemm_with_temporary = CLBlast##X##gemmWithTempBuffer;   \
    static constexpr auto strided_batch = CLBlast##X##gemmStridedBatched;         \
    static constexpr auto batch = CLBlast##X##gemmBatched;                        \
    static constexpr auto gemv = CLBlast##X##gemv;                                \
    static constexpr auto syrk = CLBlast##X##syrk;                                \
    static constexpr std::array dots{CLBlast##X##dot_u, CLBlast##X##dot_c};       \
    static constexpr std::array gers{CLBlast##X##ger_u, CLBlast##X##ger_c};       \
    static constexpr auto her = CLBlast##X##her_x;                                \
    static constexpr auto herk = CLBlast##X##herk_x;                              \
  }
// NOLINTEND(bugprone-macro-parentheses)
ENTRY_POINTS(S, float, float, dot, dot, ger, ger, syr, syrk);
ENTRY_POINTS(D, double, double, dot, dot, ger, ger, syr, syrk);
ENTRY_POINTS(H, cl_half, cl_half, dot, dot, ger, ger, syr, syrk);
ENTRY_POINTS(C, cl_float2, float, dotu, dotc, geru, gerc, her, herk);
ENTRY_POINTS(Z, cl_double2, double, dotu, dotc, geru, gerc, her, herk);

constexpr std::array layouts{CLBlastLayoutRowMajor, CLBlastLayoutColMajor};
constexpr std::array triangles{CLBlastTriangleUpper, CLBlastTriangleLower};
constexpr std::array ops{CLBlastTransposeNo, CLBlastTransposeYes, CLBlastTransposeConjugate};

// op(A), or a batch of them, in a buffer that ends with the last element.
template <class T>
struct Stored : Array<T> {
  CLBlastTranspose op;
  std::size_t rows, cols;
  bool by_rows;
  std::size_t offset, ld, stride;

  Number& at(std::size_t row, std::size_t col, std::size_t item = 0) {
    return this->expected.at(offset + item * stride + (by_rows ? row * ld + col : col * ld + row));
  }
  Number read(std::size_t row, std::size_t col, std::size_t item = 0) {
    return op == CLBlastTransposeConjugate ? conj(at(row, col, item)) : at(row, col, item);
  }
};

Number conjugate_if(bool conjugates, Number value) { return conjugates ? conj(value) : value; }

template <class EntryPoints>
class Results : public Program {
 protected:
  using T = typename EntryPoints::T;
  using Matrix = Stored<T>;

  std::size_t side() { return between(2, 7); }
  Number factor() { return whole_number<T>() + 5.0; }

  Matrix matrix(CLBlastLayout layout, CLBlastTranspose op, std::size_t rows, std::size_t cols,
                std::size_t batch = 1) {
    const bool by_rows = (layout == CLBlastLayoutRowMajor) == (op == CLBlastTransposeNo);
    const auto [lines, length] = by_rows ? std::pair(rows, cols) : std::pair(cols, rows);
    const std::size_t offset = between(1, 5);
    const std::size_t ld = length + between(0, 2);
    const std::size_t stride = lines * ld + between(0, 2);
    const std::size_t size = offset + (batch - 1) * stride + (lines - 1) * ld + length;
    return {array<T>(size), op, rows, cols, by_rows, offset, ld, stride};
  }

  Matrix vector(std::size_t size) { return matrix(layouts[0], ops[0], size, 1); }

  static void multiply(Number alpha, Matrix& a, Matrix& b, Number beta, Matrix& c,
                       std::size_t a_item = 0, std::size_t b_item = 0, std::size_t c_item = 0) {
    for (std::size_t i = 0; i < c.rows; ++i) {
      for (std::size_t j = 0; j < c.cols; ++j) {
        Number sum = 0;
        for (std::size_t p = 0; p < a.cols; ++p) sum += a.read(i, p, a_item) * b.read(p, j, b_item);
        c.at(i, j, c_item) = alpha * sum + beta * c.at(i, j, c_item);
      }
    }
  }

  static void update_triangle(CLBlastTriangle triangle, bool hermitian, Number alpha, Matrix& a,
                              Number beta, Matrix& c) {
    for (std::size_t i = 0; i < c.rows; ++i) {
      for (std::size_t j = 0; j < c.cols; ++j) {
        if (triangle == CLBlastTriangleUpper ? i > j : i < j) continue;
        Number sum = 0;
        for (std::size_t p = 0; p < a.cols; ++p)
          sum += a.read(i, p) * conjugate_if(hermitian, a.read(j, p));
        c.at(i, j) = alpha * sum + beta * c.at(i, j);
        if (hermitian && i == j) c.at(i, j).imag(0);
      }
    }
  }

  // Calls `test` with the arguments of a product, in every layout and transposition.
  template <class Test>
  void for_each_product(std::size_t batch, const Test& test) {
    for (const auto layout : layouts) {
      for (const auto op_a : ops) {
        for (const auto op_b : ops) {
          SCOPED_TRACE(testing::Message() << layout << ' ' << op_a << ' ' << op_b);
          Matrix c = matrix(layout, ops[0], side(), side(), batch);
          Matrix a = matrix(layout, op_a, c.rows, side(), batch);
          Matrix b = matrix(layout, op_b, a.cols, c.cols, batch);
          test(layout, a, b, c);
          EXPECT_TRUE(c.is_right(queue));
        }
      }
    }
  }
};

using Precisions = testing::Types<S, D, H, C, Z>;
TYPED_TEST_SUITE(Results, Precisions, );

TYPED_TEST(Results, Gemm) {
  using T = typename TypeParam::T;
  this->for_each_product(1, [&](CLBlastLayout layout, auto& a, auto& b, auto& c) {
    const Number alpha = this->factor(), beta = this->factor();
    const auto run = [&](auto gemm, cl_event* event, auto... temporary) {
      return gemm(layout, a.op, b.op, c.rows, c.cols, a.cols, element<T>(alpha), a(), a.offset,
                  a.ld, b(), b.offset, b.ld, element<T>(beta), c(), c.offset, c.ld, &this->queue(),
                  event, temporary...);
    };
    this->expect_on_cltile([&](cl_event* event) {
      if (a.op == b.op) return run(TypeParam::gemm, event);
      return run(TypeParam::gemm_with_temporary, event, this->template array<T>(1)());
    });
    this->multiply(alpha, a, b, beta, c);
  });
}

TYPED_TEST(Results, StridedBatchWithASharedInput) {
  using T = typename TypeParam::T;
  this->for_each_product(3, [&](CLBlastLayout layout, auto& a, auto& b, auto& c) {
    const Number alpha = this->factor(), beta = this->factor();
    if (a.op == b.op) b.stride = 0;
    this->expect_on_cltile([&](cl_event* event) {
      return TypeParam::strided_batch(layout, a.op, b.op, c.rows, c.cols, a.cols, element<T>(alpha),
                                      a(), a.offset, a.ld, a.stride, b(), b.offset, b.ld, b.stride,
                                      element<T>(beta), c(), c.offset, c.ld, c.stride, 3,
                                      &this->queue(), event);
    });
    for (std::size_t item = 0; item < 3; ++item)
      this->multiply(alpha, a, b, beta, c, item, item, item);
  });
}

TYPED_TEST(Results, BatchWithItsOwnOffsetsAndScalars) {
  using T = typename TypeParam::T;
  constexpr std::size_t count = 7;
  this->for_each_product(count, [&](CLBlastLayout layout, auto& a, auto& b, auto& c) {
    std::vector<T> alphas, betas;
    std::vector<std::size_t> a_offsets, b_offsets, c_offsets;
    Number alpha = this->factor(), beta = this->factor();
    for (const std::size_t item : {0, 1, 2, 4, 6, 5, 3}) {
      if (this->between(0, 5) == 0) alpha = this->factor();
      if (this->between(0, 5) == 0) beta = this->factor();
      const std::size_t a_item = this->between(0, 5) == 0 ? this->between(0, count - 1) : item;
      const std::size_t b_item = this->between(0, 5) == 0 ? this->between(0, count - 1) : 0;
      alphas.push_back(element<T>(alpha));
      betas.push_back(element<T>(beta));
      a_offsets.push_back(a.offset + a_item * a.stride);
      b_offsets.push_back(b.offset + b_item * b.stride);
      c_offsets.push_back(c.offset + item * c.stride);
      this->multiply(alpha, a, b, beta, c, a_item, b_item, item);
    }
    this->expect_on_cltile([&](cl_event* event) {
      return TypeParam::batch(layout, a.op, b.op, c.rows, c.cols, a.cols, alphas.data(), a(),
                              a_offsets.data(), a.ld, b(), b_offsets.data(), b.ld, betas.data(),
                              c(), c_offsets.data(), c.ld, count, &this->queue(), event);
    });
  });
}

TYPED_TEST(Results, Gemv) {
  using T = typename TypeParam::T;
  for (const auto layout : layouts) {
    for (const auto op : ops) {
      auto a = this->matrix(layout, op, this->side(), this->side());
      auto x = this->vector(a.cols), y = this->vector(a.rows);
      const Number alpha = this->factor(), beta = this->factor();
      const std::size_t m = op == CLBlastTransposeNo ? a.rows : a.cols;
      this->expect_on_cltile([&](cl_event* event) {
        return TypeParam::gemv(layout, op, m, a.rows + a.cols - m, element<T>(alpha), a(), a.offset,
                               a.ld, x(), x.offset, x.ld, element<T>(beta), y(), y.offset, y.ld,
                               &this->queue(), event);
      });
      this->multiply(alpha, a, x, beta, y);
      EXPECT_TRUE(y.is_right(this->queue)) << layout << ' ' << op;
    }
  }
}

TYPED_TEST(Results, Dots) {
  for (const bool conjugates : {false, true}) {
    auto x = this->vector(this->side()), y = this->vector(x.rows), dot = this->vector(1);
    this->expect_on_cltile([&](cl_event* event) {
      return TypeParam::dots[conjugates](x.rows, dot(), dot.offset, x(), x.offset, x.ld, y(),
                                         y.offset, y.ld, &this->queue(), event);
    });
    dot.at(0, 0) = 0;
    for (std::size_t i = 0; i < x.rows; ++i)
      dot.at(0, 0) += conjugate_if(conjugates, x.at(i, 0)) * y.at(i, 0);
    EXPECT_TRUE(dot.is_right(this->queue)) << conjugates;
  }
}

TYPED_TEST(Results, Gers) {
  using T = typename TypeParam::T;
  for (const auto layout : layouts) {
    for (const bool conjugates : {false, true}) {
      auto a = this->matrix(layout, ops[0], this->side(), this->side());
      auto x = this->vector(a.rows), y = this->vector(a.cols);
      const Number alpha = this->factor();
      this->expect_on_cltile([&](cl_event* event) {
        return TypeParam::gers[conjugates](layout, a.rows, a.cols, element<T>(alpha), x(), x.offset,
                                           x.ld, y(), y.offset, y.ld, a(), a.offset, a.ld,
                                           &this->queue(), event);
      });
      for (std::size_t i = 0; i < a.rows; ++i) {
        for (std::size_t j = 0; j < a.cols; ++j)
          a.at(i, j) += alpha * x.at(i, 0) * conjugate_if(conjugates, y.at(j, 0));
      }
      EXPECT_TRUE(a.is_right(this->queue)) << layout << ' ' << conjugates;
    }
  }
}

TYPED_TEST(Results, SyrOrHer) {
  for (const auto layout : layouts) {
    for (const auto triangle : triangles) {
      auto x = this->vector(this->side()), a = this->matrix(layout, ops[0], x.rows, x.rows);
      const double alpha = this->factor().real();
      this->expect_on_cltile([&](cl_event* event) {
        return TypeParam::her(layout, triangle, x.rows, element<typename TypeParam::Real>(alpha),
                              x(), x.offset, x.ld, a(), a.offset, a.ld, &this->queue(), event);
      });
      this->update_triangle(triangle, true, alpha, x, 1, a);
      EXPECT_TRUE(a.is_right(this->queue)) << layout << ' ' << triangle;
    }
  }
}

TYPED_TEST(Results, SyrkAndHerk) {
  const auto test = [&]<class Factor>(auto routine, bool hermitian, Factor) {
    for (const auto layout : layouts) {
      for (const auto triangle : triangles) {
        for (const auto op : ops) {
          const auto meant = op == ops[0] ? op : ops[hermitian ? 2 : 1];
          auto a = this->matrix(layout, meant, this->side(), this->side());
          auto c = this->matrix(layout, ops[0], a.rows, a.rows);
          const auto alpha = element<Factor>(this->factor());
          const auto beta = element<Factor>(this->factor());
          this->expect_on_cltile([&](cl_event* event) {
            return routine(layout, triangle, op, a.rows, a.cols, alpha, a(), a.offset, a.ld, beta,
                           c(), c.offset, c.ld, &this->queue(), event);
          });
          this->update_triangle(triangle, hermitian, number(alpha), a, number(beta), c);
          EXPECT_TRUE(c.is_right(this->queue))
              << layout << ' ' << triangle << ' ' << op << ' ' << hermitian;
        }
      }
    }
  };
  test(TypeParam::syrk, false, typename TypeParam::T{});
  test(TypeParam::herk, true, typename TypeParam::Real{});
}

}  // namespace
}  // namespace cltile::test
