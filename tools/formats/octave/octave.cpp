#include "tools/formats/octave/octave.hpp"

#include <functional>
#include <numeric>
#include <string>

#include "tools/formats/choice.hpp"
#include "tools/formats/octave/octave_matrix.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

bool is_octave_string(std::string_view type) {
  take_prefix(type, "null_");
  return type == "string" || type == "sq_string";
}

/// These say with `# length:` how many variables follow as their parts.
bool has_named_parts(std::string_view type) {
  return type == "scalar struct" || type == "struct" || type == "class" ||
         type == "function handle";
}

std::size_t product_of(const std::vector<std::size_t>& sides) {
  return std::accumulate(sides.begin(), sides.end(), std::size_t{1}, std::multiplies());
}

/// Offers each matrix of a file to a choice. Parts of a variable look like variables themselves.
class VariableWalk {
 public:
  VariableWalk(Lines& lines, Choice& choice, Destination& destination)
      : lines_(lines), choice_(choice), destination_(destination) {}

  void visit_all() {
    while (find_variable()) visit("", true, 0);
  }

 private:
  bool find_variable() {
    while (!lines_.at_end()) lines_.skip_line();
    return !lines_.peek().empty();
  }

  void visit(const std::string& prefix, bool is_listed, std::size_t depth) {
    const std::string name = prefix + std::string(*lines_.take("name"));
    std::string type = take_type();
    if (type == "lazy_index" && find_variable()) {  // what `find` returns: a matrix, wrapped
      lines_.skip_line();
      type = take_type();
    }
    if (const std::optional<OctaveType> numeric = numeric_octave_type(type)) {
      if (!is_listed) return;
      return choice_.offer(name, [&] { read_octave_matrix(lines_, *numeric, destination_); });
    }
    if (is_listed) choice_.pass_over(name, type);
    if (is_octave_string(type)) return skip_strings();
    if (depth == deepest_nesting) throw ContentError(lines_.number(), "the nesting is too deep");
    for (std::size_t left = count_parts(type); left > 0; --left) {
      if (!find_variable()) throw ContentError(lines_.number(), "the file is truncated");
      visit(name + '.', is_listed && type == "scalar struct", depth + 1);
    }
  }

  std::string take_type() {
    std::string_view type = lines_.take("type").value_or("");
    if (type.empty()) throw ContentError(lines_.number(), "the variable has no \"# type:\"");
    take_prefix(type, "global ");
    return std::string(type);
  }

  void skip_strings() {
    if (octave_value(lines_.peek(), "ndims")) {
      return lines_.skip_string(product_of(lines_.take_sides()));
    }
    lines_.take("elements");
    while (octave_value(lines_.peek(), "length")) lines_.skip_string(lines_.take_count("length"));
  }

  std::size_t count_parts(std::string_view type) {
    if (type == "cell") return product_of(lines_.take_sides());
    for (; has_named_parts(type) && !lines_.at_end(); lines_.skip_line()) {
      if (octave_value(lines_.peek(), "length")) return lines_.take_count("length");
    }
    return 0;
  }

  static constexpr std::size_t deepest_nesting = 100;

  OctaveLines lines_;
  Choice& choice_;
  Destination& destination_;
};

}  // namespace

bool looks_like_octave(std::string_view text) {
  bool is_signed = false;
  for (bool follows_name = false; !text.empty();) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty()) continue;
    if (line.find_first_of("#%") != 0) break;
    if (const auto type = octave_value(line, "type"); type && follows_name) {
      // Other programs' comments can have a name and a type too.
      return is_signed || numeric_octave_type(*type) || is_octave_string(*type) ||
             has_named_parts(*type) || type == "cell";
    }
    is_signed |= line.find("Created by Octave") != line.npos;
    follows_name = octave_value(line, "name").has_value();
  }
  return false;
}

void read_octave(Lines& lines, std::string_view wanted, Destination& destination) {
  Choice choice(wanted, destination);
  VariableWalk(lines, choice, destination).visit_all();
  choice.finish();
}

}  // namespace cltile::formats
