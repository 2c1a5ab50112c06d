// Every exception that cltile throws.
#pragma once

#include <cltile/c/base.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace cltile {

/// How far an inverse or a solution can be trusted: `info`, `rcond` and `error`.
using Report = cltile_report;

class CLTILE_API Error : public std::runtime_error {
 public:
  Error(cltile_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  /// What the C interface returns for this error.
  cltile_status status() const noexcept { return status_; }

 private:
  cltile_status status_;
};

/// The call was refused. It enqueued nothing and changed nothing.
class CLTILE_API InvalidArgument : public Error {
 public:
  explicit InvalidArgument(const std::string& message) : Error(CLTILE_INVALID_ARGUMENT, message) {}
};

/// The call is valid, but this device or these options cannot run it.
class CLTILE_API Unsupported : public Error {
 public:
  explicit Unsupported(const std::string& message) : Error(CLTILE_UNSUPPORTED, message) {}
};

class CLTILE_API OutOfMemory : public Error {
 public:
  explicit OutOfMemory(const std::string& message) : Error(CLTILE_OUT_OF_MEMORY, message) {}
};

/// An OpenCL call failed, or there is no device.
class CLTILE_API DeviceError : public Error {
 public:
  DeviceError(cl_int code, const std::string& message)
      : Error(CLTILE_DEVICE_ERROR, message), code_(code) {}

  cl_int code() const noexcept { return code_; }

 private:
  cl_int code_;
};

/// A kernel could not be built or loaded. The message carries the compiler's log.
class CLTILE_API BuildError : public Error {
 public:
  explicit BuildError(const std::string& message) : Error(CLTILE_BUILD_ERROR, message) {}
};

/// Verify mode found a wrong result.
class CLTILE_API VerifyError : public Error {
 public:
  explicit VerifyError(const std::string& message) : Error(CLTILE_VERIFY_FAILED, message) {}
};

/// Why a matrix has no result.
enum class Cause {
  none,
  singular,
  not_finite,
  overflow,
  underflow,
  growing_pivots,
  not_symmetric,
  not_positive_definite
};

/// Some matrices have no result. The rest of their batch was still processed.
class CLTILE_API MatrixError : public Error {
 public:
  MatrixError(cltile_status status, const std::string& message, std::vector<Report> reports,
              std::vector<Cause> causes)
      : Error(status, message),
        batch_(std::make_shared<Batch>(Batch{std::move(reports), std::move(causes)})) {}

  /// One of each for every matrix of the batch, from `invert`, `solve` and `factor`.
  const std::vector<Report>& reports() const noexcept { return batch_->reports; }
  const std::vector<Cause>& causes() const noexcept { return batch_->causes; }

 private:
  struct Batch {
    std::vector<Report> reports;
    std::vector<Cause> causes;
  };
  std::shared_ptr<const Batch> batch_;  // shared, so that a copy cannot throw
};

/// A NaN or an infinity stood where an answer needs numbers.
class CLTILE_API NotFiniteError : public MatrixError {
 public:
  explicit NotFiniteError(const std::string& message, std::vector<Report> reports = {},
                          std::vector<Cause> causes = {})
      : MatrixError(CLTILE_NOT_FINITE, message, std::move(reports), std::move(causes)) {}
};

/// An elimination failed. The message and `causes` say why.
class CLTILE_API SingularError : public MatrixError {
 public:
  SingularError(const std::string& message, std::vector<Report> reports,
                std::vector<Cause> causes = {})
      : MatrixError(CLTILE_SINGULAR, message, std::move(reports), std::move(causes)) {}
};

}  // namespace cltile
