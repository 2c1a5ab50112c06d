// Running one cell of the check, here or in a process of its own.
#include <fmt/core.h>

#include <cltile/error.hpp>
#include <nlohmann/json.hpp>

#include "tools/command/check/cells.hpp"
#include "tools/command/process.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::command {
namespace {

// CBOR, because JSON's text has no NaN, and takes no build log that is not UTF-8.
void restore_cell(CheckCell& cell, const std::string& saved) {
  const auto fields = nlohmann::json::from_cbor(saved);
  fields.at("state").get_to(cell.state);
  fields.at("error").get_to(cell.error);
  fields.at("reason").get_to(cell.reason);
  for (const auto& parts : fields.at("result")) {
    cell.result.emplace_back(parts.at(0).get<double>(), parts.at(1).get<double>());
  }
}

}  // namespace

void save_cell(const CheckCell& cell, const std::string& path) {
  auto result = nlohmann::json::array();
  for (const fallback::Value value : cell.result) result.push_back({value.real(), value.imag()});
  std::string saved;
  nlohmann::json::to_cbor(
      {{"state", cell.state}, {"error", cell.error}, {"reason", cell.reason}, {"result", result}},
      saved);
  formats::write_atomically(path, saved);
}

void run_cell(CheckCell& cell, const std::string& device) {
  using State = CheckCell::State;
  try {
    // The compiler is under test too, and on PoCL storing a program means building it once more.
    const Context context({.device = device, .kernels = cell.family, .no_disk_cache = true});
    runtime::translating_errors([&] {
      fallback::SelfTest test(context.queue());
      const fallback::KnownAnswer answer = cell.exercise->body(context, cell.type, test);
      const fallback::Values result = test.read(answer.output);
      for (plan::Count row = 0; row < answer.output.shape.rows; ++row) {
        for (plan::Count col = 0; col < answer.output.shape.cols; ++col)
          cell.result.push_back(result(0, row, col));
      }
      const fallback::Deviation deviation = test.check(answer);
      cell.error = deviation.error;
      cell.reason = deviation.fault;
    });
    cell.state = cell.reason.empty() ? State::passed : State::failed;
  } catch (const Error& error) {
    cell.state = error.status() == CLTILE_UNSUPPORTED ? State::unsupported : State::failed;
    cell.reason = error.what();
  }
}

void run_cell_apart(CheckCell& cell, const std::string& device) {
  const WorkFolder folder;
  std::vector<std::string> words{own_program(),
                                 "check",
                                 fmt::format("--operation={}", cell.exercise->name),
                                 fmt::format("--type={}", name_of(cell.type)),
                                 fmt::format("--kernels={}", name_of(cell.family)),
                                 "--save-cell=" + folder.path("cell")};
  if (!device.empty()) words.push_back("--device=" + device);
  const ToolResult process = run_tool(words, folder);
  if (process.succeeded) return restore_cell(cell, folder.read("cell"));
  cell.state = CheckCell::State::failed;
  cell.reason = "its process crashed or could not start\n" + process.output;
}

}  // namespace cltile::command
