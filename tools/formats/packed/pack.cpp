#include "tools/formats/packed/pack.hpp"

#include <archive_entry.h>

#include "tools/formats/packed/archive_calls.hpp"

namespace cltile::formats {
namespace {

class Packer {
 public:
  Packer(const Sink& sink, std::initializer_list<int (*)(archive*)> formats) : sink_(sink) {
    for (const auto enable : formats) calls_.check(enable(calls_.get()));
    // Harder compression takes several times as long, and gains little on digits.
    calls_.check(archive_write_set_options(calls_.get(), "compression-level=1"));
    calls_.check(archive_write_set_bytes_in_last_block(calls_.get(), 1));  // no padding
    calls_.check(archive_write_open(calls_.get(), this, nullptr, deliver, nullptr));
  }

  void pack(const std::string& member, const WriteContents& write) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), member.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    calls_.check(archive_write_header(calls_.get(), entry.get()));
    write([&](std::string_view bytes) {
      while (!bytes.empty()) {
        const std::string_view piece = bytes.substr(0, 1 << 20);
        calls_.check(archive_write_data(calls_.get(), piece.data(), piece.size()));
        bytes.remove_prefix(piece.size());
      }
    });
    calls_.check(archive_write_close(calls_.get()));
  }

 private:
  static la_ssize_t deliver(archive*, void* packer, const void* bytes, std::size_t size) {
    Packer& self = *static_cast<Packer*>(packer);
    return self.calls_.guard([&] {
      self.sink_({static_cast<const char*>(bytes), size});
      return size;
    });
  }

  const Sink& sink_;
  ArchiveCalls calls_{archive_write_new(), "cannot compress"};
};

}  // namespace

void write_gzip(const Sink& sink, const WriteContents& write) {
  Packer(sink, {archive_write_add_filter_gzip, archive_write_set_format_raw}).pack("", write);
}

void write_zip(const std::string& member, const Sink& sink, const WriteContents& write) {
  Packer(sink, {archive_write_set_format_zip}).pack(member, write);
}

}  // namespace cltile::formats
