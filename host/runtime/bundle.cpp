#include "host/runtime/bundle.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cltile/error.hpp>
#include <fstream>
#include <sstream>
#include <utility>

#include "host/runtime/released_sources.hpp"
#include "host/runtime/sources.hpp"

namespace cltile::runtime {
namespace {

constexpr std::string_view bundle_magic = "cltile-bundle ";
constexpr std::uint64_t bundle_version = 2;
constexpr std::uint64_t largest_bundle = 1024 * plan::mebibyte;
constexpr std::size_t longest_bundle_header = 128;
constexpr std::size_t longest_bundle_text = 4096;
constexpr std::size_t digest_length = 32;
constexpr std::array<std::string_view, 3> format_names{"device", "intel-gpu", "spirv"};

void append_field(std::string& bytes, std::string_view field) {
  bytes += fmt::format("{} {}\n", field.size(), field);
}

class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::uint64_t number() {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) refuse();
    take(end - rest_.data(), ' ');
    return value;
  }

  std::string_view take(std::uint64_t size, char ending) {
    if (size >= rest_.size() || rest_[size] != ending) refuse();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size + 1);
    return taken;
  }

  std::string field() { return std::string(take(number(), '\n')); }

  /// A field that may be shown in a message.
  std::string text() {
    std::string value = field();
    const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
    if (value.size() > longest_bundle_text || std::ranges::any_of(value, is_control)) refuse();
    return value;
  }

  [[noreturn]] static void refuse() { throw InvalidArgument("it is truncated or malformed"); }

 private:
  std::string_view rest_;
};

struct BundleHeader {
  std::uint64_t version;
  std::string_view digest;  // of the body
};

// Needs only the first bytes, so that a wrong file is refused unread.
BundleHeader read_header(FieldReader& reader, std::uint64_t total_size) {
  const std::size_t available = reader.rest().size();
  if (!bundle_magic.starts_with(reader.rest().substr(0, bundle_magic.size()))) {
    throw InvalidArgument("it is not a bundle from `cltile compile`");
  }
  reader.take(bundle_magic.size() - 1, ' ');
  const std::uint64_t version = reader.number();
  if (version < 1 || version > bundle_version) {
    throw InvalidArgument(fmt::format("its format has version {}, but this cltile reads 1 to {}",
                                      version, bundle_version));
  }
  const std::uint64_t stated = reader.number();
  const std::string_view digest = reader.take(digest_length, '\n');
  const std::uint64_t present = total_size - (available - reader.rest().size());
  if (present != stated) {
    throw InvalidArgument(fmt::format("it is {}: {} bytes follow its header instead of {}",
                                      present < stated ? "truncated" : "damaged", present, stated));
  }
  if (total_size > largest_bundle) throw InvalidArgument("it is larger than 1 GiB");
  return {version, digest};
}

std::string source_in_first_format(std::string_view all_sources, std::string_view program) {
  for (const auto& [file, digest] : first_release_sources) {
    if (all_sources == first_release_digest && file == file_of_program(program)) {
      return std::string(digest);
    }
  }
  return "";
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// Without the #line marks, which change only what a build log says.
std::optional<std::string> source_digest(std::string_view file) {
  if (std::ranges::count(embedded_files(), file, &EmbeddedFile::path) == 0) return std::nullopt;
  std::istringstream source(expanded_source(file));
  std::string code;
  for (std::string line; std::getline(source, line);) {
    if (!line.starts_with("#line ")) code += line + '\n';
  }
  return digest_of(code);
}

std::string identity_of(const DeviceFacts& facts) {
  return fmt::format("{} ({}, {}, driver {})", facts.name, facts.platform, facts.version,
                     facts.driver);
}

std::string program_name(const plan::KernelSpec& spec) {
  return fmt::format("{} in {} with {}", spec.name(), spec.file(), spec.build_options());
}

std::string_view file_of_program(std::string_view name) {
  constexpr std::string_view before = " in ";
  const std::size_t start = name.find(before);
  if (start == std::string_view::npos) return {};
  name.remove_prefix(start + before.size());
  return name.substr(0, name.find(' '));
}

std::string encode_bundle(const Bundle& bundle) {
  std::string body;
  append_field(body, format_names.at(static_cast<std::size_t>(bundle.format)));
  append_field(body, bundle.recipe);
  append_field(body, bundle.target);
  append_field(body, bundle.options);
  for (const auto& [name, program] : bundle.programs) {
    append_field(body, name);
    append_field(body, program.source);
    append_field(body, program.bytes);
  }
  return fmt::format("{}{} {} {}\n{}", bundle_magic, bundle_version, body.size(), digest_of(body),
                     body);
}

Bundle decode_bundle(std::string_view bytes) {
  FieldReader reader(bytes);
  const auto [version, digest] = read_header(reader, bytes.size());
  if (digest != digest_of(reader.rest())) {
    throw InvalidArgument("it is damaged: its checksum does not match");
  }
  const auto format = std::ranges::find(format_names, reader.text()) - format_names.begin();
  if (format == std::ssize(format_names)) FieldReader::refuse();
  Bundle bundle{static_cast<ProgramFormat>(format), reader.field(), reader.text(), reader.text()};
  // Format 1 has the digest of all kernel files in the recipe's place.
  const std::string all_sources = version == 1 ? std::exchange(bundle.recipe, "") : "";
  while (!reader.rest().empty()) {
    std::string name = reader.text();
    StoredProgram program{version == 1 ? source_in_first_format(all_sources, name) : reader.text(),
                          reader.field()};
    if (!bundle.programs.emplace(std::move(name), std::move(program)).second) FieldReader::refuse();
  }
  return bundle;
}

Bundle read_bundle(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);  // refuses pipes and devices
  if (error) throw InvalidArgument(error.message());
  std::ifstream file(path, std::ios::binary);
  const auto first_bytes = [&](std::uintmax_t count) {
    std::string bytes(count, '\0');
    if (!file.seekg(0).read(bytes.data(), std::ssize(bytes))) {
      throw InvalidArgument("it cannot be read");
    }
    return bytes;
  };
  const std::string start = first_bytes(std::min<std::uintmax_t>(size, longest_bundle_header));
  FieldReader header(start);
  read_header(header, size);
  return decode_bundle(first_bytes(size));
}

}  // namespace cltile::runtime
