#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ostream>
#include <set>

#include "tools/command/check/cells.hpp"

namespace cltile::command {
namespace {

using CheckRow = std::map<Kernels, const CheckCell*>;

// The largest difference of any other family's result from CLBlast's, over its largest element.
std::string difference_from_clblast(const CheckRow& row) {
  const auto clblast = row.find(Kernels::clblast);
  if (clblast == row.end() || clblast->second->state != CheckCell::State::passed) return "-";
  const std::vector<fallback::Value>& reference = clblast->second->result;
  double largest = 0;
  for (const fallback::Value value : reference) largest = std::max(largest, std::abs(value));
  std::optional<double> difference;
  for (const auto& [family, cell] : row) {
    if (family == Kernels::clblast) continue;
    for (std::size_t i = 0; i < cell->result.size(); ++i) {
      const double apart = std::abs(cell->result[i] - reference[i]);
      if (std::isnan(apart)) return "NaN";
      difference = std::max(difference.value_or(0), apart);
    }
  }
  return difference ? fmt::format("{:.0e}", *difference / largest) : "-";
}

void print_reasons(std::ostream& out, std::span<const CheckCell> cells) {
  std::set<std::string_view> limits;
  for (const CheckCell& cell : cells) {
    if (cell.state == CheckCell::State::failed) {
      out << fmt::format("\nFAILED {}:\n```\n{}{}```\n", cell.name(), cell.reason,
                         cell.reason.ends_with('\n') ? "" : "\n");
    } else if (cell.state == CheckCell::State::unsupported && limits.insert(cell.reason).second) {
      out << fmt::format("\nn/a: {}\n", cell.reason);
    }
  }
}

}  // namespace

std::string CheckCell::name() const {
  return fmt::format("{} {} {}", exercise->name, name_of(type), name_of(family));
}

std::string CheckCell::outcome() const {
  switch (state) {
    case State::passed: return error == 0 ? "ok exact" : fmt::format("ok {:.0e}", error);
    case State::failed: return "FAILED";
    case State::unsupported: return "n/a";
    case State::not_run: break;
  }
  return "not run";
}

void print_cells(std::ostream& out, std::span<const CheckCell> cells) {
  std::set<Kernels> families;
  // By the first cell of each exercise, which keeps the order that they ran in.
  std::map<std::pair<const CheckCell*, Type>, CheckRow> rows;
  for (const CheckCell& cell : cells) {
    families.insert(cell.family);
    const CheckCell& first = *std::ranges::find(cells, cell.exercise, &CheckCell::exercise);
    rows[{&first, cell.type}][cell.family] = &cell;
  }
  const auto print_row = [&](std::string_view operation, std::string_view type, const auto& text_of,
                             std::string_view difference) {
    out << fmt::format("| {:15} | {:14} |", operation, type);
    for (const Kernels family : families) out << fmt::format(" {:8} |", text_of(family));
    out << (families.contains(Kernels::clblast) ? fmt::format(" {:12} |\n", difference) : "\n");
  };
  const auto rule = [](std::size_t width) { return std::string(width, '-'); };
  const auto heading = [](Kernels family) { return name_of(family); };
  const auto underline = [&](Kernels) { return rule(8); };
  print_row("operation", "type", heading, "from CLBlast");
  print_row(rule(15), rule(14), underline, rule(12));
  for (const auto& entry : rows) {
    const CheckRow& row = entry.second;
    const auto outcome = [&](Kernels family) {
      return row.contains(family) ? row.at(family)->outcome() : "-";
    };
    print_row(entry.first.first->exercise->name, name_of(entry.first.second), outcome,
              difference_from_clblast(row));
  }
  print_reasons(out, cells);
}

}  // namespace cltile::command
