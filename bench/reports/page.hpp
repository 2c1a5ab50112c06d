// One HTML page, with no scripts and nothing to fetch.
#pragma once

#include "bench/reports/headlines.hpp"
#include "bench/reports/svg.hpp"
#include "bench/reports/tables.hpp"

namespace cltile::benchmark {

/// In the order in which they appear. All of it is plain text.
struct Page {
  std::string title;
  std::vector<std::string> origins{};
  std::vector<Headline> headlines{};
  std::vector<std::string> warnings{};
  std::string legend{};
  std::vector<Chart> charts{};
  std::vector<Table> tables{};
};

/// `start`, and then the run's driver, version and date where it has them.
std::string origin_of(const Run& run, std::string start);

Page page_of(const Run& run);
std::string as_html(const Page& page);

}  // namespace cltile::benchmark
