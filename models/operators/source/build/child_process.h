// A compiler or a user's program, run without a shell and within limits.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/input/limits.h"

namespace cubesim::ascendc {

struct Ending {
  int status = 0;
  int signal = 0;
  std::optional<Limit> exceeded;
  bool was_hurried = false;
  std::string output;  // Both streams. Of a long one, the start and the end.

  static constexpr int kNotStarted = 127;
  [[nodiscard]] bool is_success() const { return status == 0 && signal == 0 && !exceeded; }
};

// Its descriptor 3 is a channel to this object, which ends it and its own children when it goes.
class ChildProcess {
 public:
  enum class Role : std::uint8_t { kCompiler, kProgram };

  ChildProcess(std::vector<std::string> words, const std::filesystem::path& folder, Role role);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  std::size_t read(std::span<char> room);  // 0 once it has ended.
  void write(const void* bytes, std::size_t size) const;
  // From now on it gets a tenth of its time, or with false the rest of it again.
  void hurry(bool is_hurried);
  [[nodiscard]] bool was_stopped() const { return ending_.exceeded.has_value(); }
  Ending finish();

 private:
  using Clock = std::chrono::steady_clock;

  bool await_channel();
  bool read_output();
  void watch();

  std::int64_t most_mib_ = limit_value(Limit::kSourceMib);
  std::chrono::milliseconds allowed_ = std::chrono::seconds(limit_value(Limit::kSourceSeconds));
  Clock::time_point start_ = Clock::now();
  Clock::time_point deadline_ = start_ + allowed_;
  Clock::time_point next_watch_;
  pid_t pid_ = -1;
  int channel_ = -1;
  int output_ = -1;
  bool has_ended_ = false;
  Ending ending_;
};

}  // namespace cubesim::ascendc
