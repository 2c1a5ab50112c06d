#include "bench/reports/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bench/harness/operation.hpp"
#include "bench/reports/charts.hpp"

namespace cltile::benchmark {
namespace {

constexpr double least_spread = 0.05;  // two idle runs differ by this much

std::string letter_of(std::size_t run) { return {static_cast<char>('A' + run)}; }

/// One case, with its result in each run or null.
struct Match {
  const Case* job;
  std::vector<const Result*> results;

  /// How many times as fast as A the run was.
  std::optional<double> ratio(std::size_t run) const {
    if (results[0] == nullptr || results[run] == nullptr) return {};
    const auto first = results[0]->seconds({names::cltile});
    const auto other = results[run]->seconds({names::cltile});
    return first && other ? std::optional(*first / *other) : std::nullopt;
  }

  std::string ratio_cell(std::size_t run) const {
    const std::optional<double> speed = ratio(run);
    if (!speed) return "-";
    const double spread = std::max(
        {least_spread, results[0]->spread().value_or(0), results[run]->spread().value_or(0)});
    return (std::max(*speed, 1 / *speed) <= 1 + spread ? "≈" : "") + cell(speed, "×");
  }
};

std::vector<Match> matches_of(std::span<const NamedRun> runs) {
  std::vector<Match> matches;
  std::map<std::string, std::size_t> places;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Result& result : runs[run].run.results) {
      Case job = result.job;
      if (job.is_plain()) job.kind = kinds::square;  // --shape 256 is the listed square too
      const auto [place, is_new] = places.try_emplace(job.name(), matches.size());
      if (is_new) matches.push_back({&result.job, std::vector<const Result*>(runs.size())});
      matches[place->second].results[run] = &result;
    }
  }
  return matches;
}

Table runs_table(std::span<const NamedRun> runs) {
  Table table{"Runs", {""}, {{"File"}, {"Device"}}};
  std::map<std::string, std::size_t> rows;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    table.header.push_back(letter_of(run));
    table.rows[0].push_back(runs[run].file);
    table.rows[1].push_back(runs[run].run.device);
    for (const Row& fact : device_table(runs[run].run).rows) {
      const auto [row, is_new] = rows.try_emplace(fact[0], table.rows.size());
      if (is_new) table.rows.emplace_back(runs.size() + 1, "-")[0] = fact[0];
      table.rows[row->second][run + 1] = fact[1];
    }
  }
  return table;
}

Table compared_table(const Operation& operation, std::span<const Match> matches, std::size_t runs) {
  Table table{std::string(operation.name), case_headings()};
  table.first_number = table.header.size();
  for (std::size_t run = 0; run < runs; ++run) {
    table.header.insert(table.header.end(), {letter_of(run), "spread"});
    if (run > 0) table.header.push_back(letter_of(run) + " vs A");
  }
  for (const Match& match : matches) {
    if (match.job->operation != &operation) continue;
    Row& row = table.rows.emplace_back(case_cells(*match.job));
    for (std::size_t run = 0; run < runs; ++run) {
      const Row times = match.results[run] ? time_cells(*match.results[run]) : Row{"-", "-"};
      row.insert(row.end(), times.begin(), times.end());
      if (run > 0) row.push_back(match.ratio_cell(run));
    }
  }
  return table;
}

// Of one operation, or of all if that is null.
std::vector<double> ratios_of(std::span<const Match> matches, std::size_t run,
                              const Operation* operation) {
  std::vector<double> ratios;
  for (const Match& match : matches) {
    const auto ratio = match.ratio(run);
    if (ratio && (operation == nullptr || match.job->operation == operation)) {
      ratios.push_back(*ratio);
    }
  }
  return ratios;
}

void add_ratios(Page& page, std::span<const Match> matches, std::size_t run) {
  const std::string subject = letter_of(run) + " vs A";
  const std::vector<double> all = ratios_of(matches, run, nullptr);
  if (all.empty()) {
    page.warnings.push_back(fmt::format(
        "A and {} timed no case in common. Run both with the same options.", letter_of(run)));
    return;
  }
  page.headlines.push_back(ratio_headline(subject, all));
  for (const Operation* operation : all_operations) {
    const std::vector<double> ratios = ratios_of(matches, run, operation);
    if (ratios.empty() || ratios.size() == all.size()) continue;
    page.headlines.push_back(
        ratio_headline(fmt::format("{}, {}", subject, operation->name), ratios));
  }
}

// Each run's line is the first of its own chart of that name, where that line is cltile's.
std::vector<Chart> compared_charts(std::span<const NamedRun> runs, std::span<const Match> matches) {
  std::vector<Case> cases(matches.size());
  std::ranges::transform(matches, cases.begin(), [](const Match& match) { return *match.job; });
  std::vector<std::string> titles = chart_names(cases);
  std::erase(titles, roofline_name);
  std::vector<Chart> charts;
  for (const std::string& title : titles) {
    Chart merged;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const Chart own = chart_named(title, runs[run].run);
      const auto line = std::ranges::find(own.series, names::cltile, &Series::name);
      if (line == own.series.end()) continue;
      if (merged.series.empty()) merged = {own.title, "", own.x_label, own.y_label};
      merged.series.push_back(
          {fmt::format("{}: {}", letter_of(run), runs[run].file), Mark::line, run, line->points});
    }
    if (!merged.series.empty()) charts.push_back(std::move(merged));
  }
  return charts;
}

}  // namespace

Page comparison_page(std::span<const NamedRun> runs) {
  const std::vector<Match> matches = matches_of(runs);
  Page page{.title = "cltile: runs compared",
            .legend =
                "Each time is cltile's best call, and its spread is how much longer the median "
                "call took. A ratio of 2× means that a run was twice as fast as A, and ≈ marks one "
                "that the spreads could explain. Means are geometric.",
            .charts = compared_charts(runs, matches)};
  for (std::size_t run = 0; run < runs.size(); ++run) {
    page.origins.push_back(fmt::format("{} is {}: {}", letter_of(run), runs[run].file,
                                       origin_of(runs[run].run, runs[run].run.device)));
    for (const std::string& warning : runs[run].run.warnings) {
      page.warnings.push_back(fmt::format("{}: {}", letter_of(run), warning));
    }
    if (run > 0) add_ratios(page, matches, run);
  }
  for (const Operation* operation : all_operations) {
    Table table = compared_table(*operation, matches, runs.size());
    if (!table.rows.empty()) page.tables.push_back(std::move(table));
  }
  page.tables.push_back(runs_table(runs));
  return page;
}

std::string comparison_text(std::span<const NamedRun> runs) {
  Page page = comparison_page(runs);
  std::rotate(page.tables.begin(), page.tables.end() - 1, page.tables.end());
  Table summary{"Speed, as a multiple of A's"};
  for (const Headline& headline : page.headlines) {
    summary.rows.push_back({headline.subject, headline.figure, headline.detail});
  }
  if (!summary.rows.empty()) page.tables.push_back(summary);
  return as_text(page.tables, page.warnings);
}

}  // namespace cltile::benchmark
