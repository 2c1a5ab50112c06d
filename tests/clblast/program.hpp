// What a program that calls CLBlast has: a queue, buffers, and here also the drop-in's log.
#pragma once

#include <clblast.h>
#include <clblast_c.h>
#include <gmock/gmock.h>

#include <CL/opencl.hpp>
#include <cltile/device.hpp>
#include <cltile/types.hpp>
#include <complex>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace cltile::test {

using Number = std::complex<double>;

/// Converts to and from the element types of CLBlast's C interface.
template <class T>
T element(Number number) {
  if constexpr (std::is_union_v<T>) {
    using Part = std::remove_extent_t<decltype(T::s)>;
    return {{static_cast<Part>(number.real()), static_cast<Part>(number.imag())}};
  } else if constexpr (std::is_same_v<T, cl_half>) {
    return Half(number.real()).bits;
  } else {
    return static_cast<T>(number.real());
  }
}

template <class T>
Number number(T value) {
  if constexpr (std::is_union_v<T>) {
    return {value.s[0], value.s[1]};
  } else if constexpr (std::is_same_v<T, cl_half>) {
    Half half;
    half.bits = value;
    return static_cast<float>(half);
  } else {
    return value;
  }
}

/// A buffer, and what it should hold.
template <class T>
struct Array {
  cl::Buffer buffer;
  std::vector<Number> expected;

  cl_mem operator()() const { return buffer.get(); }

  testing::AssertionResult is_right(const cl::CommandQueue& queue) const {
    std::vector<T> found(expected.size());
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, found.size() * sizeof(T), found.data());
    for (std::size_t index = 0; index < found.size(); ++index) {
      if (number(found[index]) == expected[index]) continue;
      return testing::AssertionFailure() << "element " << index << " is " << number(found[index])
                                         << " instead of " << expected[index];
    }
    return testing::AssertionSuccess();
  }
};

class Program : public testing::Test {
 protected:
  Program() {
    setenv("CLTILE_LOG", "1", 1);
    clblast::ClearCache();  // so that no test inherits another's contexts
  }

  /// One for all tests, since CLBlast builds its programs again for each.
  static const cl::Context& context() {
    static const auto& context = *new cl::Context(cl::Device(find_device().id, true));
    return context;
  }

  static cl::CommandQueue new_queue(cl_command_queue_properties properties = 0) {
    return {context(), context().getInfo<CL_CONTEXT_DEVICES>().at(0), properties};
  }

  static std::string log_of(const std::function<void()>& calls) {
    testing::internal::CaptureStderr();
    calls();
    return testing::internal::GetCapturedStderr();
  }

  /// The call must succeed on cltile, and give an event of the queue.
  void expect_on_cltile(const std::function<CLBlastStatusCode(cl_event*)>& call) {
    cl::Event done;
    const std::string log = log_of([&] { EXPECT_EQ(call(&done()), CLBlastSuccess); });
    EXPECT_THAT(log, testing::StartsWith("cltile: "));
    EXPECT_THAT(log, testing::Not(testing::HasSubstr("cltile_clblast")));
    ASSERT_NE(done.get(), nullptr);
    EXPECT_EQ(done.getInfo<CL_EVENT_COMMAND_QUEUE>().get(), queue.get());
    done.wait();
  }

  std::size_t between(std::size_t least, std::size_t most) {
    return std::uniform_int_distribution(least, most)(random_);
  }

  /// Small whole numbers, so that every result is exact even in half.
  template <class T>
  Number whole_number() {
    const auto part = [&] { return static_cast<double>(between(0, 8)) - 4; };
    return {part(), std::is_union_v<T> ? part() : 0};
  }

  template <class T>
  Array<T> array(std::size_t size) {
    std::vector<Number> numbers;
    std::vector<T> elements;
    while (numbers.size() < size) {
      numbers.push_back(whole_number<T>());
      elements.push_back(element<T>(numbers.back()));
    }
    return {{context(), CL_MEM_COPY_HOST_PTR, size * sizeof(T), elements.data()}, numbers};
  }

  cl::CommandQueue queue = new_queue();

 private:
  std::mt19937 random_{19};
};

}  // namespace cltile::test
