// SimGrid behind a narrow door: actors, their clock and their blocking. No other folder includes its headers.
#pragma once

#include <exception>
#include <functional>
#include <vector>

#include "models/base/units.h"

namespace cubesim {

// One run of a set of actors. Time starts from zero. A process has one run at a time, on any of its threads.
class Engine {
 public:
  // Called when every actor is blocked. It notifies those that may go on, and returns the time at which they do.
  using WhenIdle = std::function<Cycles()>;

  Engine();
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Runs body(0) to body(actors - 1) as actors, to their ends. If one throws, the rest are unwound and the exception
  // comes out of here.
  void run(int actors, const std::function<void(int)>& body, const WhenIdle& when_idle);

  // The rest is for actors. This blocks until notify(actor), and returns false if nobody is left to notify.
  [[nodiscard]] bool wait(int actor);
  // The actor goes on once the caller blocks or ends. A notice to an actor that is not blocked is dropped.
  void notify(int actor);
  [[nodiscard]] Cycles now() const;

 private:
  struct Waiter;

  void run_actor(int actor, const std::function<void(int)>& body);
  bool hand_over(int actor);
  void pass_time();
  void unwind_if_failed() const;

  const WhenIdle* when_idle_ = nullptr;
  std::vector<Waiter> waiters_;
  std::vector<int> notified_;
  double epoch_ = 0;
  int alive_ = 0;
  int runnable_ = 0;  // Actors that are neither finished nor blocked.
  bool deadlocked_ = false;
  std::exception_ptr failure_;
};

}  // namespace cubesim
