#include "sim/memory/run_memory.h"

#include <algorithm>
#include <bit>
#include <deque>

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
        window_(timing.requests_in_flight) {}

  void submit(const Transfer& transfer) override {
    transfers_.push(transfer);
    if (transfers_.size() > 1) return;
    begin_transfer();
    order_.add({next_send_, number_, this});
  }

  [[nodiscard]] Cycles earliest_end() const override {
    if (transfers_.empty()) return kNever;
    return std::max(next_send_ + timing_.hit_latency, last_arrival_) +
           cutter_.remaining() / transfers_.front().path->rate;
  }

  // Sends one run, and more while they leave before `time`.
  void send_until(Cycles time) {
    do {
      send_run();
    } while (!transfers_.empty() && next_send_ < time);
    if (!transfers_.empty()) order_.add({next_send_, number_, this});
  }

 private:
  void begin_transfer() {
    const Transfer& transfer = transfers_.front();
    cutter_ = RunCutter(transfer, uncore_.layout(transfer.region.tensor));
    next_send_ = std::max({next_send_, next_instruction_, transfer.ready, window_.room_for(0)});
    next_instruction_ = next_send_ + transfer.path->per_instruction;
    last_arrival_ = std::max(last_arrival_, transfer.ready);
    pace_ = std::min(transfer.region.row_bytes, kLineBytes) / transfer.path->rate;
    bank_imbalance_ = bank_imbalance(timing_, transfer.region);
    stalls_ = {};
  }

  // A run's requests must fare alike, so that the times of its first and last speak for all.
  RequestRun cut_run(TensorId tensor) {
    RequestRun run = cutter_.peek(cutter_.lines_for(window_.before_pause(next_send_, pace_)));
    if (const LineMask unlike = uncore_.unlike_first(tensor, run, next_send_); unlike != 0) {
      run = cutter_.peek(std::countr_zero(unlike) - std::countr_zero(run.lines));
    }
    cutter_.advance(run);
    run.bank_imbalance = bank_imbalance_;
    return run;
  }

  void send_run() {
    const Transfer& transfer = transfers_.front();
    const RequestRun run = cut_run(transfer.region.tensor);
    const Cycles port_time = std::max(run.moved / transfer.path->rate, transfer.path->per_request * run.requests);
    const Cycles each = port_time / run.requests;
    const RunTimes sent{next_send_, std::max(next_send_ + port_time - each,
                                             window_.room_for(std::min(run.requests, timing_.requests_in_flight) - 1))};

    const Uncore::Reply reply = uncore_.serve(requester_, transfer, run, sent, l2_counts);
    // Replies cross the same port, and in order.
    const Cycles first_arrival = std::max(reply.arrival.first, last_arrival_) + each;
    const RunTimes arrival{first_arrival, std::max(reply.arrival.last + each, first_arrival + port_time - each)};
    const Cycles own_time =
        std::max(port_time, transfer.region.size() == run.wanted ? transfer.path->per_instruction : Cycles{});
    charge_stall(arrival.last - last_arrival_ - own_time, reply.delay);
    last_arrival_ = arrival.last;
    window_.add(run.requests, arrival);
    next_send_ = std::max(sent.last + each, window_.room_for(0));

    if (cutter_.remaining() > 0_B) return;
    finished.push({.issued = sent.last + each, .end = last_arrival_, .stalls = stalls_});
    transfers_.pop();
    if (!transfers_.empty()) begin_transfer();
  }

  // Latency that the window hides is no stall. What shows is shared out as the latency was made up.
  void charge_stall(Cycles lost, const MemoryStalls& delay) {
    if (lost <= Cycles{}) return;
    const Cycles conflict = std::min(lost, delay.address_conflict);
    const Cycles hbm = std::min(lost - conflict, delay.hbm);
    stalls_.address_conflict += conflict;
    stalls_.hbm += hbm;
    stalls_.l2 += std::min(lost - conflict - hbm, delay.l2);
  }

  Requester requester_;
  int number_;
  const MemoryTiming& timing_;
  Uncore& uncore_;
  SendOrder& order_;
  RequestWindow window_;
  Fifo<Transfer> transfers_;
  RunCutter cutter_;
  Cycles pace_;  // About the port's time for one request of this transfer.
  double bank_imbalance_ = 1;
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

  void advance(Cycles time) override {
    while (order_.next_time() < time) {
      RunPort& port = *order_.take().port;
      port.send_until(std::min(time, order_.next_time()));
    }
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
