// Eight threads that start together on contexts that have built nothing.
#include <latch>
#include <thread>

#include "tests/formats/scratch_folder.hpp"
#include "tests/guest/workload.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

template <class Body>
void on_eight_threads(const Body& body) {
  constexpr int count = 8;
  std::latch start(count);
  std::vector<std::jthread> threads;
  while (threads.size() < count) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      EXPECT_NO_THROW(body());
    });
  }
}

TEST(Threads, EdgeEightShareOneContext) {
  const Context context;
  on_eight_threads([&] {
    const Workload workload(context);
    for (int round = 0; round < 3; ++round) {
      workload.run(context);
      if (context.scratch_size() > 0) context.release_scratch();
      EXPECT_THAT(fallbacks(context), testing::IsEmpty());
    }
    workload.expect_right_results();
  });
}

TEST(Threads, EightHaveAContextEach) {
  const ScratchFolder cache;
  const ScopedVariable cache_on("CLTILE_NO_CACHE", "0");
  on_eight_threads([&] {
    const Context context({.cache_directory = cache.path()});
    const ExactProduct product(context, 70, 50, 300);
    product.enqueue(context);
    EXPECT_EQ(product.c.read(), product.expected);
  });
}

}  // namespace
}  // namespace cltile::test
