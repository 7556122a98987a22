#include "sim/engine/engine.h"

#include <array>
#include <cmath>
#include <csignal>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Semaphore.hpp>
#include <string>
#include <utility>

#include "sim/engine/simgrid_versions.h"

namespace cubesim {
namespace {

namespace s4u = simgrid::s4u;
using SimGridContext = simgrid::kernel::context::Context;

struct UnwindActor {};

#if defined(__SANITIZE_ADDRESS__)
#define CUBESIM_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CUBESIM_ADDRESS_SANITIZER
#endif
#endif

// AddressSanitizer cannot follow the stack switches of a SimGrid that was built without it.
#ifdef CUBESIM_ADDRESS_SANITIZER
constexpr const char* kContextOption = "--cfg=contexts/factory:thread";
#else
constexpr const char* kContextOption = "--cfg=contexts/stack-size:512";
#endif

s4u::Host* start_simgrid() {
  // SimGrid takes over these signals to print backtraces. They belong to the program.
  constexpr std::array kSignals{SIGINT, SIGSEGV};
  std::array<struct sigaction, kSignals.size()> handlers{};
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], nullptr, &handlers[i]);

  // Its cleaning at exit would run on whichever thread ends the program.
  std::vector<std::string> words{"cubesim", "--log=root.thres:critical", "--cfg=debug/clean-atexit:off",
                                 kContextOption};
  std::vector<char*> argv(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  int argc = static_cast<int>(words.size());
  s4u::Engine::get_instance(&argc, argv.data());

  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &handlers[i], nullptr);
  return make_only_host();
}

// SimGrid allows one engine in a process, so all runs share it, and the calling thread takes it over. One of its
// seconds is one core cycle.
s4u::Host* simgrid_host() {
  static s4u::Host* const kHost = start_simgrid();
  static SimGridContext* const kScheduler = SimGridContext::self();
  SimGridContext::set_current(kScheduler);
  return kHost;
}

}  // namespace

struct Engine::Waiter {
  s4u::SemaphorePtr bell = s4u::Semaphore::create(0);
  bool blocked = false;
};

Engine::Engine() = default;
Engine::~Engine() = default;

void Engine::run(int actors, const std::function<void(int)>& body, const WhenIdle& when_idle) {
  s4u::Host* host = simgrid_host();
  epoch_ = s4u::Engine::get_clock();
  when_idle_ = &when_idle;
  waiters_ = std::vector<Waiter>(static_cast<std::size_t>(actors));
  alive_ = runnable_ = actors;
  for (int actor = 0; actor < actors; ++actor) {
    s4u::Actor::init("core", host)->start([this, actor, &body] { run_actor(actor, body); });
  }
  s4u::Engine::get_instance()->run();
  if (failure_) std::rethrow_exception(failure_);
}

void Engine::run_actor(int actor, const std::function<void(int)>& body) {
  try {
    unwind_if_failed();
    body(actor);
  } catch (const UnwindActor&) {
    // Another actor failed first.
  } catch (...) {
    // No actor is ever killed, so this cannot be SimGrid's own unwinding.
    if (!failure_) failure_ = std::current_exception();
  }
  if (--alive_ > 0) hand_over(actor);
}

Cycles Engine::now() const { return {s4u::Engine::get_clock() - epoch_}; }

void Engine::unwind_if_failed() const {
  if (failure_) throw UnwindActor{};
}

bool Engine::wait(int actor) {
  unwind_if_failed();
  Waiter& waiter = waiters_[static_cast<std::size_t>(actor)];
  waiter.blocked = true;
  if (!hand_over(actor)) waiter.bell->acquire();
  unwind_if_failed();
  return !deadlocked_;
}

void Engine::notify(int actor) {
  if (!std::exchange(waiters_[static_cast<std::size_t>(actor)].blocked, false)) return;
  notified_.push_back(actor);
}

// The last actor to stop wakes the next ones, all in one call on SimGrid's kernel. Returns whether it is among them.
bool Engine::hand_over(int actor) {
  if (--runnable_ > 0) return false;
  if (notified_.empty() && !failure_) pass_time();
  deadlocked_ |= notified_.empty();
  if (deadlocked_) {
    for (std::size_t other = 0; other < waiters_.size(); ++other) notify(static_cast<int>(other));
  }
  runnable_ = static_cast<int>(notified_.size());
  const bool goes_on = std::erase(notified_, actor) > 0;
  if (notified_.empty()) return goes_on;
  in_simgrid_kernel([this] {
    for (const int other : notified_) waiters_[static_cast<std::size_t>(other)].bell->release();
    notified_.clear();
  });
  return goes_on;
}

void Engine::pass_time() {
  try {
    // SimGrid's clock never goes back to zero between runs, and only whole numbers add up alike wherever it starts.
    const Cycles time{std::floor((*when_idle_)().count)};
    // With nobody to take turns with, there is no order to keep.
    if (alive_ > 1 && !notified_.empty() && time > now()) s4u::this_actor::sleep_for((time - now()).count);
  } catch (...) {
    failure_ = std::current_exception();
  }
}

}  // namespace cubesim
