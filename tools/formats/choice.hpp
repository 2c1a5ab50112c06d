// Choosing one matrix from a file that may hold several, in one pass over it.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <string_view>

#include "tools/formats/destination.hpp"

namespace cltile::formats {

class Choice {
 public:
  /// With no name wanted, the file must hold just one matrix.
  Choice(std::string_view wanted, const Destination& destination)
      : wanted_(wanted), destination_(destination) {}

  /// Calls `read` if this is the first matrix that could be the one. A fault in it waits for
  /// `finish`, since the real trouble may be that a name is needed.
  void offer(std::string_view name, const std::function<void()>& read);
  /// Something that is no matrix, of a kind such as "cell".
  void pass_over(std::string_view name, std::string_view kind);

  /// Throws unless exactly one matrix fitted, and was read.
  void finish() const;
  /// Throws what `read` threw, if anything.
  void rethrow_fault() const;

 private:
  /// The first few of any number of names.
  struct Names {
    void add(const std::string& name);
    std::string listed() const;
    std::string text;
    std::size_t count = 0;
  };

  std::string_view wanted_;
  const Destination& destination_;
  Names matrices_;
  Names others_;
  std::size_t matches_ = 0;
  std::string example_;
  std::string kind_of_wanted_;
  std::exception_ptr fault_;
};

}  // namespace cltile::formats
