#include "sim/memory/run_memory.h"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <utility>

#include "sim/memory/request_window.h"
#include "sim/memory/uncore.h"

namespace cubesim {
namespace {

class RunPort;

// The ports that have requests to send, the one that sends soonest first.
class SendOrder {
 public:
  struct Entry {
    Cycles time;
    int number = 0;
    RunPort* port = nullptr;
  };

  // A port that has just sent usually goes near the back, so a sorted list beats a heap.
  void add(const Entry& entry) {
    entries_.push(entry);
    std::size_t place = entries_.size() - 1;
    for (; place > 0 && goes_before(entry, entries_[place - 1]); --place) entries_[place] = entries_[place - 1];
    entries_[place] = entry;
  }
  [[nodiscard]] Cycles next_time() const { return entries_.empty() ? kNever : entries_.front().time; }
  Entry take() { return entries_.pop(); }

 private:
  static bool goes_before(const Entry& a, const Entry& b) {
    return a.time.count < b.time.count || (a.time.count == b.time.count && a.number < b.number);
  }

  Fifo<Entry> entries_;
};

class RunPort final : public Port {
 public:
  RunPort(Requester requester, int number, const MemoryTiming& timing, Uncore& uncore, SendOrder& order)
      : requester_(requester),
        number_(number),
        timing_(timing),
        uncore_(uncore),
        order_(order),
        window_(timing.most_requests_in_flight) {}

  void submit(const Transfer& transfer) override {
    transfers_.push(transfer);
    if (transfers_.size() > 1) return;
    begin_transfer();
    order_.add({next_send_, number_, this});
  }

  [[nodiscard]] bool is_busy() const override { return !transfers_.empty(); }
  [[nodiscard]] int core() const { return requester_.core; }

  // Sends one run, and more while they leave before `time`. Returns when the first transfer that this finishes has
  // left.
  Cycles send_until(Cycles time) {
    Cycles left = kNever;
    do {
      send_run();
      if (sectors_left_ > 0) continue;
      left = std::min(left, issued_);
      time = std::min(time, left + timing_.shortest_trip());
      finish_transfer();
    } while (!transfers_.empty() && next_send_ < time);
    if (!transfers_.empty()) order_.add({next_send_, number_, this});
    return left;
  }

 private:
  void begin_transfer() {
    const Transfer& transfer = transfers_.front();
    placed_ = uncore_.footprint_of(transfer);
    sectors_left_ = placed_.footprint->sectors;
    runs_begun_ = 0;
    window_.resize(transfer.path->requests_in_flight);
    next_send_ = std::max({next_send_, next_instruction_, transfer.ready, window_.room_for(0)});
    const int instructions = transfer.row_by_row ? transfer.region.rows : 1;
    const Cycles issuing = transfer.path->per_instruction * instructions;
    next_instruction_ = next_send_ + issuing;
    per_request_ = instructions > 1 ? issuing / placed_.footprint->requests : Cycles{};
    wanted_per_sector_ = static_cast<double>(transfer.region.size().count) / sectors_left_;
    last_arrival_ = std::max(last_arrival_, transfer.ready);
    stalls_ = {};
  }

  [[nodiscard]] Cycles port_time_of(const RequestRun& run) const {
    return std::max(run.port_time, per_request_ * run.requests);
  }

  // Before rounding out to sectors.
  [[nodiscard]] Bytes wanted_left() const {
    return {static_cast<std::int64_t>(wanted_per_sector_ * sectors_left_ + 1e-3)};
  }

  // A run's requests must fare alike, so that the times of its first and last speak for all.
  RequestRun cut_run(const Transfer& transfer) {
    const RequestRun rest = whole_->part(unsent_, placed_.anchor);
    const int room = window_.before_pause(rest.requests, next_send_, port_time_of(rest) / rest.requests);
    const LineMask in_window = room < rest.requests ? whole_->within(unsent_, room) : unsent_;
    const LineMask lines = uncore_.alike_lines(transfer.region.tensor, rest, in_window, next_send_);
    unsent_ &= ~lines;
    return lines == rest.lines ? rest : whole_->part(lines, placed_.anchor);
  }

  // When the window lets the last of so many requests go. Only a line of very many short rows outlasts the window.
  Cycles last_in_window(int requests, Cycles each) {
    if (requests <= window_.size()) return window_.room_for(requests - 1);
    const auto [trips, place] = std::div(requests - 1, window_.size());
    return std::max(next_send_ + each * place, window_.room_for(place)) + (timing_.hit_latency + each) * trips;
  }

