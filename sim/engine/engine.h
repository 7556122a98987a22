// SimGrid behind a narrow door: actors, their clock and their blocking. No other folder includes its headers.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/base/units.h"

namespace cubesim {

// One run of a set of actors. Time starts from zero.
class Engine {
 public:
  enum class Wake : std::uint8_t { kTimeout, kNotified, kDeadlock };

  Engine();
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Runs body(0) to body(actors - 1) as actors, to their ends. If one throws, the rest are unwound and the exception
  // comes out of here.
  void run(int actors, const std::function<void(int)>& body);

  // The rest is for actors. Times must be whole cycles: SimGrid's clock never goes back to zero between runs, and
  // only whole numbers add up to the same result wherever it starts.
  void sleep_until(Cycles time);
  // Blocks until notify(actor) or the deadline. Without a deadline it returns kDeadlock if nobody is left to notify.
  Wake wait(int actor, std::optional<Cycles> deadline);
  void notify(int actor);  // Other actors may run before it returns.

 private:
  struct Waiter;

  [[nodiscard]] Cycles now() const;
  void run_actor(int actor, const std::function<void(int)>& body);
  void release_all();
  void unwind_if_failed() const;

  std::vector<Waiter> waiters_;
  double epoch_ = 0;
  int runnable_ = 0;  // Actors that are neither finished nor waiting without a deadline.
  bool deadlocked_ = false;
  std::exception_ptr failure_;
};

}  // namespace cubesim
