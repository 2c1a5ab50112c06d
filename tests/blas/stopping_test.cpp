// The choice of device, and the messages that stop a program. Each case runs in a new process.
#include <cblas.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <string>

namespace {

using Environment = std::map<std::string, std::string>;

const Environment two_cpus_and_a_log{{"OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd"},
                                     {"POCL_DEVICES", "basic basic"},
                                     {"CLTILE_DEVICE", ""},
                                     {"CLTILE_LOG", "1"}};

void multiply_floats(int ldc = 1) {
  float a = 2, b = 3, c = 0;
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, ldc);
  if (c != 6) std::abort();
}

void multiply_doubles() {
  double a = 2, b = 3, c = 0;
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1);
}

template <class Program>
void expect_exit(const Environment& environment, const Program& program, int status,
                 const std::string& message) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto run = [&] {
    for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
    program();
    std::_Exit(EXIT_SUCCESS);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(status), message);
}

TEST(BlasStops, AtAnIllegalArgumentWithoutAnXerbla) {
  expect_exit(
      {}, [] { multiply_floats(0); }, 1, "cltile_blas: cblas_sgemm: argument 14 has an illegal");
}

TEST(BlasStops, WithoutADevice) {
  expect_exit({{"OCL_ICD_VENDORS", "/no/such/folder"}}, multiply_doubles, 1,
              "cltile_blas: cblas_dgemm: there is no OpenCL device");
}

TEST(BlasStops, AtEmulatedDoubleButNotAtFloat) {
  const auto program = [] {
    multiply_floats();
    multiply_doubles();
  };
  expect_exit({{"CLTILE_EMULATE_DOUBLE", "1"}}, program, 1, "cblas_dgemm: .*fp64");
}

TEST(BlasStops, AtABadMemoryLimit) {
  for (const char* limit : {"4095", "1G", "-1"}) {
    expect_exit({{"CLTILE_BLAS_MEMORY", limit}}, multiply_doubles, 1,
                "CLTILE_BLAS_MEMORY is .*, but must be a whole number of at least 4096");
  }
}

TEST(BlasStops, InAForkedChildInsteadOfHanging) {
  const auto program = [] {
    multiply_floats();
    if (fork() == 0) return multiply_floats();
    int status = 0;
    wait(&status);
    std::_Exit(WEXITSTATUS(status));
  };
  expect_exit({}, program, 1, "cblas_sgemm: this process was forked");
}

TEST(BlasDevices, LocalRanksTakeThemInTurn) {
  for (const auto& [variable, rank, device] : {std::tuple("OMPI_COMM_WORLD_LOCAL_RANK", "1", "1"),
                                               std::tuple("SLURM_LOCALID", "2", "0")}) {
    Environment environment = two_cpus_and_a_log;
    environment[variable] = rank;
    expect_exit(
        environment, [] { multiply_floats(); }, 0,
        std::string("local rank ") + rank + " uses device " + device);
  }
}

}  // namespace
