#include "bench/reports/page.hpp"

#include <fmt/core.h>

#include "bench/reports/charts.hpp"
#include "bench/reports/tables.hpp"

namespace cltile::benchmark {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 1200px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.6em } h2 { font-size: 1.2em; margin: 1.6em 0 .4em }
p { color: #555; max-width: 52em }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(480px, 100%), 1fr));
          gap: 1em; align-items: start }
svg { width: 100%; height: auto; border: 1px solid #e4e4e4; border-radius: 6px; box-sizing: border-box }
section { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .25em .8em; text-align: left; border-bottom: 1px solid #e4e4e4 }
th { border-bottom: 2px solid #bbb }
tr:hover td { background: #f2f7fb }
.number { text-align: right; white-space: nowrap }
</style>
)";

constexpr std::string_view page_legend = R"(<p>Each time is the best of several calls, after the
answer was checked. A ratio such as 3× means that cltile was three times as fast. Layouts have an r
for each row-major matrix and a c for each column-major one. The roofline's slope is the bandwidth
of main memory, so a case that fits a cache can lie above it.</p>
)";

std::string row_html(const Table& table, const Row& row, std::string_view tag) {
  std::string html = "<tr>";
  for (std::size_t column = 0; column < row.size(); ++column) {
    html +=
        fmt::format("<{0}{1}>{2}</{0}>", tag,
                    column < table.first_number ? "" : " class=\"number\"", escaped(row[column]));
  }
  return html + "</tr>\n";
}

std::string table_html(const Table& table) {
  std::string html = fmt::format("<h2>{}</h2>\n<section><table>\n", escaped(table.title));
  if (!table.header.empty()) html += row_html(table, table.header, "th");
  for (const Row& row : table.rows) html += row_html(table, row, "td");
  return html + "</table></section>\n";
}

}  // namespace

std::string as_html(const Run& run) {
  std::string html =
      fmt::format("{}<title>cltile on {}</title>\n</head>\n<body>\n<h1>cltile benchmark</h1>\n{}{}",
                  page_head, escaped(run.device), table_html(device_table(run)), page_legend);
  html += "<div class=\"charts\">\n";
  for (const std::string& name : chart_names(run)) html += as_svg(chart_named(name, run));
  html += "</div>\n";
  for (const Table& table : result_tables(run)) html += table_html(table);
  return html + "</body>\n</html>\n";
}

}  // namespace cltile::benchmark
