// Between files and the device. Readers fill and writers read mapped device memory.
#pragma once

#include <cltile/context.hpp>
#include <cltile/matrix.hpp>
#include <initializer_list>
#include <string>
#include <vector>

#include "tools/command/options.hpp"

namespace cltile::command {

/// What an operation asks of the type that its files are loaded in.
struct TypeNeeds {
  /// These must fit the type, and a complex one makes it complex.
  std::vector<Scalar> scalars{};
  /// False if the operation has no half form; a half file is then loaded as float.
  bool takes_half = true;
};

class Workspace {
 public:
  explicit Workspace(const MatrixOptions& options);

  const Context& context() const { return context_; }

  /// Loads a matrix from each path that is not empty, all in one type: that of --type, or else
  /// the widest of theirs. If any is complex, all are.
  std::vector<AnyMatrix> load(std::initializer_list<std::string> paths,
                              const TypeNeeds& needs = {});

  /// Writes to the file of -o or to standard output, and says if any entry is not finite.
  void write(const AnyMatrix& result, const formats::Labels& labels = {}) const;

  /// Those of the last table that had any, kept only when the result goes to a file.
  const formats::Labels& labels() const { return labels_; }

 private:
  AnyMatrix read(const std::string& path);

  MatrixOptions options_;
  Context context_;
  formats::Labels labels_;
  std::size_t files_read_ = 0;
  bool has_read_batch_ = false;
};

}  // namespace cltile::command
