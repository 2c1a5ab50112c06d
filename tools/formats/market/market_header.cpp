#include "tools/formats/market/market_header.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

#include "tools/formats/error.hpp"
#include "tools/formats/number.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

template <class Meaning>
Meaning take_keyword(std::string_view& banner, std::size_t line, std::string_view what,
                     std::initializer_list<std::pair<std::string_view, Meaning>> keywords) {
  const std::string word = lower_case(take_word(banner));
  std::string known;
  for (const auto& [keyword, meaning] : keywords) {
    if (word == keyword) return meaning;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", keyword);
  }
  throw ContentError(line, "the banner's {} is {}, not one of: {}", what, excerpt(word), known);
}

MarketHeader parse_banner(std::string_view banner, std::size_t line) {
  using enum MarketHeader::Field;
  using enum MarketHeader::Symmetry;
  MarketHeader header;
  take_word(banner);
  take_keyword<bool>(banner, line, "object", {{"matrix", true}});
  header.is_coordinate =
      take_keyword<bool>(banner, line, "format", {{"array", false}, {"coordinate", true}});
  header.field = take_keyword<MarketHeader::Field>(banner, line, "field",
                                                   {{"real", real},
                                                    {"double", real},
                                                    {"integer", real},
                                                    {"unsigned-integer", real},
                                                    {"complex", complex},
                                                    {"pattern", pattern}});
  header.symmetry = take_keyword<MarketHeader::Symmetry>(banner, line, "symmetry",
                                                         {{"general", general},
                                                          {"symmetric", symmetric},
                                                          {"skew-symmetric", skew},
                                                          {"hermitian", hermitian}});
  if (header.field == pattern && !header.is_coordinate) {
    throw ContentError(line, "a pattern matrix must be in coordinate format");
  }
  return header;
}

void parse_sizes(std::string_view text, std::size_t line, MarketHeader& header) {
  std::string_view rest = text;
  const auto rows = parse_count(take_word(rest));
  const auto cols = parse_count(take_word(rest));
  const auto entries = parse_count(header.is_coordinate ? take_word(rest) : "0");
  if (!rows || !cols || !entries || !trimmed(rest).empty()) {
    throw ContentError(line, "the size line must give the {}, but it is {}",
                       header.is_coordinate ? "rows, columns and entries" : "rows and columns",
                       excerpt(text));
  }
  if (header.symmetry != MarketHeader::Symmetry::general && *rows != *cols) {
    throw ContentError(line, "a matrix with a symmetry must be square, but this is {}×{}", *rows,
                       *cols);
  }
  header.rows = *rows;
  header.cols = *cols;
  header.listed_entries = *entries;
}

}  // namespace

bool starts_with_banner(std::string_view text) {
  constexpr std::string_view word = "%matrixmarket";
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.starts_with("%%")) text.remove_prefix(1);
  return lower_case(text.substr(0, word.size())) == word;
}

MarketHeader read_market_header(Lines& lines) {
  std::optional<MarketHeader> header;
  while (const std::optional<std::string_view> next = lines.next()) {
    const std::string_view line = trimmed(*next);
    if (!header && starts_with_banner(line)) header = parse_banner(line, lines.number());
    if (is_market_comment(line)) continue;
    if (!header) break;
    parse_sizes(line, lines.number(), *header);
    return *header;
  }
  if (header) throw ContentError(lines.number(), "the file is truncated before its size line");
  throw ContentError(std::max<std::size_t>(lines.number(), 1),
                     "a Matrix Market file must start with a %%MatrixMarket banner");
}

}  // namespace cltile::formats
