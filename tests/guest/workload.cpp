#include "tests/guest/workload.hpp"

#include "host/internals.hpp"

namespace cltile::test {

cl_command_queue_properties out_of_order() {
  return cl::Device(shared_context().device(), true).getInfo<CL_DEVICE_QUEUE_PROPERTIES>() &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

HostMatrix cycle(std::size_t n) {
  HostMatrix a(n, n);
  for (std::size_t i = 0; i < n; ++i) a(i, (i + 1) % n) = 1;
  return a;
}

Workload::Workload(const Context& context, std::size_t n)
    : product_(context, 70, 50, 300),
      result_(Type::float32, HostMatrix(70, 50), {}, context),
      cycle_(cycle(n)),
      inverse_(Type::float32, HostMatrix(n, n), {.layout = row_major, .padding = 1}, context) {}

void Workload::run(const Context& context) const {
  const Event copied = copy(context, product_.c, result_);
  gemm(context, 2, product_.a, product_.b, -1, result_, copied);
  for (const int alpha : {3, -3}) {
    rank1_update(context, alpha, product_.a.column(0), product_.b.row(0), result_);
  }
  gemm(context, 0, product_.a, product_.b, 1, result_);

  std::vector<float> values;
  for (const Number value : cycle_) values.push_back(static_cast<float>(value.real()));
  upload(context, values, MatrixView<float>(inverse_));
  invert(context, inverse_, inverse_);
  EXPECT_EQ(download(context, MatrixView<float>(inverse_), col_major), values);
  context.finish();
}

void Workload::expect_right_results() const {
  EXPECT_EQ(result_.read(), product_.expected);
  EXPECT_EQ(inverse_.read(), transposed(cycle_));
}

}  // namespace cltile::test
