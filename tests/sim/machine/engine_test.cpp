#include "sim/engine/engine.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <thread>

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

TEST(Engine, RunsOnOneThreadAfterAnother) {
  std::vector<double> ended_at;
  const auto run_until = [&](double time) {
    Engine engine;
    const auto body = [&](int actor) {
      if (engine.wait(actor)) ended_at.push_back(engine.now().count);
    };
    engine.run(2, body, [&] {
      for (const int actor : {0, 1}) engine.notify(actor);
      return Cycles{time};
    });
  };
  std::thread(run_until, 10).join();
  run_until(20);
  std::thread(run_until, 30).join();
  EXPECT_EQ(ended_at, (std::vector<double>{10, 10, 20, 20, 30, 30}));
}

}  // namespace
}  // namespace cubesim