  void send_run() {
    const Transfer& transfer = transfers_.front();
    if (unsent_ == 0) {
      whole_ = &placed_.footprint->runs[runs_begun_++];
      unsent_ = whole_->lines;
    }
    const RequestRun run = cut_run(transfer);
    const Bytes wanted_before = wanted_left();
    sectors_left_ -= run.sector_count;
    const Cycles port_time = port_time_of(run);
    const Cycles each = port_time / run.requests;
    const RunTimes sent{next_send_, std::max(next_send_ + port_time - each, last_in_window(run.requests, each))};

    const Uncore::Reply reply =
        uncore_.serve(requester_.core, transfer, run, wanted_before - wanted_left(), sent, l2_counts);
    // Replies cross the same port, and in order.
    const Cycles first_arrival = std::max(reply.arrival.first, last_arrival_) + each;
    const RunTimes arrival{first_arrival, std::max(reply.arrival.last + each, first_arrival + port_time - each)};
    const Cycles own_time =
        std::max(port_time, run.sector_count == placed_.footprint->sectors ? transfer.path->per_instruction : Cycles{});
    charge_stall(arrival.last - last_arrival_ - own_time, reply.delay);
    last_arrival_ = arrival.last;

    window_.add(run.requests, arrival);
    issued_ = sent.last + each;
    next_send_ = std::max(issued_, window_.room_for(0));
  }

  void finish_transfer() {
    const Cycles queued = stalls_.hbm_bandwidth + stalls_.l2_bandwidth + stalls_.uneven_banks;
    const Cycles trips = std::max(Cycles{}, stalls_.hbm + stalls_.l2 - queued);
    stalls_.misaligned = trips * placed_.footprint->misaligned_share;
    stalls_.latency = trips - stalls_.misaligned;
    finished.push({.issued = issued_, .end = last_arrival_, .stalls = stalls_});
    transfers_.pop();
    if (!transfers_.empty()) begin_transfer();
  }

  // Latency that the window hides is no stall. What shows is shared out as the latency was made up.
  void charge_stall(Cycles lost, const Uncore::Delay& delay) {
    if (lost <= Cycles{}) return;
    const Cycles conflict = std::min(lost, delay.address_conflict);
    const Cycles hbm = std::min(lost - conflict, delay.hbm);
    const Cycles l2 = std::min(lost - conflict - hbm, delay.banks + timing_.hit_latency);
    stalls_.address_conflict += conflict;
    stalls_.hbm += hbm;
    stalls_.l2 += l2;
    // The busier HBM is, the less a shorter trip would gain.
    stalls_.hbm_bandwidth += hbm * delay.hbm_load;
    const Cycles uneven = std::min(l2, delay.uneven_banks);
    stalls_.uneven_banks += uneven;
    stalls_.l2_bandwidth += std::min(l2, delay.banks) - uneven;
  }

  Requester requester_;
  int number_;
  const MemoryTiming& timing_;
  Uncore& uncore_;
  SendOrder& order_;
  RequestWindow window_;
  Fifo<Transfer> transfers_;
  Footprints::Placed placed_;
  std::size_t runs_begun_ = 0;
  const WholeRun* whole_ = nullptr;  // The one that was begun last,
  LineMask unsent_ = 0;              // and what is left of it.
  int sectors_left_ = 0;
  double wanted_per_sector_ = 0;
  Cycles per_request_;  // Where each row is an instruction.
  Cycles issued_;       // The last run has left.
  Cycles next_send_;
  Cycles next_instruction_;
  Cycles last_arrival_;
  MemoryStalls stalls_;
};

class RunMemory final : public Memory {
 public:
  explicit RunMemory(const MemoryTiming& timing) : timing_(timing), uncore_(timing) {}

  void add_tensor(const Tensor& tensor) override { uncore_.add_tensor(tensor); }

  void restart(Observer* observer) override {
    ports_.clear();
    uncore_.restart(observer);
  }

  Port& open_port(Requester requester) override {
    return ports_.emplace_back(requester, static_cast<int>(ports_.size()), timing_, uncore_, order_);
  }

  Cycles advance(const std::function<void(int)>& on_finish, Cycles horizon) override {
    while (order_.next_time() < horizon) {
      RunPort& port = *order_.take().port;
      const Cycles left = port.send_until(std::min(horizon, order_.next_time()));
      if (left == kNever) continue;
      horizon = std::min(horizon, left + timing_.shortest_trip());
      on_finish(port.core());
    }
    return horizon;
  }

  [[nodiscard]] Bytes hbm_read() const override { return uncore_.hbm_read(); }
  [[nodiscard]] Bytes hbm_written() const override { return uncore_.hbm_written(); }

 private:
  MemoryTiming timing_;
  Uncore uncore_;
  SendOrder order_;
  std::deque<RunPort> ports_;
};

}  // namespace

std::unique_ptr<Memory> make_run_memory(const MemoryTiming& timing) { return std::make_unique<RunMemory>(timing); }

}  // namespace cubesim
