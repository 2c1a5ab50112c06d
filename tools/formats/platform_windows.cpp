#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <vector>

#include "tools/formats/platform.hpp"

namespace cltile::formats::platform {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

// Unlike fopen, this lets the file be removed while it is open.
HANDLE open_handle(const fs::path& path, DWORD access, DWORD disposition) {
  return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                     nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
}

std::FILE* open_file(const fs::path& path, DWORD disposition, std::error_code& error) {
  HANDLE handle = open_handle(path, GENERIC_WRITE, disposition);
  if (handle == INVALID_HANDLE_VALUE) {
    error = last_error();
    return nullptr;
  }
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_WRONLY);
  std::FILE* const file = descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
  if (file == nullptr) error = std::make_error_code(std::errc::too_many_files_open);
  return file;
}

// Empty on a file system that has none.
std::vector<char> access_list_of(const fs::path& path, std::error_code& error) {
  DWORD size = 0;
  GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  if (GetLastError() == ERROR_NOT_SUPPORTED || GetLastError() == ERROR_INVALID_FUNCTION) return {};
  std::vector<char> list(size);
  if (!GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size)) {
    error = last_error();
  }
  return list;
}

void (*registered_clean_up)() = nullptr;
void (*earlier_handlers[NSIG])(int);

// Windows runs a signal's handler on a new thread, which may do anything.
void clean_up_and_end(int signal) {
  registered_clean_up();
  const auto earlier = earlier_handlers[signal];
  if (earlier != SIG_DFL && earlier != SIG_IGN) earlier(signal);
  TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

}  // namespace

std::optional<fs::path> follow_links(fs::path path) {
  std::error_code ignored;
  if (fs::absolute(path, ignored).native().starts_with(LR"(\\.\)")) return std::nullopt;
  const DWORD attributes = GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
    return path;
  }
  // MinGW's std::filesystem knows no links.
  HANDLE handle = open_handle(path, 0, OPEN_EXISTING);
  if (handle == INVALID_HANDLE_VALUE) return std::nullopt;  // opening it will tell why
  constexpr DWORD longest = 32768;
  std::wstring target(longest, L'\0');
  target.resize(GetFinalPathNameByHandleW(handle, target.data(), longest, 0) % longest);
  CloseHandle(handle);
  return target.empty() ? path : fs::path(target);
}

std::FILE* open_existing(const fs::path& path, std::error_code& error) {
  return open_file(path, OPEN_EXISTING, error);
}

std::FILE* open_new(const fs::path& path, std::error_code& error) {
  return open_file(path, CREATE_NEW, error);
}

std::error_code write_error() {
  // The C library calls a closed pipe an invalid argument.
  const bool is_closed =
      errno == EINVAL && (_doserrno == ERROR_NO_DATA || _doserrno == ERROR_PIPE_NOT_CONNECTED);
  return {is_closed ? EPIPE : errno, std::generic_category()};
}

void copy_permissions(const fs::path& from, const fs::path& to, std::error_code& error) {
  std::vector<char> wanted = access_list_of(from, error);
  if (error || wanted == access_list_of(to, error)) return;
  if (!SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, wanted.data())) error = last_error();
}

void call_before_ending(void (*clean_up)()) {
  registered_clean_up = clean_up;
  // Closing the console raises SIGBREAK too.
  for (const int signal : {SIGINT, SIGBREAK}) {
    earlier_handlers[signal] = std::signal(signal, clean_up_and_end);
  }
}

}  // namespace cltile::formats::platform
