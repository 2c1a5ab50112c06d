#include "tools/formats/choice.hpp"

#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

constexpr std::size_t most_listed_names = 50;

}  // namespace

void Choice::Names::add(const std::string& name) {
  if (++count <= most_listed_names) text += count == 1 ? name : ", " + name;
}

std::string Choice::Names::listed() const {
  if (count <= most_listed_names) return text;
  return fmt::format("{} and {} more", text, count - most_listed_names);
}

void Choice::offer(std::string_view name, const std::function<void()>& read) {
  matrices_.add(printable(name));
  if (matrices_.count == 1) example_ = matrices_.text;
  if ((!wanted_.empty() && name != wanted_) || ++matches_ > 1) return;
  try {
    read();
  } catch (const std::runtime_error&) {
    fault_ = std::current_exception();
  }
}

void Choice::pass_over(std::string_view name, std::string_view kind) {
  others_.add(fmt::format("{} ({})", printable(name), printable(kind)));
  if (!wanted_.empty() && name == wanted_) kind_of_wanted_ = printable(kind);
}

void Choice::finish() const {
  if (matches_ == 1) {
    rethrow_fault();
    if (wanted_.empty() && others_.count > 0) {
      destination_.note(fmt::format("read {}, its only matrix", example_));
    }
    return;
  }
  if (matrices_.count == 0) {
    throw ContentError("the file holds no matrix{}{}", others_.count > 0 ? ", only " : "",
                       others_.listed());
  }
  if (wanted_.empty()) {
    throw ContentError("the file holds {} matrices: {}; name one, as in {}:{}", matrices_.count,
                       matrices_.listed(), destination_.name(), example_);
  }
  if (matches_ > 1) {
    throw ContentError("the file holds {} matrices named {}; save only one", matches_, wanted_);
  }
  throw ContentError("{}; the file's matrices are: {}",
                     kind_of_wanted_.empty()
                         ? fmt::format("nothing is named {}", wanted_)
                         : fmt::format("{} is a {}, not a matrix", wanted_, kind_of_wanted_),
                     matrices_.listed());
}

void Choice::rethrow_fault() const {
  if (fault_) std::rethrow_exception(fault_);
}

}  // namespace cltile::formats
