#include "models/operators/matmul/modes/protocol.h"

namespace cubesim {
namespace {

constexpr Bytes kMessageBytes = 128_B;

}  // namespace

GmRegion MessageRing::next_slot() {
  return region(kMessageBytes * (messages_++ % (job_.schedule.message_buffer ? 8 : 64)), kMessageBytes);
}

// Copies zeros from `buffer` over the area.
void MessageRing::clear(Buffer buffer) const {
  constexpr Bytes kZeros = 2_KiB;
  for (Bytes done; done < kArea; done += kZeros) sink_.emit(CopyOut{{buffer, 0_B, kZeros}, region(done, kZeros)});
}

void MessageRing::open_all(const MatmulJob& job, int group, InstructionSink& sink) {
  sink.emit(ScalarWork{job.messaging.start_up, ScalarPurpose::kMessaging});
  if (job.schedule.message_buffer)
    return sink.emit(CrossCoreSet{Pipe::kScalar, kClearedFlag});  // It zeroes the headers.
  if (job.has_message_buffer) return sink.emit(CrossCoreWait{kClearedFlag});
  for (int lane = 0; lane < job.lanes; ++lane) MessageRing(job, group, lane, sink).clear(Buffer::kL1);
  // The control words follow the last AIV's area.
  sink.emit(CopyOut{{Buffer::kL1, 0_B, kMessageBytes},
                    MessageRing(job, group, job.lanes - 1, sink).region(kArea, kMessageBytes)});
  sink.emit(PipeBarrier{});
  sink.emit(CrossCoreSet{Pipe::kMte3, kClearedFlag});
}

void MessageRing::receive() {
  sink_.emit(ReceiveMessage{next_slot(), static_cast<std::uint8_t>(lane_), job_.schedule.message_buffer});
  sink_.emit(ScalarWork{job_.messaging.decode, ScalarPurpose::kMessaging});
}

void MessageRing::connect() const {
  sink_.emit(ScalarWork{job_.messaging.start_up, ScalarPurpose::kMessaging});
  if (!job_.has_message_buffer || job_.schedule.message_buffer) return sink_.emit(CrossCoreWait{kClearedFlag});
  clear(Buffer::kUb);
  sink_.emit(PipeBarrier{});
  sink_.emit(CrossCoreSet{Pipe::kMte3, kClearedFlag});
}

void MessageRing::post(bool quit) {
  sink_.emit(ScalarWork{job_.messaging.post, ScalarPurpose::kMessaging});
  sink_.emit(PostMessage{next_slot(), quit, job_.schedule.message_buffer});
}

}  // namespace cubesim
