#include "tests/command/process.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/places.hpp"
#include "tools/formats/read.hpp"

namespace cltile::test {

Outcome CommandTest::run(const std::string& command) const {
  const ScratchFolder streams;
  const std::string line =
      fmt::format("cd '{}' && PATH='{}':$PATH && ({}) </dev/null >'{}' 2>'{}'", folder.path(),
                  place("COMMAND_FOLDER", CLTILE_COMMAND_FOLDER), command, streams.path("out"),
                  streams.path("err"));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

std::string CommandTest::output_of(const std::string& command) const {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
  return outcome.out;
}

void CommandTest::expect_failure(const std::string& command, int status,
                                 const std::string& cause) const {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, status) << command << '\n' << outcome.err;
  EXPECT_EQ(outcome.out, "") << command;
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause)) << command;
}

HostMatrix CommandTest::matrix_in(const std::string& name) const {
  std::vector<std::complex<double>> elements;
  const formats::Shape shape =
      formats::read_file(folder.path(name), {.type = Type::complex128}, [&](const auto& wanted) {
        elements.resize(wanted.count());
        return elements.data();
      });
  HostMatrix matrix(shape.rows, shape.cols);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t col = 0; col < shape.cols; ++col) {
      matrix(row, col) = elements[shape.index(0, row, col)];
    }
  }
  return matrix;
}

}  // namespace cltile::test
