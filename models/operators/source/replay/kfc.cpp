#include "models/operators/source/replay/kfc.h"

#include <algorithm>
#include <deque>

#include "models/operators/source/record/decoding.h"

namespace cubesim::ascendc {
namespace {

constexpr std::uint8_t kApisFlag = 7;

// When the group calls together, AIV1's messages are dropped.
bool is_posted(const Product& product, const MatmulJob& job, int lane) {
  if (product.verb == Verb::kRegister || product.verb == Verb::kTakeTile || product.verb == Verb::kAwait) return false;
  return job.schedule.mode == Mode::kKfc && (lane == 0 || !group_calls_together(job));
}

// An AIV as its server sees it.
class Sender final : public Caller {
 public:
  Sender(const Launch& launch, const Stream& stream, const Products& products, int group, int lane,
         InstructionSink& sink)
      : sink_(sink),
        ring_(products.kfc_job(), group, lane, sink),
        lane_(lane),
        aiv_(group * products.kfc_job().lanes + lane) {
    for (const CallId id : stream.calls) {
      const Call& call = launch.calls[id];
      if (call.product() == nullptr) continue;
      has_quit_ = false;
      if (is_posted(*call.product(), products.job_of(*call.product()), lane)) calls_.push_back(&call);
    }
  }

  [[nodiscard]] bool has_quit() const { return has_quit_; }
  void take_quit() {
    ring_.receive();
    has_quit_ = true;
  }

  [[nodiscard]] const Product* upcoming(std::size_t skipped) const override {
    return next_ + skipped < calls_.size() ? calls_[next_ + skipped]->product() : nullptr;
  }
  const Product& take() override {
    sink_.set_line(calls_[next_]->line);
    ring_.receive();
    return *calls_[next_++]->product();
  }
  void signal(const Product& product) override { sink_.emit(CrossCoreSet{Pipe::kFix, done_flag_of(product, lane_)}); }
  [[nodiscard]] int aiv() const override { return aiv_; }

 private:
  InstructionSink& sink_;
  MessageRing ring_;
  int lane_;
  int aiv_;
  std::vector<const Call*> calls_;
  std::size_t next_ = 0;
  bool has_quit_ = true;  // One that leaves before it registers is not waited for.
};

}  // namespace

void ApiClient::call(const Product& product) {
  const MatmulJob& job = products_.job_of(product);
  if (job.schedule.mode == Mode::kKfc && !ring_) ring_.emplace(job, core_.group, core_.lane, sink_).connect();
  const bool is_request =
      product.verb == Verb::kIterateAll || product.verb == Verb::kIterateAsync || product.verb == Verb::kIterate;
  if (is_request && group_says_ready(job)) sink_.emit(CrossCoreSet{Pipe::kMte3, kReadyFlag});
  if (ring_ && is_posted(product, job, core_.lane)) ring_->post();

  if (product.verb == Verb::kIterateAll && product.waits == 0) {
    unfetched_ = &product;
  } else if (product.verb == Verb::kAwait) {
    await(product);
    if (unfetched_ != nullptr) fetch(*std::exchange(unfetched_, nullptr));
  } else if (product.verb == Verb::kIterateAll || product.verb == Verb::kStoreTile || product.verb == Verb::kTakeTile) {
    if (product.verb != Verb::kTakeTile || product.tile < kMostAsyncSignals) await(product);
    fetch(product);
  }
}

void ApiClient::await(const Product& product) const {
  sink_.emit(CrossCoreWait{done_flag_of(product, group_calls_together(products_.job_of(product)) ? 0 : core_.lane)});
}

// A result that is wanted in UB comes through GM.
void ApiClient::fetch(const Product& product) const {
  if (product.local.size == 0) return;
  const MatmulJob& job = products_.job_of(product);
  Block part = tile_of(product, job);
  if (product.verb == Verb::kIterateAll) part.extent = {{Extent{0, product.m}, Extent{0, product.n}}};
  const int aiv = core_.index - (group_calls_together(job) ? core_.lane : 0);
  GmRegion region = result_region(product, products_.handover(product, aiv), job, part,
                                  product.verb == Verb::kTakeTile ? product.tile : 0);
  if (region.stride == region.row_bytes) region = {region.tensor, 1, region.offset, region.size(), region.size()};
  const auto sync = [&](Pipe from, Pipe to) {
    sink_.emit(SetFlag{from, to, kApisFlag});
    sink_.emit(WaitFlag{from, to, kApisFlag});
  };
  sync(Pipe::kVector, Pipe::kMte2);
  sink_.emit(CopyIn{region, {Buffer::kUb, span_of(product.local).offset, region.size()}});
  sync(Pipe::kMte2, Pipe::kVector);
  sync(Pipe::kMte2, Pipe::kMte3);  // The next request must not overtake the copy.
}

void ApiClient::finish() {
  if (ring_) ring_->post(true);
}

void serve_aivs(const Launch& launch, const BlockStreams& block, const Products& products, int group, CubeService& cube,
                InstructionSink& sink) {
  const MatmulJob& job = products.kfc_job();
  std::deque<Sender> senders;
  for (const int lane : {0, 1}) senders.emplace_back(launch, block[lane], products, group, lane, sink);
  const int own_line = sink.line();
  for (int turn = 0; !senders[0].has_quit() || !senders[1].has_quit();) {
    if (senders[0].has_quit() || senders[1].has_quit()) {
      turn = senders[0].has_quit() ? 1 : 0;
    } else if (serves_whoever_is_ready(job)) {
      turn = sink.next_sender(turn);
    }
    Sender& sender = senders[turn];
    if (sender.upcoming(0) == nullptr) {
      sink.set_line(own_line);
      sender.take_quit();
      continue;
    }
    const Product& product = sender.take();
    cube.serve(product, sender);
    // Iterate holds the ring until End. With IBShare, the AIVs' products take strict turns.
    if (product.verb == Verb::kIterate && sender.upcoming(0) != nullptr && sender.upcoming(0)->verb == Verb::kNotice)
      sender.take();
    if (serves_whoever_is_ready(job) || (product.verb != Verb::kNotice && !group_calls_together(job))) turn = 1 - turn;
  }
}

}  // namespace cubesim::ascendc
