#include "tools/formats/work_folder.hpp"

#include <uv.h>

#include <fstream>
#include <memory>
#include <sstream>

#include "host/runtime/paths.hpp"
#include "tools/formats/error.hpp"
#include "tools/formats/temporaries.hpp"

namespace cltile::formats {

WorkFolder::WorkFolder() {
  path_ = make_temporary([] {
    const std::string name = (std::filesystem::temp_directory_path() / u8"cltile-XXXXXX").string();
    uv_fs_t request;
    const int status = uv_fs_mkdtemp(nullptr, &request, name.c_str(), nullptr);
    const std::unique_ptr<uv_fs_t, void (*)(uv_fs_t*)> owner(&request, uv_fs_req_cleanup);
    if (status < 0) throw FileError(fmt::format("cannot make {}: {}", name, uv_strerror(status)));
    return std::filesystem::absolute(runtime::path_of(request.path));
  });
}

WorkFolder::~WorkFolder() { remove_temporary(path_); }

std::string WorkFolder::path(const std::string& name) const {
  return (path_ / runtime::path_of(name)).string();
}

std::string WorkFolder::read(const std::string& name) const {
  std::ostringstream contents;
  contents << std::ifstream(path_ / runtime::path_of(name), std::ios::binary).rdbuf();
  return contents.str();
}

}  // namespace cltile::formats
