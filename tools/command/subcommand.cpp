#include "tools/command/subcommand.hpp"

#include <cltile/c/base.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <type_traits>

#include "tools/formats/number.hpp"

namespace cltile::command {
namespace {

constexpr const char* device_help = "The device, by its index or part of its name";

std::string check_count(const std::string& text) {
  return formats::parse_count(text) ? "" : text + " is not a whole number from 0 up";
}

std::string check_not_empty(const std::string& text) { return text.empty() ? "it is empty" : ""; }

std::string usage_failure(const CLI::App* app, const CLI::Error& error) {
  const std::vector<CLI::App*> chosen = app->get_subcommands();
  const std::vector<std::string> unknown = app->remaining();
  const std::string cause = chosen.empty() && !unknown.empty()
                                ? unknown.front() + " is not a subcommand or an option"
                                : error.what();
  return "cltile: " + cause + "\nSee cltile " +
         (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help\n";
}

}  // namespace

Option Option::required() const { return Option(option_->required()); }
Option Option::needs(Option other) const { return Option(option_->needs(other.option_)); }
Option Option::excludes(Option other) const { return Option(option_->excludes(other.option_)); }
Option Option::hidden() const { return Option(option_->group("")); }
Option Option::one_of(const std::vector<std::string>& words) const {
  return Option(option_->check(CLI::IsMember(words)));
}

Subcommand::Subcommand(CLI::App& app, const std::string& name, const std::string& description)
    : app_(app.add_subcommand(name, description)) {}

void Subcommand::argument(const std::string& name, std::string& value,
                          const std::string& help) const {
  app_->add_option(name, value, help)->type_name("")->required()->check(check_not_empty);
}

Option Subcommand::flag(const std::string& names, bool& value, const std::string& help) const {
  return Option(app_->add_flag(names, value, help));
}

template <class T>
Option Subcommand::option(const std::string& names, const std::string& value_name, T& value,
                          const std::string& help) const {
  CLI::Option* const option = app_->add_option(names, value, help)->type_name(value_name);
  if constexpr (std::is_same_v<T, std::size_t> || std::is_same_v<T, std::vector<std::size_t>>) {
    option->check(check_count);  // CLI11 would wrap a negative number around
  }
  if constexpr (std::is_same_v<T, std::string>) option->check(check_not_empty);
  if constexpr (requires { value.emplace_back(); }) option->delimiter(',')->allow_extra_args(false);
  return Option(option);
}

using Text = const std::string&;
template Option Subcommand::option(Text, Text, std::string&, Text) const;
template Option Subcommand::option(Text, Text, std::size_t&, Text) const;
template Option Subcommand::option(Text, Text, double&, Text) const;
template Option Subcommand::option(Text, Text, std::vector<std::string>&, Text) const;
template Option Subcommand::option(Text, Text, std::vector<std::size_t>&, Text) const;

Option Subcommand::parsed_option(const std::string& names, const std::string& value_name,
                                 const std::function<void(const std::string&)>& parse,
                                 const std::string& help) const {
  const auto parse_or_explain = [names, parse](const std::string& text) {
    try {
      parse(text);
    } catch (const UsageError& error) {
      throw CLI::ValidationError(names, error.what());
    }
  };
  return Option(
      app_->add_option_function<std::string>(names, parse_or_explain, help)->type_name(value_name));
}

void Subcommand::device_option(std::string& selector) const {
  option("--device", "DEVICE", selector, device_help);
  app_->preparse_callback([&selector, earlier = app_->get_parent()->get_option("--device")](auto) {
    if (!earlier->empty()) selector = earlier->results().back();
  });
}

Option Subcommand::files_option(const std::string& names, std::vector<std::string>& paths,
                                const std::string& help) const {
  return Option(app_->add_option(names, paths, help)->type_name("FILE")->check(check_not_empty));
}

void Subcommand::example(const std::string& purpose, const std::string& arguments) const {
  app_->footer(app_->get_footer() + "\n\n" + purpose + ":\n  cltile " + app_->get_name() + " " +
               arguments);
}

void Subcommand::run(const std::function<ExitStatus()>& action) const {
  app_->callback([action] {
    const ExitStatus status = action();
    if (status != ExitStatus::done) throw CLI::RuntimeError(static_cast<int>(status));
  });
}

ExitStatus run_command_line(std::span<const AddSubcommand> subcommands, int argc, char** argv) {
  CLI::App app("Matrix products, rank-1 updates and inverses on an OpenCL device.", "cltile");
  app.footer(
      "Matrices are .csv, .tsv, .txt, .mtx, .npy, .npz or .mat files, also compressed or in an\n"
      "archive; data.mat:cov names one of several, and - is standard input.\n"
      "Exit status: 0 done, 1 device failure, 2 bad usage or input, 3 singular matrix.");
  app.set_version_flag("--version", std::string("cltile ") + cltile_version());
  app.add_option("--device", device_help)->type_name("DEVICE");
  app.allow_windows_style_options(false);  // /data/a.csv is a path there too
  app.require_subcommand(1);
  app.failure_message(usage_failure);
  for (const AddSubcommand add : subcommands) add(app);
  if (argc < 2) {
    std::cerr << app.help();
    return ExitStatus::bad_input;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& error) {
    return static_cast<ExitStatus>(error.get_exit_code());
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) != 0) return ExitStatus::bad_input;
  }
  return ExitStatus::done;
}

}  // namespace cltile::command
