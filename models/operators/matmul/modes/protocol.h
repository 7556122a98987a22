// What the AIC and its AIVs agree on: cross-core flags, and KFC's message rings.
#pragma once

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// An AIC's set counts on both AIVs, so each caller has its own `done` id and never waits on the other's.
constexpr std::uint8_t done_flag(int caller_lane) { return static_cast<std::uint8_t>(caller_lane); }
inline constexpr std::uint8_t kTileTakenFlag = 7;
inline constexpr std::uint8_t kTileStoredFlag = 8;
inline constexpr std::uint8_t kReadyFlag = 9;
inline constexpr std::uint8_t kMeetingFlag = 10;  // Among all AIVs.
inline constexpr std::uint8_t kClearedFlag = 15;

// An asynchronous Iterate signals each of its first tiles, and then only its last, so that the counter cannot overflow.
inline constexpr std::int64_t kMostAsyncSignals = 14;

// Whether a block belongs to the whole group.
inline bool group_calls_together(const MatmulJob& job) {
  return job.schedule.mode == Mode::kDualMaster || job.schedule.ibshare == IbShare::kAb;
}

// SSBuffer's build of the API has no `ready` for operands in GM, but the AIC must not overtake the zeroing of C.
inline bool group_says_ready(const MatmulJob& job) {
  return group_calls_together(job) && (!job.schedule.message_buffer || job.zeroes_c());
}

// IBShare fixes the order in which a KFC server takes its two AIVs.
inline bool serves_whoever_is_ready(const MatmulJob& job) {
  return job.schedule.mode == Mode::kKfc && job.lanes == 2 && job.schedule.ibshare == IbShare::kNone;
}

// With one input shared, both AIVs must call IterateAll equally often, so an idle one posts a request for nothing.
inline bool posts_fake_requests(const MatmulJob& job) {
  return job.problem.shared_input && job.schedule.iterate == Iterate::kAll;
}

// One AIV's ring. Each group has a row of the workspace: an area for each AIV, and a few control words.
class MessageRing {
 public:
  static constexpr Bytes kArea = 16_KiB;
  static constexpr Bytes kControlWords = 512_B;

  static Bytes group_bytes(int lanes) { return kArea * lanes + kControlWords; }

  MessageRing(const MatmulJob& job, int group, int lane, InstructionSink& sink)
      : job_(job), sink_(sink), lane_(lane), begin_(group_bytes(job.lanes) * group + kArea * lane) {}

  // On the AIC.
  static void open_all(const MatmulJob& job, int group, InstructionSink& sink);
  void receive();

  // On the AIV.
  void connect() const;
  void post(bool quit = false);

 private:
  GmRegion next_slot();
  void clear(Buffer buffer) const;
  [[nodiscard]] GmRegion region(Bytes offset, Bytes size) const { return {job_.rings, 1, begin_ + offset, size, size}; }

  const MatmulJob& job_;
  InstructionSink& sink_;
  int lane_;
  Bytes begin_;
  std::int64_t messages_ = 0;
};

}  // namespace cubesim
