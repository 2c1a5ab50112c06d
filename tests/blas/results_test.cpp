// What Netlib's testers leave out: operands larger than the device's share, threads, and memory
// that must not be touched. All data are small integers, so every result is exact.
#include <cblas.h>
#include <gtest/gtest.h>

#include <complex>
#include <cstdlib>
#include <future>
#include <limits>
#include <random>
#include <vector>

namespace {

using Complex = std::complex<double>;

// Room for a few hundred elements, so that nearly every call here is cut into blocks.
const int memory_is_scarce = setenv("CLTILE_BLAS_MEMORY", "8192", 1);

struct Stored {
  Stored(std::mt19937& random, CBLAS_ORDER order, int rows, int cols)
      : by_rows(order == CblasRowMajor),
        ld((by_rows ? cols : rows) + static_cast<int>(random() % 3)),
        elements(static_cast<std::size_t>(ld) * (by_rows ? rows : cols)) {
    std::uniform_int_distribution<int> part(-10000, 10000);
    for (Complex& element : elements) element = Complex(part(random), part(random));
  }

  Complex& operator()(int row, int col) {
    return elements[by_rows ? row * ld + col : col * ld + row];
  }
  Complex* data() { return elements.data(); }

  bool by_rows;
  int ld;
  std::vector<Complex> elements;
};

struct Strided {
  Strided(std::mt19937& random, int size)
      : column(random, CblasRowMajor, size, 1),
        last(size - 1),
        inc(random() % 2 == 0 ? column.ld : -column.ld) {}

  Complex operator[](int index) { return column(inc > 0 ? index : last - index, 0); }

  Stored column;
  int last, inc;
};

int any_side(std::mt19937& random) { return 1 + static_cast<int>(random() % 70); }
CBLAS_ORDER any_order(std::mt19937& random) {
  return random() % 2 == 0 ? CblasRowMajor : CblasColMajor;
}

bool adjoint_product_is_exact(std::mt19937& random) {
  const CBLAS_ORDER order = any_order(random);
  const int m = any_side(random), n = any_side(random), k = any_side(random);
  const Complex alpha(2, -1), beta = random() % 2 == 0 ? Complex(-3, 1) : 0;
  Stored a(random, order, k, m), b(random, order, k, n), c(random, order, m, n);
  Stored expected = c;
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      expected(i, j) *= beta;
      for (int p = 0; p < k; ++p) expected(i, j) += alpha * conj(a(p, i)) * b(p, j);
      if (beta == 0.0) c(i, j) = std::numeric_limits<double>::quiet_NaN();
    }
  }
  cblas_zgemm(order, CblasConjTrans, CblasNoTrans, m, n, k, &alpha, a.data(), a.ld, b.data(), b.ld,
              &beta, c.data(), c.ld);
  return c.elements == expected.elements;
}

TEST(BlasScalars, MayBeSubnormal) {
  const float large = 0x1p50F;
  float c = 0x1p100F;
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 0x1p-148F, &large, 1, &large, 1,
              0x1p-149F, &c, 1);
  EXPECT_EQ(c, 0x1.8p-48F);
  cblas_sger(CblasColMajor, 1, 1, 0x1p-149F, &large, 1, &large, 1, &c, 1);
  EXPECT_EQ(c, 0x1p-47F);
}

TEST(BlasBlocks, ProductsAreExactFromManyThreads) {
  ASSERT_EQ(memory_is_scarce, 0);
  std::vector<std::future<int>> threads;
  for (unsigned seed = 0; seed < 8; ++seed) {
    threads.push_back(std::async(std::launch::async, [seed] {
      std::mt19937 random(seed);
      int exact = 0;
      for (int round = 0; round < 5; ++round) exact += adjoint_product_is_exact(random) ? 1 : 0;
      return exact;
    }));
  }
  for (auto& thread : threads) EXPECT_EQ(thread.get(), 5);
}

TEST(BlasBlocks, GeneralUpdatesAreExact) {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const CBLAS_ORDER order = any_order(random);
    const int m = any_side(random), n = any_side(random);
    const Complex alpha(2, -1);
    Strided x(random, m), y(random, n);
    Stored a(random, order, m, n);
    Stored expected = a;
    for (int i = 0; i < m; ++i) {
      for (int j = 0; j < n; ++j) expected(i, j) += alpha * x[i] * conj(y[j]);
    }
    cblas_zgerc(order, m, n, &alpha, x.column.data(), x.inc, y.column.data(), y.inc, a.data(),
                a.ld);
    ASSERT_EQ(a.elements, expected.elements) << "in round " << round;
  }
}

TEST(BlasBlocks, HermitianUpdatesChangeOneTriangle) {
  std::mt19937 random(2);
  for (int round = 0; round < 30; ++round) {
    const CBLAS_ORDER order = any_order(random);
    const int n = any_side(random);
    const bool upper = round % 2 == 0;
    Strided x(random, n);
    Stored a(random, order, n, n);
    Stored expected = a;
    for (int i = 0; i < n; ++i) {
      for (int j = upper ? i : 0; j < (upper ? n : i + 1); ++j) {
        expected(i, j) += 3.0 * x[i] * conj(x[j]);
      }
      expected(i, i).imag(0);
    }
    cblas_zher(order, upper ? CblasUpper : CblasLower, n, 3, x.column.data(), x.inc, a.data(),
               a.ld);
    ASSERT_EQ(a.elements, expected.elements) << "in round " << round;
  }
}

TEST(BlasBlocks, RankKUpdatesChangeOneTriangle) {
  std::mt19937 random(3);
  for (int round = 0; round < 16; ++round) {
    const CBLAS_ORDER order = any_order(random);
    const int n = any_side(random), k = any_side(random);
    const bool upper = round % 2 == 0, hermitian = round % 4 < 2;
    const Complex alpha(2, hermitian ? 0 : -1), beta = round % 8 < 4 ? -3 : 0;
    Stored a(random, order, k, n), c(random, order, n, n);
    Stored expected = c;
    for (int i = 0; i < n; ++i) {
      for (int j = upper ? i : 0; j < (upper ? n : i + 1); ++j) {
        expected(i, j) *= beta;
        for (int p = 0; p < k; ++p)
          expected(i, j) += alpha * (hermitian ? conj(a(p, i)) : a(p, i)) * a(p, j);
      }
      if (hermitian) expected(i, i).imag(0);
    }
    const CBLAS_UPLO uplo = upper ? CblasUpper : CblasLower;
    if (hermitian) {
      cblas_zherk(order, uplo, CblasConjTrans, n, k, alpha.real(), a.data(), a.ld, beta.real(),
                  c.data(), c.ld);
    } else {
      cblas_zsyrk(order, uplo, CblasTrans, n, k, &alpha, a.data(), a.ld, &beta, c.data(), c.ld);
    }
    ASSERT_EQ(c.elements, expected.elements) << "in round " << round;
  }
}

TEST(BlasRules, InputsAreNotReadWhenAlphaIsZero) {
  std::vector<float> c{1, 2, 3, 4};
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 9, 0, nullptr, 2, nullptr, 9, 3,
              c.data(), 2);
  cblas_sger(CblasColMajor, 2, 2, 0, nullptr, 1, nullptr, 1, c.data(), 2);
  EXPECT_EQ(c, (std::vector<float>{3, 6, 9, 12}));
}

}  // namespace
