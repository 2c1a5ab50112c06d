#include "tools/formats/packed/unpack.hpp"

#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "tools/formats/packed/archive_calls.hpp"
#include "tools/formats/packed/inflate.hpp"

namespace cltile::formats {
namespace {

bool has_at(std::string_view start, std::size_t offset, std::string_view magic) {
  return start.substr(std::min(offset, start.size())).starts_with(magic);
}

/// Only the formats that it is given are enabled: for some others libarchive would run a program.
class Unpacker {
 public:
  Unpacker(std::istream& stream, std::initializer_list<int (*)(archive*)> formats)
      : stream_(stream) {
    for (const auto enable : formats) calls_.check(enable(calls_.get()));
    calls_.check(archive_read_open(calls_.get(), this, nullptr, supply, nullptr));
  }

  /// Null after the last.
  archive_entry* next_entry() {
    // libarchive converts names to the locale's encoding, and drops those that it lacks.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t usual = uselocale(utf8);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(calls_.get(), &entry);
    uselocale(usual);
    // A warning here is about a name or an attribute, not the contents.
    return calls_.check(status == ARCHIVE_WARN ? ARCHIVE_OK : status) == ARCHIVE_EOF ? nullptr
                                                                                     : entry;
  }

  std::size_t read(std::span<char> buffer) {
    return calls_.check(archive_read_data(calls_.get(), buffer.data(), buffer.size()));
  }

 private:
  static la_ssize_t supply(archive*, void* unpacker, const void** bytes) {
    Unpacker& self = *static_cast<Unpacker*>(unpacker);
    *bytes = self.block_.data();
    return self.calls_.guard([&] { return read_bytes(self.stream_, self.block_); });
  }

  std::istream& stream_;
  std::string block_ = std::string(1 << 16, '\0');
  ArchiveCalls calls_{archive_read_new(), "cannot unpack"};
};

}  // namespace

bool looks_compressed(std::string_view start) {
  return looks_like_gzip(start) || (start.starts_with("BZh") && has_at(start, 4, "1AY&SY")) ||
         start.starts_with("\3757zXZ");
}

bool looks_like_archive(std::string_view start) {
  const bool is_tar = has_at(start, 257, "ustar") && start.find('\0') != start.npos;
  return is_tar || start.starts_with("PK\3\4") || start.starts_with("PK\5\6");
}

Source decompressed(Input& input) {
  if (looks_like_gzip(input.start())) return inflated(source_of(input));
  const auto formats = {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                        archive_read_support_format_raw};
  const auto unpacker = std::make_shared<Unpacker>(input, formats);
  unpacker->next_entry();
  return std::bind_front(&Unpacker::read, unpacker);
}

void visit_members(Input& input, ExpansionLimit& limit,
                   const std::function<void(std::string name, const Source& contents)>& visit) {
  Unpacker unpacker(input,
                    {archive_read_support_format_tar, archive_read_support_format_zip_streamable});
  const Source contents = std::bind_front(&Unpacker::read, &unpacker);
  while (archive_entry* const entry = unpacker.next_entry()) {
    const char* const name = archive_entry_pathname(entry);
    // A tar file's second link to a file is regular too, but has no contents.
    if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr) {
      visit(name != nullptr ? name : "?", contents);
    }
    limit.check();
    // A member of unknown size can be skipped only by unpacking it.
    if (archive_entry_size_is_set(entry) == 0) drain(limit.unpacked(contents));
  }
}

}  // namespace cltile::formats
