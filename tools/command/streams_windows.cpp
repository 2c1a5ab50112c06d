#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "tools/command/streams.hpp"

namespace cltile::command {

void prepare_standard_streams() {
  // Text mode changes line ends, and stops reading at a Ctrl+Z. Only a console needs that.
  for (std::FILE* const stream : {stdin, stdout, stderr}) {
    if (_fileno(stream) >= 0 && !_isatty(_fileno(stream))) _setmode(_fileno(stream), _O_BINARY);
  }
  // The code page is the console's, so it is put back. That is left to the end of a pipeline, whose
  // other programs finish sooner.
  static const UINT usual_page = GetConsoleOutputCP();
  if (usual_page == CP_UTF8 || GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE)
    return;
  if (!SetConsoleOutputCP(CP_UTF8)) return;
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(usual_page);
  });
  for (const int signal : {SIGINT, SIGBREAK}) {
    std::signal(signal, [](int) {
      SetConsoleOutputCP(usual_page);
      TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    });
  }
}

}  // namespace cltile::command
