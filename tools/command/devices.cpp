// cltile devices
#include "tools/command/devices.hpp"

#include <fmt/format.h>

#include <cltile/device.hpp>
#include <cltile/error.hpp>
#include <cltile/precision.hpp>
#include <iostream>
#include <memory>

#include "tools/command/subcommand.hpp"

namespace cltile::command {
namespace {

struct DevicesArguments {
  std::string device;
  bool json = false;
};

// A device that cannot run the probes is still listed, with the reason.
struct Measurement {
  Precision precision{};
  std::string failure{};
};

Measurement measure(std::size_t index, const DeviceFacts& facts) {
  try {
    return {measure_precision(Context(ContextOptions{.device = std::to_string(index)}))};
  } catch (const Error& error) {
    Measurement failed{.failure = error.what()};
    failed.precision.emulates_double = !facts.fp64.supported;
    return failed;
  }
}

nlohmann::ordered_json measured_json(const FormatPrecision& found) {
  if (found.supported == 0) return nullptr;
  return {{"denormals", found.keeps_denormals != 0},
          {"fused_multiply_add", found.fused_multiply_add != 0},
          {"contracts", found.contracts != 0},
          {"division_ulps", found.division_ulps}};
}

nlohmann::ordered_json format_json(const FormatClaims& claims, const FormatPrecision& found) {
  return {{"supported", claims.supported},
          {"denormals", claims.denormals},
          {"fused_multiply_add", claims.fused_multiply_add},
          {"vector_width", claims.vector_width},
          {"measured", measured_json(found)}};
}

nlohmann::ordered_json device_json(std::size_t index, const DeviceFacts& facts, bool is_default) {
  const auto [precision, failure] = measure(index, facts);
  return {{"index", index},
          {"default", is_default},
          {"name", facts.name},
          {"platform", facts.platform},
          {"driver", facts.driver},
          {"version", facts.version},
          {"kind", name_of(facts.kind)},
          {"vendor", name_of(facts.vendor)},
          {"compute_units", facts.compute_units},
          {"clock_mhz", facts.clock_mhz},
          {"max_group_size", facts.max_group_size},
          {"local_memory", facts.local_memory},
          {"global_memory", facts.global_memory},
          {"max_allocation", facts.max_allocation},
          {"address_bits", facts.address_bits},
          {"shares_host_memory", facts.shares_host_memory},
          {"fp16", format_json(facts.fp16, precision.fp16)},
          {"fp32", format_json(facts.fp32, precision.fp32)},
          {"fp64", format_json(facts.fp64, precision.fp64)},
          {"emulates_double", precision.emulates_double != 0},
          {"not_measured",
           failure.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(failure)},
          {"intel_subgroups", facts.intel_subgroups},
          {"subgroup_sizes", facts.subgroup_sizes},
          {"matrix_engine", facts.matrix_engine},
          {"block_io_2d", facts.block_io_2d}};
}

std::string claims_text(const FormatClaims& claims, std::string_view if_unsupported) {
  if (!claims.supported) return std::string(if_unsupported);
  return fmt::format("vectors of {}; claims denormals {}, {}", claims.vector_width,
                     claims.denormals ? "kept" : "flushed",
                     claims.fused_multiply_add ? "fused multiply-add" : "no fused multiply-add");
}

std::string measured_text(const FormatPrecision& found) {
  return fmt::format("measured: denormals {}, fma() {}, x*y+z {}, division within {:.2f} ulp",
                     found.keeps_denormals != 0 ? "kept" : "flushed",
                     found.fused_multiply_add != 0 ? "fused" : "not fused",
                     found.contracts != 0 ? "fused" : "not fused", found.division_ulps);
}

void print_device(std::size_t index, const DeviceFacts& facts, bool is_default) {
  const auto row = [](std::string_view label, const std::string& text) {
    std::cout << fmt::format("   {:<11}{}\n", label, text);
  };
  std::cout << fmt::format("{}: {}{}\n", index, facts.name, is_default ? " (default)" : "");
  row("platform", fmt::format("{}, driver {}", facts.platform, facts.driver));
  row("version", facts.version);
  row("compute", fmt::format("{}, {} units at {} MHz, work-groups up to {}", name_of(facts.kind),
                             facts.compute_units, facts.clock_mhz, facts.max_group_size));
  row("memory",
      fmt::format("{} MiB{}, buffers up to {} MiB, {} KiB local", facts.global_memory >> 20,
                  facts.shares_host_memory ? " shared with the host" : "",
                  facts.max_allocation >> 20, facts.local_memory >> 10));
  if (!facts.subgroup_sizes.empty()) {
    row("sub-groups", fmt::format("{}{}{}", fmt::join(facts.subgroup_sizes, ", "),
                                  facts.intel_subgroups ? ", with block reads" : "",
                                  facts.matrix_engine ? " and a matrix engine" : ""));
  }
  const auto [precision, failure] = measure(index, facts);
  const auto format = [&](std::string_view label, const FormatClaims& claims,
                          const FormatPrecision& found, std::string_view if_unsupported) {
    row(label, claims_text(claims, if_unsupported));
    if (found.supported != 0) row("", measured_text(found));
  };
  format("half", facts.fp16, precision.fp16, "no fp16");
  format("float", facts.fp32, precision.fp32, "not supported");
  format("double", facts.fp64, precision.fp64, "no fp64");
  row("cltile",
      fmt::format("computes half in float, and double in {}",
                  precision.emulates_double != 0 ? "pairs of floats (44 bits)" : "fp64 (53 bits)"));
  if (!failure.empty()) row("measuring", "failed: " + failure);
}

ExitStatus run_devices(const DevicesArguments& arguments) {
  if (arguments.json) {
    constexpr auto lenient = nlohmann::json::error_handler_t::replace;
    std::cout << devices_json(arguments.device).dump(2, ' ', false, lenient) << '\n';
    return ExitStatus::done;
  }
  const Device chosen = find_device(arguments.device);  // with none, says what to install
  for (std::size_t index = 0; const Device& device : devices()) {
    print_device(index++, device.facts, device.id == chosen.id);
  }
  return ExitStatus::done;
}

}  // namespace

nlohmann::ordered_json devices_json(const std::string& selector) {
  const Device chosen = find_device(selector);
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const Device& device : devices()) {
    list.push_back(device_json(list.size(), device.facts, device.id == chosen.id));
  }
  return list;
}

void add_devices(CLI::App& app) {
  const auto arguments = std::make_shared<DevicesArguments>();
  const Subcommand command(app, "devices", "List the OpenCL devices and what they can do");
  command.flag("--json", arguments->json, "Write JSON");
  command.device_option(arguments->device);
  command.example("Save the facts about every device", "--json > devices.json");
  command.run([arguments] { return run_devices(*arguments); });
}

}  // namespace cltile::command
