// The cltile command. Each subcommand has a file of its own, which defines its add_ function.
#include <exception>

#include "tools/command/streams.hpp"
#include "tools/command/subcommand.hpp"
#include "tools/formats/output_file.hpp"
#include "tools/formats/temporaries.hpp"

namespace cltile::command {

void add_bench(CLI::App& app);
void add_compile(CLI::App& app);
void add_devices(CLI::App& app);
void add_gemm(CLI::App& app);
void add_rank1(CLI::App& app);
void add_invert(CLI::App& app);
void add_solve(CLI::App& app);
void add_determinant(CLI::App& app);
void add_singular_values(CLI::App& app);
void add_print(CLI::App& app);
void add_compare(CLI::App& app);
void add_check(CLI::App& app);
void add_report(CLI::App& app);
void add_tune(CLI::App& app);

/// In the order of the help.
constexpr AddSubcommand subcommands[] = {
    add_devices,          //
    add_gemm,             //
    add_rank1,            //
    add_invert,           //
    add_solve,            //
    add_determinant,      //
    add_singular_values,  //
    add_print,            //
    add_compare,          //
    add_check,            //
    add_bench,            //
    add_report,           //
    add_tune,             //
    add_compile,          //
};

}  // namespace cltile::command

int main(int argc, char** argv) {
  using namespace cltile::command;
  prepare_standard_streams();
  try {
    cltile::formats::remove_temporaries_on_signal();
    const ExitStatus status = run_command_line(subcommands, argc, argv);
    cltile::formats::OutputFile("-").commit();  // throws if anything printed was lost
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    say(error.what());
    return static_cast<int>(status_for(error));
  }
}
