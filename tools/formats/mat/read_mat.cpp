#include <matio.h>

#include <memory>
#include <utility>

#include "tools/formats/choice.hpp"
#include "tools/formats/mat/mat.hpp"
#include "tools/formats/mat/mat_values.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

/// libmatio reports some failures only to its log, which is global.
thread_local std::string matio_complaint;

// NOLINTNEXTLINE(readability-non-const-parameter): libmatio's signature
void keep_complaint(int level, char* message) {
  if (level <= (MATIO_LOG_LEVEL_CRITICAL) && matio_complaint.empty()) matio_complaint = message;
}

void require_of_matio(bool condition) {
  if (condition) return;
  const std::string_view cause = matio_complaint;
  throw ContentError("the file is truncated or damaged{}{}", cause.empty() ? "" : ": ",
                     printable(cause.substr(0, cause.find('\n'))));
}

/// Empty for a class that holds numbers.
std::string_view other_kind(matio_classes kind) {
  if (kind >= MAT_C_SPARSE && kind <= MAT_C_UINT64) return "";
  switch (kind) {
    case MAT_C_CELL: return "cell";
    case MAT_C_STRUCT: return "struct";
    case MAT_C_CHAR: return "string";
    default: return "MATLAB object";
  }
}

class MatFile {
 public:
  MatFile(const std::string& path, MatVersion version) : version_(version) {
    if (version.kind != MatVersion::hdf5) records_.emplace(path, version);
    matio_complaint.clear();
    Mat_LogInitFunc("cltile", keep_complaint);
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (!file_ && matio_complaint.starts_with("No HDF5 support")) {
      throw ContentError(
          "this build of cltile reads no .mat file of version 7.3; save it with -v7");
    }
    require_of_matio(file_ != nullptr);
  }

  /// Reads names and sizes, but no values yet.
  void offer_variables(Choice& choice) {
    for (std::size_t record = 0; !records_ || record < records_->count(); ++record) {
      const std::shared_ptr<matvar_t> variable(Mat_VarReadNextInfo(file_.get()), Mat_VarFree);
      if (!variable) return require_of_matio(!records_ && matio_complaint.empty());
      // Objects, such as tables, and MATLAB's own data on them have no name.
      if (variable->name == nullptr || *variable->name == 0) {
        if (variable->class_type != MAT_C_UINT8) choice.pass_over("?", other_kind(MAT_C_OPAQUE));
        continue;
      }
      offer(variable->name, {variable, variable.get(), record}, choice);
    }
  }

  void read_chosen(ExpansionLimit& limit, Destination& destination) {
    matvar_t& variable = *chosen_.part;
    const bool is_sparse = variable.class_type == MAT_C_SPARSE;
    const Shape shape = destination.checked(chosen_shape(), ContentError::no_line);
    if (version_.kind == MatVersion::v5) {
      limit.grant(shape.count());
      records_->check(chosen_.record, is_sparse ? 0 : shape.count(),
                      !is_sparse && &variable == chosen_.whole.get(), limit);
    }
    if (shape.count() == 0) return void(destination.create(shape, ContentError::no_line));
    matio_complaint.clear();
    require_of_matio(Mat_VarReadDataAll(file_.get(), &variable) == 0 && matio_complaint.empty());
    // Only now does libmatio know whether a sparse matrix of version 4 is complex.
    copy_mat_values(variable, destination.create(chosen_shape(), ContentError::no_line));
  }

 private:
  /// A variable, or a field somewhere inside it.
  struct Part {
    std::shared_ptr<matvar_t> whole;
    matvar_t* part = nullptr;
    std::size_t record = 0;
  };

  void offer(const std::string& name, const Part& found, Choice& choice) {
    matvar_t* const part = found.part;
    const std::string_view kind = other_kind(part->class_type);
    if (kind.empty()) return choice.offer(name, [&] { chosen_ = found; });
    choice.pass_over(name, kind);
    if (part->class_type != MAT_C_STRUCT || part->rank != 2 || part->dims[0] != 1 ||
        part->dims[1] != 1)
      return;
    char* const* const names = Mat_VarGetStructFieldnames(part);
    for (unsigned i = 0; names != nullptr && i < Mat_VarGetNumberOfFields(part); ++i) {
      matvar_t* const field =
          part->data != nullptr ? Mat_VarGetStructFieldByIndex(part, i, 0) : nullptr;
      if (field == nullptr || names[i] == nullptr) continue;
      offer(name + '.' + names[i], {found.whole, field, found.record}, choice);
    }
  }

  Shape chosen_shape() {
    const matvar_t& variable = *chosen_.part;
    require_of_matio(variable.dims != nullptr && variable.rank > 0);
    const Type real = variable.class_type == MAT_C_SINGLE ? Type::float32 : Type::float64;
    const bool has_triplets =
        version_.kind == MatVersion::v4 && variable.class_type == MAT_C_SPARSE;
    return shape_of_pages(variable.isComplex != 0 ? complex_type(real) : real,
                          has_triplets ? records_->sparse_sides(chosen_.record)
                                       : std::vector(variable.dims, variable.dims + variable.rank));
  }

  MatVersion version_;
  std::optional<MatRecords> records_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
  Part chosen_;
};

}  // namespace

void read_mat(const std::string& path, MatVersion version, std::string_view wanted,
              ExpansionLimit& limit, Destination& destination) {
  MatFile file(path, version);
  Choice choice(wanted, destination);
  file.offer_variables(choice);
  choice.finish();
  file.read_chosen(limit, destination);
}

}  // namespace cltile::formats
