// Running other programs, with no shell between.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cltile::command {

/// A new folder that only this user can enter. It goes, with its contents, at the end of the scope.
class WorkFolder {
 public:
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  std::string path(const std::string& name = "") const { return (path_ / name).string(); }
  /// Empty for a file that is not there.
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

struct ToolResult {
  bool succeeded = false;
  std::string output;  ///< both streams
};

/// Empty where PATH has no such program.
std::string find_tool(const std::string& name);

/// How this program was started, which `main` sets.
std::string& own_program();

/// The first word is a path, or a name to look for in PATH.
ToolResult run_tool(std::vector<std::string> words, const WorkFolder& folder);

/// Not while another thread runs.
void set_variable(const char* name, const std::string& value);

}  // namespace cltile::command
