// Sets an environment variable until the end of a scope.
#pragma once

#include <string>

#include "host/runtime/text.hpp"
#include "tests/support/variables.hpp"

namespace cltile::test {

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value)
      : name_(name), before_(runtime::environment(name)) {
    set_variable(name, value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set_variable(name_, before_); }

 private:
  const char* name_;
  std::string before_;
};

}  // namespace cltile::test
