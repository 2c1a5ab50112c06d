#include "tests/support/device_matrix.hpp"

#include <algorithm>
#include <cstring>

#include "host/internals.hpp"
#include "host/ops/elimination/plan.hpp"
#include "host/runtime/text.hpp"

namespace cltile::test {
namespace {

// All ones is NaN in every type, so a guard that is read spoils the result too.
constexpr std::byte guard{0xff};

void encode(Number value, Type type, std::byte* to) {
  visit_type(type, [&]<class T>(T element) {
    if constexpr (is_complex(type_of<T>)) {
      element = T(value);
    } else {
      element = static_cast<T>(static_cast<double>(value.real()));
    }
    std::memcpy(to, &element, sizeof element);
  });
}

Number decode(Type type, const std::byte* from) {
  return visit_type(type, [&]<class T>(T element) {
    std::memcpy(&element, from, sizeof element);
    const Scalar value(element);
    return Number(value.re, value.im);
  });
}

View placed(cl_mem buffer, Type type, const std::vector<HostMatrix>& batch,
            const Placement& placement) {
  const std::size_t rows = batch.at(0).rows();
  const std::size_t cols = batch.at(0).cols();
  const bool by_rows = placement.layout == row_major;
  const std::size_t ld = std::max<std::size_t>(by_rows ? cols : rows, 1) + placement.padding;
  const View view = View(buffer, type, placement.layout, rows, cols, ld, placement.offset)
                        .batched(batch.size(), ld * (by_rows ? rows : cols) + placement.batch_gap);
  return placement.conjugated ? view.conjugated() : view;
}

}  // namespace

const Context& shared_context() {
  static const Context context;
  return context;
}

double epsilon(Type type, const Context& context) {
  if (type == Type::float16) return 0x1p-11;
  if (real_type(type) == Type::float32) return 0x1p-24;
  return context.emulates_double() ? 0x1p-44 : 0x1p-53;
}

std::vector<Type> tested_types(bool with_half) {
  const std::string names = runtime::environment("CLTILE_TEST_TYPES");
  std::vector<Type> types;
  std::ranges::copy_if(all_types, std::back_inserter(types), [&](Type type) {
    const bool named =
        (',' + names + ',').find(',' + std::string(name_of(type)) + ',') != std::string::npos;
    return (names.empty() || named) && (with_half || type != Type::float16);
  });
  return types;
}

bool tests_everything() { return runtime::environment("CLTILE_TEST_ALL") == "1"; }

std::string type_label(const testing::TestParamInfo<Type>& info) {
  std::string label(name_of(info.param));
  std::ranges::replace(label, '-', '_');
  return label;
}

std::size_t first_blocked_size(Type type, const Context& context) {
  plan::EliminationProblem problem{type, plan::Goal::goal_inverse, 1, 1};
  const plan::Target& target = Internals(context).target();
  while (plan::plan_elimination(target, problem).whole.groups > 0) ++problem.n;
  return static_cast<std::size_t>(problem.n);
}

Placement random_placement(Random& random, bool may_conjugate) {
  const auto sometimes = [&](std::size_t most) { return random() % 2 * (random() % (most + 1)); };
  return {.layout = random() % 2 == 0 ? row_major : col_major,
          .offset = sometimes(19),
          .padding = sometimes(9),
          .batch_gap = sometimes(5),
          .conjugated = may_conjugate && random() % 2 == 0,
          .tail = sometimes(40)};
}

DeviceMatrix::DeviceMatrix(Type type, const std::vector<HostMatrix>& batch,
                           const Placement& placement, const Context& context)
    : View(placed(nullptr, type, batch, placement)),
      context_(context),
      capacity_((empty() ? offset() : position(batch.size() - 1, rows() - 1, cols() - 1)) + 1 +
                placement.tail) {
  std::vector<std::byte> bytes(capacity_ * size_of(type), guard);
  for (std::size_t item = 0; item < batch.size(); ++item) {
    for (std::size_t i = 0; i < rows(); ++i) {
      for (std::size_t j = 0; j < cols(); ++j) {
        const Number value = batch[item](i, j);
        encode(is_conjugated() ? conj(value) : value, type,
               &bytes[position(item, i, j) * size_of(type)]);
      }
    }
  }
  memory_.reset(clCreateBuffer(context.opencl_context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                               bytes.size(), bytes.data(), nullptr),
                clReleaseMemObject);
  static_cast<View&>(*this) = placed(memory_.get(), type, batch, placement);
}

std::size_t DeviceMatrix::position(std::size_t item, std::size_t row, std::size_t col) const {
  return offset() + item * batch_stride() +
         (layout() == row_major ? row * ld() + col : col * ld() + row);
}

std::vector<HostMatrix> DeviceMatrix::read_batch() const {
  std::vector<std::byte> bytes(capacity_ * size_of(type()));
  context_.finish();
  EXPECT_EQ(clEnqueueReadBuffer(context_.queue(), buffer(), CL_TRUE, 0, bytes.size(), bytes.data(),
                                0, nullptr, nullptr),
            CL_SUCCESS);
  std::vector matrices(batch(), HostMatrix(rows(), cols()));
  for (std::size_t item = 0; item < batch(); ++item) {
    for (std::size_t i = 0; i < rows(); ++i) {
      for (std::size_t j = 0; j < cols(); ++j) {
        std::byte* element = &bytes[position(item, i, j) * size_of(type())];
        const Number value = decode(type(), element);
        matrices[item](i, j) = is_conjugated() ? conj(value) : value;
        std::fill_n(element, size_of(type()), guard);
      }
    }
  }
  EXPECT_EQ(std::ranges::count(bytes, guard), std::ssize(bytes))
      << "memory around " << describe(*this) << " was overwritten";
  return matrices;
}

testing::AssertionResult is_within(const HostMatrix& actual, const HostMatrix& expected,
                                   const HostMatrix& bound) {
  for (std::size_t i = 0; i < expected.rows(); ++i) {
    for (std::size_t j = 0; j < expected.cols(); ++j) {
      if (!(std::norm(actual(i, j) - expected(i, j)) <= std::norm(bound(i, j)))) {
        return testing::AssertionFailure()
               << "element (" << i << ", " << j << ") is " << actual(i, j) << ", not "
               << expected(i, j) << " ± " << bound(i, j).real();
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace cltile::test
