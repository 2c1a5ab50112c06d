#include "tools/command/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "host/runtime/text.hpp"
#include "tools/formats/temporaries.hpp"

#ifndef __GLIBC__
extern char** environ;
#endif

namespace cltile::command {

WorkFolder::WorkFolder() {
  path_ = formats::make_temporary([] {
    std::string name = std::filesystem::temp_directory_path() / "cltile-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    }
    return std::filesystem::absolute(name);
  });
}

WorkFolder::~WorkFolder() { formats::remove_temporary(path_); }

std::string WorkFolder::read(const std::string& name) const {
  std::ostringstream contents;
  contents << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return contents.str();
}

std::string find_tool(const std::string& name) {
  std::istringstream folders(runtime::environment("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    if (!folder.empty() && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

std::string& own_program() {
  static std::string name;
  return name;
}

ToolResult run_tool(std::vector<std::string> words, const WorkFolder& folder) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const std::string output = folder.path("output");

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) < 0) {
    throw std::system_error(error != 0 ? error : errno, std::generic_category(),
                            "cannot run " + words[0]);
  }
  return {status == 0, folder.read("output")};
}

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

}  // namespace cltile::command
