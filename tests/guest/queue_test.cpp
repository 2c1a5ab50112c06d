// The application's queues, events and sub-buffers.
#include <chrono>
#include <thread>

#include "tests/guest/workload.hpp"
#include "tests/inspect/gate.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

// Gives the device time to run what it should not.
bool is_held_back(const Context& context, const Event& event) {
  clFlush(context.queue());
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return cl::Event(event.get(), true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING;
}

// Through another queue, so without waiting for the one under test.
std::vector<float> peek(const View& view) {
  return download(shared_context(), MatrixView<float>(view));
}

// These properties if the device has them, so that no test passes on a queue that it did not mean.
std::vector<cl_command_queue_properties> supported(
    std::vector<cl_command_queue_properties> wanted) {
  std::erase_if(wanted, [](auto properties) { return (properties & ~out_of_order()) != 0; });
  return wanted;
}

class AnyQueue : public testing::TestWithParam<cl_command_queue_properties> {
 protected:
  cl::CommandQueue queue = new_queue(GetParam());
  Context context{queue};
  Gate gate;
};

// The context is new, so the builds and self-tests happen behind the closed gate too.
TEST_P(AnyQueue, EdgeCallsReturnAtOnceAndNothingRunsBeforeTheWaitList) {
  const ExactProduct product(context, 70, 50, 300);
  const DeviceMatrix a(Type::float32, cycle(6), {}, context);
  const std::vector before{peek(product.c), peek(a)};

  const Event first = product.enqueue(context, gate);
  const Event second = enqueue_invert(context, a, a);
  EXPECT_TRUE(is_held_back(context, first));
  EXPECT_TRUE(is_held_back(context, second));
  EXPECT_EQ((std::vector{peek(product.c), peek(a)}), before);

  gate.open();
  second.wait();
  EXPECT_NE(peek(a), before[1]);
  EXPECT_EQ(product.c.read(), product.expected);
  EXPECT_EQ(a.read(), transposed(cycle(6)));
}

TEST_P(AnyQueue, ACallWithNothingToDoStillFollowsItsWaitList) {
  const View none(nullptr, Type::float32, row_major, 0, 0);
  const DeviceMatrix a(Type::float32, identity(3), {}, context);
  const std::vector<std::function<Event(const WaitList&)>> calls{
      [&](const auto& after) { return gemm(context, 1, none, none, 0, none, after); },
      [&](const auto& after) {
        return rank1_update(context, 0, a.block(0, 0, 1, 1), a.block(1, 0, 1, 1),
                            a.block(2, 0, 1, 1), after);
      },
      [&](const auto& after) { return copy(context, none, none, after); },
      [&](const auto& after) { return enqueue_invert(context, none, none, {}, after); }};
  for (const auto& call : calls) {
    call({}).wait();
    Gate own_gate;
    const Event done = call(own_gate);
    EXPECT_TRUE(is_held_back(context, done));
    own_gate.open();
    done.wait();
  }
}

// The products alternate between two outputs, and each reads the one before.
TEST_P(AnyQueue, EdgeCallsRunInCallOrderAndShareScratchSafely) {
  constexpr std::size_t n = 101;
  const DeviceMatrix step(Type::float32, cycle(n), {}, context);
  const std::array powers{DeviceMatrix(Type::float32, HostMatrix(n, n), {}, context),
                          DeviceMatrix(Type::float32, HostMatrix(n, n), {}, context)};
  set_identity(context, powers[0], gate);
  for (std::size_t power = 0; power < n - 1; ++power) {
    gemm(context, 1, step, powers[power % 2], 0, powers[1 - power % 2]);
    if (power == n / 2) context.release_scratch();
  }
  gate.open();
  EXPECT_EQ(powers[0].read(), transposed(cycle(n)));
}

TEST_P(AnyQueue, AContextMayBeDestroyedWithWorkInFlight) {
  const Context keeper(queue);
  const ExactProduct product(keeper, 70, 50, 300);
  const Event done = product.enqueue(Context(queue), gate);
  gate.open();
  done.wait();
  EXPECT_EQ(product.c.read(), product.expected);
}

TEST_P(AnyQueue, EdgeEveryOperationWorks) {
  const Workload workload(context, 300);
  workload.run(context);
  workload.expect_right_results();
}

INSTANTIATE_TEST_SUITE_P(Queues, AnyQueue,
                         testing::ValuesIn(supported({0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE})),
                         [](const auto& properties) {
                           return properties.param != 0 ? "OutOfOrder" : "InOrder";
                         });

class OutOfOrderQueue : public AnyQueue {};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OutOfOrderQueue);
INSTANTIATE_TEST_SUITE_P(Queues, OutOfOrderQueue,
                         testing::ValuesIn(supported({CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE})));

