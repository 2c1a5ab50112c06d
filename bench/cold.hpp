// The first call of a fresh process with every kernel cache off.
#pragma once

#include "bench/harness/runner.hpp"

namespace cltile::benchmark {

/// The option, followed by a peer's name, that makes the program run `print_first_call`.
inline constexpr const char* first_call_option = "--first-call";

/// Starts `program` once for cltile and once for CLBlast.
Result measure_cold(const std::string& program, const Context& context, const Case& job);

/// Prints the seconds of the peer's first call on the runner's case. Throws if it was wrong.
void print_first_call(const Runner& runner, std::string_view peer);

}  // namespace cltile::benchmark
