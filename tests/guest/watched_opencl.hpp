// This program defines the OpenCL functions itself and passes them on to the loader, so that a test
// can count the library's calls, follow its references and make any call fail.
#pragma once

#include <cstddef>
#include <map>
#include <string>

namespace cltile::test {

/// Watches this thread's OpenCL calls for as long as it lives.
class Watch {
 public:
  Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// Lets this many calls pass and fails the next, once. Retains and releases never fail.
  void fail_after(std::size_t calls) { countdown_ = calls + 1; }
  /// Stops that, and gives the function that failed. Empty if none did.
  std::string disarm();

  int count(const std::string& function) const;
  /// For each function, the references that it gave and that have not been released.
  std::map<std::string, int> leaks() const;

  /// For the functions themselves.
  bool should_fail(const char* function);
  void gained(const void* object, const char* function);
  void lost(const void* object);

 private:
  struct References {
    std::string source;
    int count = 0;
  };

  std::size_t countdown_ = 0;
  std::string failed_;
  std::map<std::string, int> counts_;
  std::map<const void*, References> references_;
};

}  // namespace cltile::test
