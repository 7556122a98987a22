// A launch runs the kernel's body for one core after another.
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "runtime.h"

std::int64_t block_idx = 0;
std::int64_t block_num = 1;

namespace cubesim::recorder {
namespace {

struct Kernel {
  const char* name = nullptr;
  wire::Kind kind = wire::Kind::kUnknown;
  Body body{};
  std::string bytes;  // Of its arguments.
  std::vector<std::pair<const char*, const void*>> pointers;
};

Kernel& prepared() {
  static Kernel kernel;
  return kernel;
}

wire::Trial* trial = nullptr;  // Set only in a trial's own process.

void run_core(const Body& body, wire::Kind kind, Long block, Long blocks, int lane) {
  core = {true, lane < 0, block, blocks, lane < 0 ? 0 : lane, kind == wire::Kind::kMixed ? 2 : 1, kind};
  block_idx = block;
  block_num = blocks;
  reset_values();
  reset_queues();
  body.run(body.closure);
  flush_scalar_accesses();
  if (trial == nullptr) refuse_held_slots();
  if (core.has_divided_by_zero) warn(Site("", 0), "a kernel divides by zero, which is taken to give 0");
  core = {};
}

// Each trial is a copy of the process, so that it leaves nothing behind. It ends at its cores' first work.
wire::Trial try_both_kinds(const Body& body, Long blocks) {
  static auto* const kShared = static_cast<wire::Trial*>(
      mmap(nullptr, sizeof(wire::Trial), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  constexpr unsigned kLongestTrialSeconds = 2;
  *kShared = {};
  for (const int lane : {0, -1}) {
    if ((lane < 0 ? chip().records_aics : chip().records_aivs) == 0) continue;
    const pid_t copy = fork();
    if (copy == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      alarm(kLongestTrialSeconds);
      mute();
      trial = kShared;
      for (Long block = 0; block < blocks && (block == 0 || kShared->declared == wire::Kind::kUnknown); ++block)
        run_core(body, wire::Kind::kMixed, block, blocks, lane);
      _exit(0);
    }
    int status = 0;
    waitpid(copy, &status, 0);
    // Vector code may well fail on an AIC. Otherwise the real run must meet the failure too, and report it.
    const bool is_refused = WIFEXITED(status) && WEXITSTATUS(status) == kRefusedStatus;
    if (status != 0 && lane == 0) kShared->has_vector_work = 1;
    if (status != 0 && lane < 0 && (is_refused || kShared->has_vector_work == 0)) kShared->has_cube_work = 1;
  }
  return *kShared;
}

void record(const Site& at, const Kernel& kernel, wire::Int blocks) {
  const bool is_declared = kernel.kind != wire::Kind::kUnknown;
  send(at, wire::Launch{text_id(kernel.name), blocks,
                        is_declared ? wire::Trial{kernel.kind} : try_both_kinds(kernel.body, blocks)});
  wire::Kind kind{};
  receive(&kind, sizeof kind);
  begin_gm_use();
  for (const auto& [name, pointer] : kernel.pointers) name_allocation(at, pointer, name);
  const int first = kind != wire::Kind::kVector && chip().records_aics != 0 ? -1 : 0;
  const int lanes = kind == wire::Kind::kCube || chip().records_aivs == 0 ? 0 : kind == wire::Kind::kMixed ? 2 : 1;
  for (wire::Int block = 0; block < blocks; ++block) {
    for (int lane = first; lane < lanes; ++lane) {
      send(at, wire::Block{block, lane});
      run_core(kernel.body, kind, block, blocks, lane);
    }
  }
  send(at, wire::LaunchEnd{});
}

}  // namespace

Core core;

void prepare(const char* name, wire::Kind kind, const Argument* arguments, std::size_t count, Body body) {
  Kernel& kernel = prepared() = {name, kind, body};
  for (const Argument* argument = arguments; argument != arguments + count; ++argument) {
    kernel.bytes.append(static_cast<const char*>(argument->bytes), argument->size);
    if (!argument->is_pointer) continue;
    std::memcpy(&kernel.pointers.emplace_back(argument->name, nullptr).second, argument->bytes, sizeof(void*));
  }
}

void start(const Site& at, Long blocks) {
  constexpr Long kMostBlocks = std::numeric_limits<std::uint16_t>::max();
  static std::map<std::tuple<void (*)(const void*), Long, Long, std::string>, wire::Int> earlier;
  const Kernel kernel = std::move(prepared());
  prepared() = {};
  if (kernel.name == nullptr) refuse(at, "a launch of a function that is not __global__");
  if (blocks < 1 || blocks > kMostBlocks)
    fault(at, "%s is launched with %ld blocks; the chip takes 1 to %ld", kernel.name, blocks, kMostBlocks);
  const auto [launch, is_new] = earlier.try_emplace({kernel.body.run, blocks, gm_version(), kernel.bytes},
                                                    static_cast<wire::Int>(earlier.size()));
  is_new ? record(at, kernel, static_cast<wire::Int>(blocks)) : send(at, wire::Repeat{launch->second});
  flush();
  kernel.body.destroy(kernel.body.closure);
}

void declare_kind(wire::Kind kind, bool is_default) {
  if (trial != nullptr && (!is_default || trial->declared == wire::Kind::kUnknown)) trial->declared = kind;
}

void note_read_back() {
  send(Site("", 0), wire::ReadBack{});
  flush();
}

void note_work(bool on_cube) {
  core.polls = 0;
  if (trial == nullptr) return;
  (on_cube ? trial->has_cube_work : trial->has_vector_work) = 1;
  _exit(0);
}

}  // namespace cubesim::recorder
