#include "sim/engine/engine.h"

#include <array>
#include <csignal>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <simgrid/s4u/Semaphore.hpp>
#include <string>

namespace cubesim {
namespace {

namespace s4u = simgrid::s4u;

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
constexpr std::array kSimGridOptions{"--log=root.thres:critical", "--cfg=contexts/factory:thread"};
#else
constexpr std::array kSimGridOptions{"--log=root.thres:critical", "--cfg=contexts/stack-size:512"};
#endif

s4u::Host* start_simgrid() {
  // SimGrid takes over these signals to print backtraces. They belong to the program.
  constexpr std::array kSignals{SIGINT, SIGSEGV};
  std::array<struct sigaction, kSignals.size()> handlers{};
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], nullptr, &handlers[i]);

  std::vector<std::string> words{"cubesim"};
  words.insert(words.end(), kSimGridOptions.begin(), kSimGridOptions.end());
  std::vector<char*> argv(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  int argc = static_cast<int>(words.size());
  s4u::Engine::get_instance(&argc, argv.data());

  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &handlers[i], nullptr);
  s4u::NetZone* zone = s4u::create_empty_zone("chip");
  s4u::Host* host = zone->create_host("die", 1.0);
  zone->seal();
  return host;
}

// SimGrid allows one engine in a process, so all runs share it. One of its seconds is one core cycle.
s4u::Host* simgrid_host() {
  static s4u::Host* const kHost = start_simgrid();
  return kHost;
}

}  // namespace

struct Engine::Waiter {
  enum class State : std::uint8_t { kRunning, kWaitingWithDeadline, kWaiting };
  s4u::SemaphorePtr bell = s4u::Semaphore::create(0);
  State state = State::kRunning;
};

Engine::Engine() = default;
Engine::~Engine() = default;

void Engine::run(int actors, const std::function<void(int)>& body) {
  s4u::Host* host = simgrid_host();
  epoch_ = s4u::Engine::get_clock();
  waiters_ = std::vector<Waiter>(static_cast<std::size_t>(actors));
  runnable_ = actors;
  for (int actor = 0; actor < actors; ++actor) {
    s4u::Actor::create("core", host, [this, actor, &body] { run_actor(actor, body); });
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
  deadlocked_ = --runnable_ == 0;
  if (failure_ || deadlocked_) release_all();
}

Cycles Engine::now() const { return {s4u::Engine::get_clock() - epoch_}; }

void Engine::unwind_if_failed() const {
  if (failure_) throw UnwindActor{};
}

void Engine::sleep_until(Cycles time) {
  // With nobody to take turns with, there is no order to keep.
  if (runnable_ > 1 && time > now()) s4u::this_actor::sleep_for((time - now()).count);
  unwind_if_failed();
}

Engine::Wake Engine::wait(int actor, std::optional<Cycles> deadline) {
  unwind_if_failed();
  Waiter& waiter = waiters_[static_cast<std::size_t>(actor)];
  bool timed_out = false;
  if (deadline) {
    if (runnable_ == 1 || *deadline <= now()) return Wake::kTimeout;
    waiter.state = Waiter::State::kWaitingWithDeadline;
    timed_out = waiter.bell->acquire_timeout((*deadline - now()).count);
    // A notice that came in the same instant as the deadline has rung the bell, and must not end a later wait.
    if (timed_out && waiter.state == Waiter::State::kRunning) waiter.bell->acquire();
    waiter.state = Waiter::State::kRunning;
  } else {
    if (runnable_ == 1) return Wake::kDeadlock;
    --runnable_;
    waiter.state = Waiter::State::kWaiting;
    waiter.bell->acquire();
  }
  unwind_if_failed();
  if (deadlocked_) return Wake::kDeadlock;
  return timed_out ? Wake::kTimeout : Wake::kNotified;
}

void Engine::notify(int actor) {
  Waiter& waiter = waiters_[static_cast<std::size_t>(actor)];
  if (waiter.state == Waiter::State::kRunning) return;
  if (waiter.state == Waiter::State::kWaiting) ++runnable_;
  waiter.state = Waiter::State::kRunning;
  waiter.bell->release();
}

void Engine::release_all() {
  for (std::size_t actor = 0; actor < waiters_.size(); ++actor) notify(static_cast<int>(actor));
}

}  // namespace cubesim
