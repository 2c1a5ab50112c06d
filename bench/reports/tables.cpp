#include "bench/reports/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/harness/operation.hpp"

namespace cltile::benchmark {
namespace {

std::string cell(std::optional<double> value, std::string_view unit = "") {
  return value ? rounded(*value).append(unit) : "-";
}

std::string duration_cell(std::optional<double> seconds) {
  if (!seconds) return "failed";
  if (*seconds < 1e-3) return cell(*seconds * 1e6, " µs");
  return *seconds < 1 ? cell(*seconds * 1e3, " ms") : cell(seconds, " s");
}

// The peers that get a column, in order of appearance.
Row rivals(const std::vector<const Result*>& results) {
  Row peers{names::cltile, names::fma_limit, names::bandwidth_limit};
  const auto without_column = std::ssize(peers);
  for (const Result* result : results) {
    for (const Timing& timing : result->timings) {
      if (std::ranges::find(peers, timing.peer) == peers.end()) peers.push_back(timing.peer);
    }
  }
  return {peers.begin() + without_column, peers.end()};
}

Row result_row(const Result& result, const Row& peers) {
  const Case& job = result.job;
  const auto seconds = result.seconds({names::cltile});
  const auto share = result.share_of_limit();
  Row row{std::string(name_of(job.type)),
          std::string(job.kind),
          job.shape(),
          job.layouts,
          duration_cell(seconds),
          cell(result.gflops(names::cltile)),
          seconds ? cell(result.bytes_moved / *seconds / 1e9) : "-",
          share ? fmt::format("{:.0f} %", 100 * *share) : "-"};
  for (const std::string& peer : peers) row.push_back(cell(result.speedup({peer}), "×"));
  return row;
}

Table operation_table(const Operation& operation, const Run& run) {
  std::vector<const Result*> results;
  for (const Result& result : run.results) {
    if (result.job.operation == &operation) results.push_back(&result);
  }
  Table table{.title = std::string(operation.name),
              .header = {"type", "kind", "shape", "layout", "time", "GFLOP/s", "GB/s",
                         operation.bound_by_memory ? "of bandwidth" : "of FMA limit"},
              .first_number = 4};
  const Row peers = rivals(results);
  for (const std::string& peer : peers) table.header.push_back("vs " + peer);
  for (const Result* result : results) table.rows.push_back(result_row(*result, peers));
  return table;
}

Table failure_table(const Run& run) {
  Table table{"Not timed", {"case", "contender", "reason"}};
  for (const Result& result : run.results) {
    for (const Timing& timing : result.timings) {
      if (!timing.seconds) table.rows.push_back({result.job.name(), timing.peer, timing.failure});
    }
  }
  if (run.skipped > 0) {
    table.rows.push_back({fmt::format("{} more", run.skipped), "all", "past the time limit"});
  }
  return table;
}

Table score_table(const Run& run) {
  Table table{"Targets", {"result", "job", "target", "cases", "mean", "worst", "worst case"}};
  for (const Score& score : run.scores) {
    const auto figure = [&](double value) { return score.cases > 0 ? rounded(value) : "-"; };
    table.rows.push_back({std::string(score.outcome()), score.job, score.target,
                          std::to_string(score.cases), figure(score.mean), figure(score.worst),
                          score.worst_case});
  }
  return table;
}

std::size_t letter_count(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string aligned(const Table& table) {
  std::vector<Row> rows = table.rows;
  if (!table.header.empty()) rows.insert(rows.begin(), table.header);
  std::vector<std::size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], letter_count(row[column]));
    }
  }
  std::string text = table.title + '\n';
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - letter_count(row[column]), ' ');
      text += "  " + (column < table.first_number ? row[column] + padding : padding + row[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace

std::string rounded(double value) {
  const double size = std::abs(value);
  const double magnitude = size > 0 ? std::floor(std::log10(size)) : 2;
  return fmt::format("{:.{}f}", value, static_cast<int>(std::clamp(2 - magnitude, 0.0, 6.0)));
}

Table device_table(const Run& run) {
  Table table{run.device};
  for (const auto& [label, text] : run.facts) table.rows.push_back({label, text});
  const auto add_limit = [&](const char* label, std::optional<double> rate, const char* unit) {
    if (rate) table.rows.push_back({label, cell(rate, unit)});
  };
  add_limit("FMA limit, float", run.limits.float_gflops, " GFLOP/s");
  add_limit("FMA limit, double", run.limits.double_gflops, " GFLOP/s");
  add_limit("Memory bandwidth", run.limits.gigabytes_per_second, " GB/s");
  return table;
}

std::vector<Table> result_tables(const Run& run) {
  std::vector<Table> tables{failure_table(run), score_table(run)};
  for (const Operation* operation : all_operations) {
    tables.insert(tables.end() - 2, operation_table(*operation, run));
  }
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

std::string as_text(const Run& run) {
  std::string text = aligned(device_table(run));
  for (const Table& table : result_tables(run)) text += '\n' + aligned(table);
  return text;
}

}  // namespace cltile::benchmark
