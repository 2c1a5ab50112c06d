#include "tools/command/status.hpp"

#include <cltile/error.hpp>
#include <iostream>

#include "tools/formats/error.hpp"

namespace cltile::command {
namespace {

template <class Kind>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

}  // namespace

ExitStatus status_for(const std::exception& error) {
  if (is_a<SingularError>(error)) return ExitStatus::singular;
  if (is_a<UsageError>(error) || is_a<formats::FileError>(error) || is_a<InvalidArgument>(error) ||
      is_a<NotFiniteError>(error)) {
    return ExitStatus::bad_input;
  }
  return ExitStatus::failed;
}

void say(std::string_view message) { std::cerr << "cltile: " << message << '\n'; }

}  // namespace cltile::command
