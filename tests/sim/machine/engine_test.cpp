#include "sim/engine/engine.h"

#include <gtest/gtest.h>

namespace cubesim {
namespace {

// SimGrid may resume the two actors in either order, so each takes each part.
TEST(Engine, ANoticeAtTheDeadlineDoesNotEndTheNextWait) {
  for (const int waiter : {0, 1}) {
    Engine engine;
    bool second_notice_sent = false;
    engine.run(2, [&](int actor) {
      if (actor == waiter) {
        engine.wait(waiter, Cycles{10});
        engine.sleep_until(Cycles{20});
        EXPECT_EQ(engine.wait(waiter, {}), Engine::Wake::kNotified);
        EXPECT_TRUE(second_notice_sent);
        return;
      }
      engine.sleep_until(Cycles{10});
      engine.notify(waiter);
      engine.sleep_until(Cycles{30});
      second_notice_sent = true;
      engine.notify(waiter);
    });
  }
}

}  // namespace
}  // namespace cubesim
