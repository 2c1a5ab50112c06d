#include "tools/formats/packed/unpack.hpp"

#include <archive_entry.h>
#include <utf8.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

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

// libarchive converts names to the locale's encoding, and drops those that it lacks.
#ifdef _WIN32

int read_member_header(archive* reader, archive_entry** entry) {
  return archive_read_next_header(reader, entry);
}

// The "C" locale there is Latin-1. A name of a stated encoding is whole in its wide form, and any
// other has a byte in each wide character.
std::string name_of_member(archive_entry* entry) {
  const wchar_t* const name = archive_entry_pathname_w(entry);
  const std::wstring_view wide = name != nullptr ? name : L"?";
  std::string text(wide.size(), '\0');
  std::ranges::transform(wide, text.begin(), [](wchar_t unit) {
    return static_cast<char>(std::min<wchar_t>(unit, 0xff));  // 0xff is never in UTF-8
  });
  if (utf8::is_valid(text.begin(), text.end())) return text;
  text.clear();
  try {
    utf8::utf16to8(wide.begin(), wide.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    text += '?';
  }
  return text;
}

#else

#ifdef __APPLE__
constexpr const char* unicode_locale = "UTF-8";
#else
constexpr const char* unicode_locale = "C.UTF-8";
#endif

int read_member_header(archive* reader, archive_entry** entry) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, unicode_locale, nullptr);
  const locale_t usual = uselocale(unicode);
  const int status = archive_read_next_header(reader, entry);
  uselocale(usual);
  return status;
}

std::string name_of_member(archive_entry* entry) {
  const char* const name = archive_entry_pathname(entry);
  return name != nullptr ? name : "?";
}

#endif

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
    archive_entry* entry = nullptr;
    const int status = read_member_header(calls_.get(), &entry);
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
    // A tar file's second link to a file is regular too, but has no contents.
    if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr) {
      visit(name_of_member(entry), contents);
    }
    limit.check();
    // A member of unknown size can be skipped only by unpacking it.
    if (archive_entry_size_is_set(entry) == 0) drain(limit.unpacked(contents));
  }
}

}  // namespace cltile::formats
