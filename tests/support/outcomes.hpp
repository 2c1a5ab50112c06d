// Eliminations whose failures are results, not exceptions.
#pragma once

#include "tests/support/device_matrix.hpp"

namespace cltile::test {

struct Outcomes {
  std::vector<Report> reports;
  std::vector<Cause> causes;
  std::string message;
};

/// `call` gives a batch's reports, or throws them.
template <class Call>
Outcomes outcomes_of(const Call& call) {
  try {
    const std::vector<Report> reports = call();
    return {reports, std::vector(reports.size(), Cause::none), ""};
  } catch (const MatrixError& error) {
    return {error.reports(), error.causes(), error.what()};
  }
}

}  // namespace cltile::test
