// A place for files that another program or library reads or writes.
#pragma once

#include <filesystem>
#include <string>

namespace cltile::formats {

/// A new folder that only this user can enter. It goes, with its contents, at the end of the scope.
class WorkFolder {
 public:
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  std::string path(const std::string& name = "") const;
  /// Empty for a file that is not there.
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace cltile::formats
