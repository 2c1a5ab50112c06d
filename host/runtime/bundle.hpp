// Built programs as bytes: what `cltile compile` writes, and each file of the disk cache.
// docs/offline.md describes the format.
#pragma once

#include <cltile/device.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "host/plan/launch.hpp"

namespace cltile::runtime {

enum class ProgramFormat {
  device,     ///< from one device and driver, and for those alone
  intel_gpu,  ///< from ocloc
  spirv,
};

struct Bundle {
  ProgramFormat format = ProgramFormat::device;
  std::string sources{};  ///< `sources_digest()` of the cltile that made it
  std::string target{};   ///< `identity_of` the device, or ocloc's name for it
  std::string options{};  ///< added to each program's own
  std::map<std::string, std::string> programs{};  ///< by `program_name`

  friend bool operator==(const Bundle&, const Bundle&) = default;
};

/// 32 hexadecimal digits. It detects accidents, not forgery.
std::string digest_of(std::string_view bytes);
/// Changes with any kernel file.
std::string sources_digest();
/// The device and its driver.
std::string identity_of(const DeviceFacts& facts);
/// The kernel, its file and its build options.
std::string program_name(const plan::KernelSpec& spec);

std::string encode_bundle(const Bundle& bundle);
/// These two throw InvalidArgument with the cause, such as "it is truncated: ...".
Bundle decode_bundle(std::string_view bytes);
Bundle read_bundle(const std::filesystem::path& path);

}  // namespace cltile::runtime
