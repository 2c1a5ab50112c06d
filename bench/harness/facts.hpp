// What a run records about where, when and how it was made.
#pragma once

#include <cltile/context.hpp>

#include "bench/harness/result.hpp"
#include "bench/harness/settings.hpp"

namespace cltile::benchmark {

Facts facts_of_run(const Context& context, const std::string& command);

/// The command, with the options that differ from its defaults. It leaves out the output files,
/// whose paths often hold the user's name.
std::string command_line(std::string command, Settings settings, Settings defaults);

/// " --name value", in quotes if a POSIX shell would interpret the value.
std::string option_words(std::string_view name, std::string_view value);

}  // namespace cltile::benchmark
