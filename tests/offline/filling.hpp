// The cheapest program that there is, for tests of where programs come from.
#pragma once

#include <gmock/gmock.h>

#include <cltile/cltile.hpp>
#include <memory>
#include <string>

namespace cltile::test {

inline void expect_fill_works(const Context& context) {
  const Matrix<float> a(context, 2, 2);
  set_identity(context, a);
  EXPECT_THAT(a.download(), testing::ElementsAre(1, 0, 0, 1));
}

/// The log of a new context that does one fill, after `prepare` has had it.
inline std::string log_of_fill(ContextOptions options,
                               const std::function<void(const Context&)>& prepare = {}) {
  const auto log = std::make_shared<std::string>();
  options.log_callback = [log](std::string_view line) { *log += line; };
  const Context context(options);
  if (prepare) prepare(context);
  expect_fill_works(context);
  return *log;
}

}  // namespace cltile::test
