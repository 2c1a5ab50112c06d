#include "tools/command/workspace.hpp"

#include <uv.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

#include "host/internals.hpp"
#include "host/plan/elements.hpp"
#include "host/runtime/paths.hpp"
#include "tools/command/compile_notice.hpp"
#include "tools/command/operands.hpp"
#include "tools/formats/number.hpp"
#include "tools/formats/write.hpp"

namespace cltile::command {
namespace {

/// A device matrix's elements, on the host for as long as this lives.
struct Mapped {
  explicit Mapped(const AnyMatrix& matrix, bool is_batch = false)
      : memory(matrix.map_memory()),
        host({matrix.type(), matrix.layout(), matrix.rows(), matrix.cols(), matrix.batch(),
              is_batch || matrix.batch() != 1},
             memory.get()) {}

  std::shared_ptr<void> memory;
  formats::HostMatrix host;
};

Type promoted(Type a, Type b) {
  const Type real = real_type(format_of(a).digits < format_of(b).digits ? b : a);
  return is_complex(a) || is_complex(b) ? formats::complex_type(real) : real;
}

/// On the host, where widening is exact on every device and compiles no kernel.
AnyMatrix widened(const AnyMatrix& matrix, Type type) {
  if (matrix.type() == type) return matrix;
  AnyMatrix wide(matrix.context(), type, matrix.rows(), matrix.cols(), matrix.layout(),
                 matrix.batch());
  const Mapped from(matrix);
  Mapped to(wide);
  for (std::size_t i = 0; i < matrix.element_count(); ++i) to.host.set(i, from.host.get(i));
  return wide;
}

Type type_for(const std::vector<AnyMatrix>& matrices, const TypeNeeds& needs) {
  Type type = matrices.at(0).type();
  for (const AnyMatrix& matrix : matrices) type = promoted(type, matrix.type());
  for (const Scalar scalar : needs.scalars) {
    if (scalar.im != 0) type = formats::complex_type(type);
  }
  if (!needs.takes_half) type = promoted(type, Type::float32);
  for (const Scalar scalar : needs.scalars) {
    const formats::Number value(scalar.re, scalar.im);
    // Operations on half take their scalars in float.
    if (formats::overflows(value, promoted(type, Type::float32))) {
      throw UsageError(fmt::format("{} is too large for {}; choose a wider --type",
                                   formats::to_text(value), name_of(type)));
    }
  }
  return type;
}

}  // namespace

Workspace::Workspace(const MatrixOptions& options)
    : options_(options), context_(ContextOptions{.device = options.device}) {
  if (uv_guess_handle(2) != UV_TTY) return;
  const auto notice =
      std::make_shared<CompileNotice>(std::chrono::seconds(1), [](const std::string& file) {
        std::fputs(fmt::format("cltile: compiling the kernel {} for its first use\n", file).c_str(),
                   stderr);
      });
  Internals(context_).watch_builds([notice](std::string_view file) { (*notice)(file); });
}

AnyMatrix Workspace::read(const std::string& path) {
  const formats::Location location = formats::locate(path);
  std::error_code missing;
  if (!location.matrix.empty() && options_.output &&
      std::filesystem::equivalent(runtime::path_of(location.file),
                                  runtime::path_of(*options_.output), missing)) {
    throw UsageError(fmt::format("-o would replace all of {}, not only {}; write another file",
                                 location.file, location.matrix));
  }
  const formats::ReadOptions options{
      .type = options_.type,
      .max_bytes = static_cast<std::size_t>(context_.facts().max_allocation),
      .table = table_options(options_, files_read_++),
      .labels = options_.output ? &labels_ : nullptr,
      .note = say};
  std::optional<AnyMatrix> matrix;
  std::shared_ptr<void> memory;
  formats::read_file(path, options, [&](const formats::Shape& shape) {
    has_read_batch_ |= shape.is_batch;
    matrix = new_matrix(context_, shape.type, shape.rows, shape.cols, shape.layout, shape.batch);
    memory = matrix->map_memory();
    return memory.get();
  });
  return matrix.value();
}

std::vector<AnyMatrix> Workspace::load(std::initializer_list<std::string> paths,
                                       const TypeNeeds& needs) {
  if (!needs.takes_half && options_.type && is_storage_only(*options_.type)) {
    throw UsageError(fmt::format("this operation does not run in {}; choose --type float",
                                 name_of(*options_.type)));
  }
  if (std::ranges::count(paths, "-") > 1) throw UsageError("only one file can be standard input");
  std::vector<AnyMatrix> matrices;
  for (const std::string& path : paths) {
    if (!path.empty()) matrices.push_back(read(path));
  }
  const Type type = type_for(matrices, needs);
  for (AnyMatrix& matrix : matrices) matrix = widened(matrix, type);
  return matrices;
}

void Workspace::write(const AnyMatrix& result, const formats::Labels& labels) const {
  const Mapped mapped(result, has_read_batch_);
  formats::write_file(options_.output.value_or("-"), mapped.host, labels);
  if (const std::size_t count = mapped.host.count_not_finite(); count > 0) {
    say(fmt::format(
        "the result has {} infinite or NaN entries: an input had some, or {} overflowed", count,
        name_of(result.type())));
  }
}

}  // namespace cltile::command
