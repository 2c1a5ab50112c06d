// Built programs as bytes: what `cltile compile` writes, and each file of the disk cache.
// docs/offline.md describes the format.
#pragma once

#include <cltile/device.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "host/plan/launch.hpp"

namespace cltile::runtime {

enum class ProgramFormat {
  device,     ///< from one device and driver, and for those alone
  intel_gpu,  ///< from ocloc
  spirv,
};

struct StoredProgram {
  std::string source{};  ///< the `source_digest` of its file when it was built; empty if unknown
  std::string bytes{};

  friend bool operator==(const StoredProgram&, const StoredProgram&) = default;
};

struct Bundle {
  ProgramFormat format = ProgramFormat::device;
  std::string recipe{};   ///< what `cltile compile` was asked for; format 1 has none
  std::string target{};   ///< `identity_of` the device, or ocloc's name for it
  std::string options{};  ///< added to each program's own
  std::map<std::string, StoredProgram> programs{};  ///< by `program_name`

  friend bool operator==(const Bundle&, const Bundle&) = default;
};

/// 32 hexadecimal digits. It detects accidents, not forgery.
std::string digest_of(std::string_view bytes);
/// Of a kernel file with all that it includes. Nothing for a file that this cltile does not have.
std::optional<std::string> source_digest(std::string_view file);
/// The device and its driver.
std::string identity_of(const DeviceFacts& facts);
/// The kernel, its file and its build options.
std::string program_name(const plan::KernelSpec& spec);
/// The file in a `program_name`.
std::string_view file_of_program(std::string_view name);

std::string encode_bundle(const Bundle& bundle);
/// These two throw InvalidArgument with the cause, such as "it is truncated: ...".
Bundle decode_bundle(std::string_view bytes);
Bundle read_bundle(const std::filesystem::path& path);

}  // namespace cltile::runtime
