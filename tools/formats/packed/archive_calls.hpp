// Calls of libarchive, with exceptions carried across its C callbacks.
#pragma once

#include <archive.h>

#include <exception>
#include <memory>
#include <new>

#include "tools/formats/error.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {

class ArchiveCalls {
 public:
  /// Owns a reader or a writer. `trouble` opens the messages of its failures.
  ArchiveCalls(archive* handle, const char* trouble)
      : trouble_(trouble), handle_(handle, archive_free) {
    if (handle == nullptr) throw std::bad_alloc();
  }

  archive* get() const { return handle_.get(); }

  /// For a callback: returns the bytes that `transfer` moved, or keeps what it threw for `check`.
  template <class Transfer>
  la_ssize_t guard(const Transfer& transfer) noexcept {
    try {
      if (!thrown_) return static_cast<la_ssize_t>(transfer());
    } catch (...) {
      thrown_ = std::current_exception();
    }
    return ARCHIVE_FATAL;
  }

  /// Returns a result that is no failure. A warning is one: that is how a wrong checksum shows.
  la_ssize_t check(la_ssize_t result) const {
    if (thrown_) std::rethrow_exception(thrown_);
    if (result >= ARCHIVE_OK) return result;
    const char* const cause = archive_error_string(get());
    throw ContentError("{}: {}", trouble_,
                       printable(cause != nullptr ? cause : "it is damaged or truncated"));
  }

 private:
  const char* trouble_;
  std::exception_ptr thrown_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;  // last, since freeing it may call back
};

}  // namespace cltile::formats
