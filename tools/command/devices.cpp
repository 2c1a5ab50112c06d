// cltile devices
#include <fmt/format.h>

#include <cltile/device.hpp>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "tools/command/subcommand.hpp"

namespace cltile::command {
namespace {

struct DevicesArguments {
  std::string device;
  bool json = false;
};

nlohmann::ordered_json claims_json(const FormatClaims& claims) {
  return {{"supported", claims.supported},
          {"denormals", claims.denormals},
          {"fused_multiply_add", claims.fused_multiply_add},
          {"vector_width", claims.vector_width}};
}

nlohmann::ordered_json device_json(std::size_t index, const DeviceFacts& facts, bool is_default) {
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
          {"fp16", claims_json(facts.fp16)},
          {"fp32", claims_json(facts.fp32)},
          {"fp64", claims_json(facts.fp64)},
          {"intel_subgroups", facts.intel_subgroups},
          {"subgroup_sizes", facts.subgroup_sizes}};
}

std::string claims_text(const FormatClaims& claims, std::string_view if_unsupported) {
  if (!claims.supported) return std::string(if_unsupported);
  return fmt::format("vectors of {}, denormals {}, {}", claims.vector_width,
                     claims.denormals ? "kept" : "flushed",
                     claims.fused_multiply_add ? "fused multiply-add" : "no fused multiply-add");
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
    row("sub-groups", fmt::format("{}{}", fmt::join(facts.subgroup_sizes, ", "),
                                  facts.intel_subgroups ? ", with block reads" : ""));
  }
  row("half", claims_text(facts.fp16, "no fp16; stored as half and computed in float"));
  row("float", claims_text(facts.fp32, "not supported"));
  row("double", claims_text(facts.fp64, "no fp64; computed in pairs of floats"));
}

ExitStatus run_devices(const DevicesArguments& arguments) {
  const Device chosen = find_device(arguments.device);  // with none, says what to install
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (std::size_t index = 0; const Device& device : devices()) {
    if (arguments.json) {
      list.push_back(device_json(index, device.facts, device.id == chosen.id));
    } else {
      print_device(index, device.facts, device.id == chosen.id);
    }
    ++index;
  }
  if (arguments.json) {
    std::cout << list.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  }
  return ExitStatus::done;
}

}  // namespace

void add_devices(CLI::App& app) {
  const auto arguments = std::make_shared<DevicesArguments>();
  const Subcommand command(app, "devices", "List the OpenCL devices and what they can do");
  command.flag("--json", arguments->json, "Write JSON");
  command.device_option(arguments->device);
  command.run([arguments] { return run_devices(*arguments); });
}

}  // namespace cltile::command
