// Many queues and threads: order, independence, and what the drop-in keeps alive.
#include <thread>

#include "tests/clblast/program.hpp"

namespace cltile::test {
namespace {

class Queues : public Program {
 protected:
  // A 2×2 A, and a C to which each call adds A·A.
  struct Job {
    cl::CommandQueue queue;
    Array<float> a, c;

    cl::Event add_square() {
      constexpr auto as_is = clblast::Transpose::kNo;
      cl::Event done;
      EXPECT_EQ(clblast::Gemm(clblast::Layout::kRowMajor, as_is, as_is, 2, 2, 2, 1.0F, a(), 0, 2,
                              a(), 0, 2, 1.0F, c(), 0, 2, &queue(), &done()),
                clblast::StatusCode::kSuccess);
      const std::vector<Number>& in = a.expected;
      for (std::size_t at = 0; at < 4; ++at)
        c.expected[at] += in[at & 2] * in[at & 1] + in[(at & 2) + 1] * in[2 + (at & 1)];
      return done;
    }

    // Replaces A, but only once `gate` is complete.
    void write_after(const cl::Event& gate, const Array<float>& other) {
      const std::vector waits{gate};
      queue.enqueueCopyBuffer(other.buffer, a.buffer, 0, 0, 4 * sizeof(float), &waits);
      a.expected = other.expected;
    }

    testing::AssertionResult is_right() const { return c.is_right(queue); }
  };

  Job job(cl::CommandQueue on = new_queue()) {
    return {std::move(on), array<float>(4), array<float>(4)};
  }

  // After these, a new queue has to borrow a context. Nothing is built for a call that adds zero.
  static void fill_every_place() {
    const cl::Buffer buffer(context(), 0, 2 * sizeof(float));
    for (int count = 0; count < 8; ++count) {
      cl::CommandQueue other = new_queue();
      EXPECT_EQ(CLBlastSsyr(CLBlastLayoutRowMajor, CLBlastTriangleUpper, 1, 0, buffer(), 0, 1,
                            buffer(), 1, 1, &other(), nullptr),
                CLBlastSuccess);
    }
  }

  // Each context numbers its calls from 1.
  static std::size_t contexts_made_by(const std::function<void()>& calls) {
    const std::string log = log_of(calls);
    EXPECT_THAT(log, testing::Not(testing::HasSubstr("cltile_clblast")));
    std::size_t count = 0;
    for (std::size_t at = 0; (at = log.find("#1 gemm", at)) != std::string::npos; ++at) ++count;
    return count;
  }
};

TEST_F(Queues, AQueueForEachCallMakesNoContextForEach) {
  log_of(fill_every_place);
  const auto calls = [&] {
    for (int count = 0; count < 200; ++count) {
      Job one = job();
      EXPECT_EQ(one.add_square().getInfo<CL_EVENT_COMMAND_QUEUE>().get(), one.queue.get());
      EXPECT_TRUE(one.is_right());
    }
  };
  EXPECT_EQ(contexts_made_by(calls), 1);
}

TEST_F(Queues, ABusyQueueTakesThePlaceOfAnIdleOne) {
  log_of(fill_every_place);
  Job busy = job();
  const auto calls = [&] {
    for (int count = 0; count < 1100; ++count) busy.add_square();
  };
  EXPECT_EQ(contexts_made_by(calls), 2);  // a spare, and then its own
  EXPECT_TRUE(busy.is_right());
}

TEST_F(Queues, ACallWaitsForItsOwnQueueAndForNoOther) {
  for (const bool borrows : {false, true}) {
    log_of([&] {
      if (borrows) fill_every_place();
      Job held = job(), free = job();
      cl::UserEvent gate(context());
      held.write_after(gate, array<float>(4));
      const cl::Event waiting = held.add_square();
      free.add_square().wait();
      EXPECT_TRUE(free.is_right());
      EXPECT_GT(waiting.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_RUNNING);
      gate.setStatus(CL_COMPLETE);
      EXPECT_TRUE(held.is_right());
    });
  }
}

TEST_F(Queues, AnOutOfOrderQueueHoldsACallOnlyBehindABarrier) {
  log_of([&] {
    fill_every_place();
    Job held = job(new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)), free = job(held.queue);
    cl::UserEvent gate(context());
    held.write_after(gate, array<float>(4));
    free.add_square().wait();
    held.queue.enqueueBarrierWithWaitList();
    const cl::Event waiting = held.add_square();
    gate.setStatus(CL_COMPLETE);
    waiting.wait();
    EXPECT_TRUE(free.is_right());
    EXPECT_TRUE(held.is_right());
  });
}

TEST_F(Queues, ThreadsShareQueuesAndSpares) {
  for (const bool borrows : {false, true}) {
    log_of([&] {
      if (borrows) fill_every_place();
      std::vector jobs{job(queue), job(queue), job(), job()};
      std::vector<std::thread> threads;
      threads.reserve(jobs.size());
      for (Job& one : jobs) {
        threads.emplace_back([&one] {
          for (int count = 0; count < 50; ++count) one.add_square();
        });
      }
      for (std::thread& thread : threads) thread.join();
      for (const Job& one : jobs) EXPECT_TRUE(one.is_right());
    });
    clblast::ClearCache();
    queue = new_queue();
  }
}

TEST_F(Queues, FewOpenCLContextsAreKeptAliveAndNoneAfterClearCache) {
  std::vector<cl::Context> contexts;
  log_of([&] {
    while (contexts.size() < 40) {
      const cl::Context& other = contexts.emplace_back(queue.getInfo<CL_QUEUE_DEVICE>());
      cl::CommandQueue own(other, queue.getInfo<CL_QUEUE_DEVICE>());
      const cl::Buffer buffer(other, 0, 2 * sizeof(float));
      EXPECT_EQ(CLBlastSsyr(CLBlastLayoutRowMajor, CLBlastTriangleUpper, 1, 0, buffer(), 0, 1,
                            buffer(), 1, 1, &own(), nullptr),
                CLBlastSuccess);
      own.finish();
    }
  });
  // A driver's threads may let go of a finished command a moment later.
  const auto held_falls_to = [&](std::ptrdiff_t most) {
    const auto is_held = [](const cl::Context& other) {
      return other.getInfo<CL_CONTEXT_REFERENCE_COUNT>() > 1;
    };
    for (int tries = 0; tries < 1000 && std::ranges::count_if(contexts, is_held) > most; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return std::ranges::count_if(contexts, is_held) <= most;
  };
  EXPECT_TRUE(held_falls_to(16));
  EXPECT_EQ(CLBlastClearCache(), CLBlastSuccess);
  EXPECT_TRUE(held_falls_to(0));
}

}  // namespace
}  // namespace cltile::test
