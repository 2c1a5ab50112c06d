/* C = A B through ScaLAPACK on a 2x1 grid of processes. Each checks its rows in exact integers. */
#include <stdio.h>
#include <stdlib.h>

/* ScaLAPACK installs no header. */
void Cblacs_pinfo(int* rank, int* ranks);
void Cblacs_get(int grid, int what, int* value);
void Cblacs_gridinit(int* grid, const char* order, int rows, int cols);
void Cblacs_exit(int keep_mpi);
void pdgemm_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k,
             const double* alpha, const double* a, const int* a_row, const int* a_col,
             const int* a_descriptor, const double* b, const int* b_row, const int* b_col,
             const int* b_descriptor, const double* beta, double* c, const int* c_row,
             const int* c_col, const int* c_descriptor);

enum { RANKS = 2, BLOCK = 32, M = 150, N = 70, K = 101 };

static int rank;

static long long a_at(int i, int j) { return 1 + i * K + j; }
static long long b_at(int i, int j) { return 3 * i - 1000 * j; }
static long long c_at(int i, int j) {
  long long sum = 0;
  for (int p = 0; p < K; ++p) sum += a_at(i, p) * b_at(p, j);
  return sum;
}

/* Blocks of rows go to the ranks in turn. */
static int is_mine(int row) { return row / BLOCK % RANKS == rank; }
static int local(int row, int col) { return row / (BLOCK * RANKS) * BLOCK + row % BLOCK + col * M; }

static void distribute(double* part, int rows, int cols, long long (*at)(int, int)) {
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < cols && is_mine(i); ++j) part[local(i, j)] = (double)at(i, j);
  }
}

int main(void) {
  int ranks, grid;
  Cblacs_pinfo(&rank, &ranks);
  if (ranks != RANKS) return EXIT_FAILURE;
  Cblacs_get(-1, 0, &grid);
  Cblacs_gridinit(&grid, "Row", RANKS, 1);

  static double a[M * K], b[M * N], c[M * N];
  distribute(a, M, K, a_at);
  distribute(b, K, N, b_at);
  const int a_descriptor[] = {1, grid, M, K, BLOCK, BLOCK, 0, 0, M};
  const int b_descriptor[] = {1, grid, K, N, BLOCK, BLOCK, 0, 0, M};
  const int c_descriptor[] = {1, grid, M, N, BLOCK, BLOCK, 0, 0, M};
  const int m = M, n = N, k = K, first = 1;
  const double alpha = 1, beta = 0;
  pdgemm_("N", "N", &m, &n, &k, &alpha, a, &first, &first, a_descriptor, b, &first, &first,
          b_descriptor, &beta, c, &first, &first, c_descriptor);

  int checked = 0, wrong = 0;
  for (int i = 0; i < M; ++i) {
    for (int j = 0; j < N && is_mine(i); ++j, ++checked) wrong += c[local(i, j)] != c_at(i, j);
  }
  printf("rank %d: %d elements, %d wrong\n", rank, checked, wrong);
  Cblacs_exit(0);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
