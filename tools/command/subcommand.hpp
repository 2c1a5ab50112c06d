// Declaring a subcommand's arguments. CLI11 is slow to compile, so only subcommand.cpp includes it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/command/status.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace cltile::command {

/// An option that has been declared, for further rules about it.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required() const;
  Option needs(Option other) const;
  Option excludes(Option other) const;
  /// Leaves it out of the help.
  Option hidden() const;
  /// Accepts only these words.
  Option one_of(const std::vector<std::string>& words) const;

 private:
  CLI::Option* option_;
};

/// Variables that are bound to arguments must outlive the call of `add_X`: let `run` own them.
class Subcommand {
 public:
  Subcommand(CLI::App& app, const std::string& name, const std::string& description);

  /// A required positional argument.
  void argument(const std::string& name, std::string& value, const std::string& help) const;
  Option flag(const std::string& names, bool& value, const std::string& help) const;
  /// For std::string, std::size_t, double, and std::vector of std::string or std::size_t.
  /// `value_name` stands for the value in the help. A list is repeated or has commas.
  template <class T>
  Option option(const std::string& names, const std::string& value_name, T& value,
                const std::string& help) const;
  /// `parse` throws UsageError for text that it does not accept.
  Option parsed_option(const std::string& names, const std::string& value_name,
                       const std::function<void(const std::string&)>& parse,
                       const std::string& help) const;
  /// --device, which may also stand before the subcommand.
  void device_option(std::string& selector) const;
  /// A list of files, separated by spaces, so that a name may hold a comma.
  Option files_option(const std::string& names, std::vector<std::string>& paths,
                      const std::string& help) const;
  /// Ends the help with a command line, given by the words after the subcommand's name.
  void example(const std::string& purpose, const std::string& arguments) const;

  /// What the subcommand does. It reports a failure by its status or by an exception.
  void run(const std::function<ExitStatus()>& action) const;

 private:
  CLI::App* app_;
};

using AddSubcommand = void (*)(CLI::App& app);

/// Parses the command line and runs the subcommand that it names.
ExitStatus run_command_line(std::span<const AddSubcommand> subcommands, int argc, char** argv);

}  // namespace cltile::command
