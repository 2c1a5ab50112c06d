#include "tools/command/process.hpp"

#include <fmt/core.h>
#include <uv.h>
#ifndef _WIN32
#include <unistd.h>
#endif

#include <algorithm>
#include <csignal>
#include <span>
#include <sstream>
#include <stdexcept>

#include "host/runtime/paths.hpp"
#include "host/runtime/text.hpp"

namespace cltile::command {
namespace {

#ifdef _WIN32
constexpr char path_separator = ';';
constexpr const char* program_ending = ".exe";

unsigned spawn_flags() { return 0; }

// People quote a folder whose name has spaces, and cmd accepts that.
std::filesystem::path folder_of(std::string entry) {
  std::erase(entry, '"');
  return runtime::path_of(entry);
}
#else
constexpr char path_separator = ':';
constexpr const char* program_ending = "";

// libuv lets a child ignore no signal, so under nohup it needs a session of its own.
unsigned spawn_flags() {
  struct sigaction hang_up {};
  sigaction(SIGHUP, nullptr, &hang_up);
  return hang_up.sa_handler == SIG_IGN ? UV_PROCESS_DETACHED : 0;
}

std::filesystem::path folder_of(const std::string& entry) { return runtime::path_of(entry); }
#endif

int checked(int status, std::string_view action) {
  if (status >= 0) return status;
  throw std::runtime_error(fmt::format("cannot {}: {}", action, uv_strerror(status)));
}

// Calls one of libuv's file functions, and waits for it.
template <class Function, class... Arguments>
int file_call(Function function, Arguments... arguments) {
  uv_fs_t request;
  const int result = function(nullptr, &request, arguments..., nullptr);
  uv_fs_req_cleanup(&request);
  return result;
}

// Gives libuv's error code, or else whether the program succeeded.
int run_to_its_end(std::span<char*> arguments, uv_file output, const char* directory) {
  uv_stdio_container_t streams[3]{};
  for (const int stream : {1, 2}) {
    streams[stream].flags = UV_INHERIT_FD;
    streams[stream].data.fd = output;
  }
  uv_process_options_t options{};
  options.file = arguments.front();
  options.args = arguments.data();
  options.cwd = directory;
  options.flags = spawn_flags();
  options.stdio_count = static_cast<int>(std::size(streams));
  options.stdio = streams;
  options.exit_cb = [](uv_process_t* ended, std::int64_t status, int signal) {
    *static_cast<bool*>(ended->data) = status == 0 && signal == 0;
  };

  uv_loop_t loop;
  if (const int error = uv_loop_init(&loop); error < 0) return error;
  bool succeeded = false;
  uv_process_t process{};
  process.data = &succeeded;
  const int error = uv_spawn(&loop, &process, &options);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_close(reinterpret_cast<uv_handle_t*>(&process), nullptr);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return error < 0 ? error : static_cast<int>(succeeded);
}

}  // namespace

// Windows itself would first look in the working directory, where anyone's files may lie.
std::string find_tool(const std::string& name) {
  std::istringstream folders(runtime::environment("PATH"));
  for (std::string entry; std::getline(folders, entry, path_separator);) {
    const std::filesystem::path folder = folder_of(entry);
    std::string path = (folder / runtime::path_of(name + program_ending)).string();
    if (!folder.empty() && file_call(uv_fs_access, path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

std::string own_program() {
  std::string path(1 << 16, '\0');
  std::size_t size = path.size();
  checked(uv_exepath(path.data(), &size), "find this program");
  return path.substr(0, size);
}

ToolResult run_tool(std::vector<std::string> words, const WorkFolder& folder, StartIn place) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const std::string action = "run " + words.front();
  const uv_file output = checked(file_call(uv_fs_open, folder.path("output").c_str(),
                                           UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC, 0600),
                                 action);
  const int outcome = run_to_its_end(
      arguments, output, place == StartIn::work_folder ? folder.path().c_str() : nullptr);
  file_call(uv_fs_close, output);
  return {checked(outcome, action) != 0, folder.read("output")};
}

void set_variable(const char* name, const std::string& value) {
  checked(uv_os_setenv(name, value.c_str()), "set a variable");
}

}  // namespace cltile::command
