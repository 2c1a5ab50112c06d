#include "bench/reports/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/reports/charts.hpp"

namespace cltile::benchmark {
namespace {

// On a phone, a case's name takes a line of its own, so that its figures fit below it.
constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #222; --soft: #595959; --rule: #ddd;
        --card: #f3f6f9; --alert: #fff3d6 }
@media (prefers-color-scheme: dark) {
  :root { --paper: #16181c; --ink: #e8e8e8; --soft: #aab; --rule: #3a3e45; --card: #22262c;
          --alert: #453510 }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
       max-width: 1240px; margin: 1.5em auto; padding: 0 12px; overflow-wrap: anywhere }
h1 { font-size: 1.5em; line-height: 1.2; margin: 0 0 .3em }
h2 { font-size: 1.2em; margin: 1.6em 0 .4em }
p { color: var(--soft); max-width: 56em; margin: .3em 0 }
.warning { color: var(--ink); background: var(--alert); border-radius: 6px; padding: .5em .8em;
           margin: .6em 0 }
.headlines, .charts { display: grid; gap: 10px; align-items: start; margin: 1em 0 }
.headlines { grid-template-columns: repeat(auto-fill, minmax(max(150px, 15%), 1fr)); align-items: stretch }
.headlines div { background: var(--card); border-radius: 6px; padding: .6em .7em }
.headlines b { display: block; font-size: 1.25em }
.headlines small { display: block; color: var(--soft); font-size: 13px }
.charts { grid-template-columns: repeat(auto-fill, minmax(min(380px, 100%), 1fr)) }
svg { width: 100%; height: auto; border: 1px solid var(--rule); border-radius: 6px; box-sizing: border-box }
section { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
tr { border-bottom: 1px solid var(--rule) }
th, td { padding: .25em .7em; text-align: left; vertical-align: top; overflow-wrap: break-word }
tbody th { font-weight: normal; color: var(--soft) }
tbody tr:hover { background: var(--card) }
.figures td, .figures thead th + th { text-align: right }
.figures td { white-space: nowrap }
@media (max-width: 700px) {
  table, thead, tbody { display: block; font-size: 13px }
  tr { display: grid; grid-template-columns: repeat(auto-fit, minmax(96px, 1fr)); padding: .3em 0 }
  tr > :first-child { grid-column: 1 / -1 }
  th, td { padding: 0 2px; min-width: 0 }
  .figures tr { grid-template-columns: repeat(auto-fill, minmax(54px, 1fr)); align-items: end;
                font-size: 12px }
  .figures thead { position: sticky; top: 0; background: var(--paper) }
  .figures thead th { font-size: 11px }
  thead th:first-child { height: 0; visibility: hidden }
  section { overflow-x: visible }
}
</style>
)";

constexpr std::string_view run_legend =
    "Each time is the best of several calls, after the answer was checked, and its spread is how "
    "much longer the median call took. A ratio such as 3× means that cltile was three times as "
    "fast, and means are geometric. Layouts have an r for each row-major matrix and a c for each "
    "column-major one. The roofline's slope is the bandwidth of main memory, so a case that fits a "
    "cache can lie above it.";

bool has_figures(const Table& table) { return table.first_number < table.header.size(); }

// The cells that name a row become one heading.
std::string row_html(const Table& table, const Row& row, std::string_view tag) {
  const auto values = row.begin() + (has_figures(table) ? table.first_number : 1);
  std::string html = fmt::format("<tr><th>{}</th>",
                                 escaped(fmt::format("{}", fmt::join(row.begin(), values, " · "))));
  for (auto value = values; value != row.end(); ++value) {
    html += fmt::format("<{0}>{1}</{0}>", tag, escaped(*value));
  }
  return html + "</tr>\n";
}

std::string table_html(const Table& table) {
  std::string html = fmt::format("<h2>{}</h2>\n<section><table{}>\n", escaped(table.title),
                                 has_figures(table) ? " class=\"figures\"" : "");
  if (!table.header.empty()) html += "<thead>" + row_html(table, table.header, "th") + "</thead>\n";
  html += "<tbody>\n";
  for (const Row& row : table.rows) html += row_html(table, row, "td");
  return html + "</tbody></table></section>\n";
}

}  // namespace

std::string origin_of(const Run& run, std::string start) {
  for (const auto& [label, words] :
       {std::pair("Driver", "driver "), {"cltile", "cltile "}, {"Date", ""}}) {
    const auto fact = std::ranges::find(run.facts, label, &Facts::value_type::first);
    if (fact != run.facts.end()) start += (start.empty() ? "" : " · ") + (words + fact->second);
  }
  return start;
}

Page page_of(const Run& run) {
  Page page{.title = "cltile on " + run.device,
            .origins = {origin_of(run, "")},
            .headlines = headlines(run),
            .warnings = run.warnings,
            .legend = std::string(run_legend),
            .tables = result_tables(run)};
  for (const std::string& name : chart_names(run.cases()))
    page.charts.push_back(chart_named(name, run));
  page.tables.emplace_back(device_table(run)).title = "The device and the run";
  return page;
}

std::string as_html(const Page& page) {
  std::string html = fmt::format("{0}<title>{1}</title>\n</head>\n<body>\n<h1>{1}</h1>\n",
                                 page_head, escaped(page.title));
  for (const std::string& origin : page.origins) html += "<p>" + escaped(origin) + "</p>\n";
  html += "<div class=\"headlines\">\n";
  for (const Headline& headline : page.headlines) {
    html += fmt::format("<div>{}<b>{}</b><small>{}</small></div>\n", escaped(headline.subject),
                        escaped(headline.figure), escaped(headline.detail));
  }
  html += "</div>\n";
  for (const std::string& warning : page.warnings) {
    html += "<p class=\"warning\">" + escaped(warning) + "</p>\n";
  }
  html += "<div class=\"charts\">\n";
  for (const Chart& chart : page.charts) html += as_svg(chart);
  html += "</div>\n<p>" + escaped(page.legend) + "</p>\n";
  for (const Table& table : page.tables) html += table_html(table);
  return html + "</body>\n</html>\n";
}

}  // namespace cltile::benchmark