TEST_P(OutOfOrderQueue, EdgeCallsNeitherWaitForNorHoldUpTheApplicationsCommands) {
  const ExactProduct product(context, 9, 8, 7);
  const Vector<float> own(context, 4);
  const auto application_command = [&](const std::vector<cl::Event>& after) {
    cl::Event done;
    queue.enqueueFillBuffer(cl::Buffer(own.buffer(), true), 0.0F, 0, 16, &after, &done);
    return done;
  };

  Gate theirs;
  application_command({cl::Event(theirs.get(), true)});
  // An empty call and CLBlast end in a marker, which on PoCL waits for every earlier command.
  const bool markers_keep_to_their_list = context.facts().platform != "Portable Computing Language";
  const Event multiplied = product.enqueue(context);
  if (markers_keep_to_their_list || context.kernels() != Kernels::clblast) multiplied.wait();
  if (markers_keep_to_their_list) fill(context, 0, product.c.block(0, 0, 0, 0)).wait();
  theirs.open();
  EXPECT_EQ(product.c.read(), product.expected);

  Gate ours;
  const Event held = product.enqueue(context, ours);
  application_command({}).wait();
  ours.open();
  held.wait();
}

TEST(SeveralQueues, OneWaitsForAnothersEvent) {
  const Context first(new_queue());
  const Context second(new_queue());
  const ExactProduct product(first, 30, 20, 10);
  const DeviceMatrix copied(Type::float32, HostMatrix(30, 20), {}, second);
  Gate gate;
  const Event multiplied = product.enqueue(first, gate);
  clFlush(first.queue());
  EXPECT_TRUE(is_held_back(second, copy(second, product.c, copied, multiplied)));
  gate.open();
  EXPECT_EQ(copied.read(), product.expected);
}

TEST(SeveralQueues, EveryDeviceOfOneOpenCLContextWorksAtOnce) {
  std::vector<cl::Device> all;
  cl::Platform(cl::Device(shared_context().device(), true).getInfo<CL_DEVICE_PLATFORM>())
      .getDevices(CL_DEVICE_TYPE_ALL, &all);
  const cl::Context together(all);
  std::vector<Context> contexts;
  std::vector<ExactProduct> products;
  for (const cl::Device& device : all) {
    const Context& context = contexts.emplace_back(cl::CommandQueue(together, device));
    EXPECT_EQ(context.device(), device.get());
    products.emplace_back(context, 70, 50, 300).enqueue(context);
  }
  for (const ExactProduct& product : products) EXPECT_EQ(product.c.read(), product.expected);
}

class SubBuffers : public testing::Test {
 protected:
  cl::Buffer part(std::size_t first, std::size_t count) const {
    const cl_buffer_region region{first * sizeof(float), count * sizeof(float)};
    return cl::Buffer(parent.get(), true).createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }
  static View square(Handle<cl_mem> buffer, std::size_t offset = 0) {
    return MatrixView<float>(buffer, row_major, 2, 2, 2, offset);
  }

  static constexpr std::size_t aligned = 1024;
  const Context& context = shared_context();
  const RawBuffer<float> parent{counting<float>(3 * aligned)};
};

TEST_F(SubBuffers, EdgeServeAsOperands) {
  const cl::Buffer a = part(0, 4);
  const cl::Buffer b = part(aligned, 4);
  const cl::Buffer c = part(2 * aligned, 5);
  gemm(context, 1, square(a), square(b), 0, square(c, 1));
  std::vector<float> expected = counting<float>(3 * aligned);
  std::ranges::copy(std::array{3079.0F, 3082.0F, 7183.0F, 7190.0F}, &expected[2 * aligned + 1]);
  EXPECT_EQ(parent.read(), expected);
  EXPECT_REFUSED(fill(context, 0, square(c, 2)), "but its buffer holds 5");
}

TEST_F(SubBuffers, DoNotHideAnOverlap) {
  const cl::Buffer front = part(0, 2 * aligned);
  const cl::Buffer back = part(aligned, 2 * aligned);
  EXPECT_REFUSED(copy(context, square(front, aligned + 3), square(back)), "overlaps from");
  EXPECT_REFUSED(copy(context, square(back, 3), square(parent, aligned)), "overlaps from");
  EXPECT_NO_THROW(copy(context, square(front), square(back)).wait());
}

}  // namespace
}  // namespace cltile::test
