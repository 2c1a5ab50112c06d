// Running other programs, with no shell between.
#pragma once

#include <string>
#include <vector>

#include "tools/formats/work_folder.hpp"

namespace cltile::command {

using formats::WorkFolder;

enum class StartIn { current_folder, work_folder };

struct ToolResult {
  bool succeeded = false;
  std::string output;  ///< both streams
};

/// Empty where PATH has no such program.
std::string find_tool(const std::string& name);

/// The path of this program.
std::string own_program();

/// The first word is a path, as from `find_tool`. The tool gets no input.
ToolResult run_tool(std::vector<std::string> words, const WorkFolder& folder,
                    StartIn place = StartIn::current_folder);

/// Not while another thread runs.
void set_variable(const char* name, const std::string& value);

}  // namespace cltile::command
