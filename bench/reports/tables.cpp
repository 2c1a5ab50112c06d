#include "bench/reports/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/harness/operation.hpp"
#include "bench/reports/printable.hpp"

namespace cltile::benchmark {
namespace {

constexpr std::size_t widest_column = 72;  // a longer cell moves only the rest of its own row

std::string percent_cell(std::optional<double> share) {
  return share ? fmt::format("{:.0f} %", 100 * *share) : "-";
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
  const auto seconds = result.seconds({names::cltile});
  Row row = case_cells(result.job);
  std::ranges::copy(time_cells(result), std::back_inserter(row));
  row.insert(row.end(), {cell(result.gflops(names::cltile)),
                         seconds ? cell(result.bytes_moved / *seconds / 1e9) : "-",
                         percent_cell(result.share_of_limit())});
  for (const std::string& peer : peers) row.push_back(cell(result.speedup({peer}), "×"));
  return row;
}

Table operation_table(const Operation& operation, const Run& run) {
  std::vector<const Result*> results;
  for (const Result& result : run.results) {
    if (result.job.operation == &operation) results.push_back(&result);
  }
  Table table{std::string(operation.name), case_headings()};
  table.first_number = table.header.size();
  table.header.insert(table.header.end(), {"time", "spread", "GFLOP/s", "GB/s", "of limit"});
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
  std::vector<std::size_t> widths(rows.empty() ? 0 : rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], std::min(letter_count(row[column]), widest_column));
    }
  }
  std::string text = printable(table.title) + '\n';
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string value = printable(row[column]);
      const std::string padding(widths[column] - std::min(letter_count(value), widths[column]),
                                ' ');
      text += "  " + (column < table.first_number ? value + padding : padding + value);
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

std::string cell(std::optional<double> value, std::string_view unit) {
  return value ? rounded(*value).append(unit) : "-";
}

std::string duration_text(double seconds) {
  if (seconds < 1e-3) return cell(seconds * 1e6, " µs");
  return seconds < 1 ? cell(seconds * 1e3, " ms") : cell(seconds, " s");
}

Row case_headings() { return {"type", "kind", "shape", "layout"}; }

Row case_cells(const Case& job) {
  return {std::string(name_of(job.type)), job.kind, job.shape(), job.layouts};
}

Row time_cells(const Result& result) {
  const auto seconds = result.seconds({names::cltile});
  if (!seconds) return {"failed", "-"};
  return {(result.was_slowed ? "*" : "") + duration_text(*seconds), percent_cell(result.spread())};
}

Table device_table(const Run& run) {
  Table table{run.device};
  for (const auto& [label, text] : run.facts) table.rows.push_back({label, text});
  const auto add_limit = [&](const char* label, std::optional<double> rate, const char* unit) {
    if (rate) table.rows.push_back({label, cell(rate, unit)});
  };
  add_limit("FMA limit, float", run.limits.float_gflops, " GFLOP/s");
  add_limit("FMA limit, double", run.limits.double_gflops, " GFLOP/s");
  add_limit("Matrix engine limit, half", run.limits.half_gflops, " GFLOP/s");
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

std::string as_text(std::span<const Table> tables, const std::vector<std::string>& warnings) {
  std::string text;
  for (const Table& table : tables) {
    if (!text.empty()) text += '\n';
    text += aligned(table);
  }
  for (const std::string& warning : warnings) text += "\nWarning: " + printable(warning) + '\n';
  return text;
}

std::string as_text(const Run& run) {
  std::vector<Table> tables = result_tables(run);
  tables.insert(tables.begin(), device_table(run));
  return as_text(tables, run.warnings);
}

}  // namespace cltile::benchmark
