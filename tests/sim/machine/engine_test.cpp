#include "sim/engine/engine.h"

#include <gtest/gtest.h>

#include <stdexcept>

namespace cubesim {
namespace {

TEST(Engine, PassesTimeOnlyWhenEveryActorIsBlocked) {
  Engine engine;
  std::vector<double> woken_at(3);
  int calls = 0;
  engine.run(
      3,
      [&](int actor) {
        EXPECT_TRUE(engine.wait(actor));
        woken_at[actor] = engine.now().count;
        if (actor == 2) engine.notify(1);
      },
      [&] {
        engine.notify(calls == 0 ? 0 : 2);
        return Cycles{++calls * 100.0};
      });
  EXPECT_EQ(woken_at, (std::vector<double>{100, 200, 200}));
  EXPECT_EQ(calls, 2);
}

TEST(Engine, TellsEveryActorWhenNobodyIsLeftToNotify) {
  Engine engine;
  int deadlocked = 0;
  engine.run(
      3, [&](int actor) { deadlocked += actor > 0 && !engine.wait(actor) ? 1 : 0; }, [] { return Cycles{}; });
  EXPECT_EQ(deadlocked, 2);
}

TEST(Engine, PassesOnAnExceptionFromTheIdleCall) {
  Engine engine;
  int went_on = 0;
  const auto body = [&](int actor) { went_on += engine.wait(actor) ? 1 : 2; };
  EXPECT_THROW(engine.run(2, body, []() -> Cycles { throw std::runtime_error("stop"); }), std::runtime_error);
  EXPECT_EQ(went_on, 0);
}

}  // namespace
}  // namespace cubesim
