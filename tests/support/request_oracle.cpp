#include "tests/support/request_oracle.h"

#include <algorithm>
#include <bitset>
#include <deque>
#include <list>
#include <queue>

#include "sim/machine/machine.h"
#include "sim/memory/shared_server.h"

namespace cubesim {
namespace request_oracle {

using Sectors = std::bitset<4>;

struct Request {
  TensorId tensor = 0;
  std::int64_t line = 0;
  Sectors sectors;
  Bytes moved;
  bool misaligned = false;
  bool continues_line = false;  // The request before it was for the same line.
};

std::vector<Request> requests_of(const Transfer& transfer) {
  GmRegion region = transfer.region;
  if (region.stride == region.row_bytes && !transfer.by_rows) {
    region.row_bytes = region.size();
    region.rows = 1;
  }
  std::vector<Request> requests;
  for (int row = 0; row < region.rows; ++row) {
    const std::int64_t start = (region.offset + region.stride * row).count;
    const std::int64_t end = start + region.row_bytes.count;
    const bool whole_lines = start % 128 != 0 && start / 512 != (end - 1) / 512;
    for (std::int64_t line = start / 512; line * 512 < end; ++line) {
      Request request{.tensor = region.tensor, .line = line, .misaligned = start % 32 != 0};
      for (std::int64_t sector = 0; sector < 4; ++sector) {
        const std::int64_t first_byte = line * 512 + sector * 128;
        request.sectors[sector] = first_byte < end && first_byte + 128 > start;
      }
      request.moved = whole_lines ? 512_B : 128_B * static_cast<std::int64_t>(request.sectors.count());
      request.continues_line = !requests.empty() && requests.back().line == line;
      requests.push_back(request);
    }
  }
  return requests;
}

Bytes bytes_in(Sectors sectors) { return 128_B * static_cast<std::int64_t>(sectors.count()); }

class SharedSide {
 public:
  explicit SharedSide(const MemoryTiming& timing) : timing_(timing) {}

  void add_tensor(const Tensor& tensor) {
    tensors_.push_back(tensor);
    lines_.emplace_back(ceil_div(tensor.size().count, 512));
    if (!tensor.starts_in_l2 || tensor.bypasses_l2) return;
    for (Line& line : lines_.back()) use(line, Sectors().set());
  }

  void restart() {
    for (auto& tensor : lines_) {
      for (Line& line : tensor) line.served = line.open_to_others = {};
    }
    for (SharedServer* server : {&l2_reads_, &l2_writes_, &hbm_}) server->restart();
    hbm_read = hbm_written = {};
  }

  // Returns when the reply reaches the port.
  Cycles serve(Requester requester, const Transfer& transfer, const Request& request, Cycles sent) {
    const Access access = transfer.access;
    const bool bypass = tensors_[request.tensor].bypasses_l2;
    Line& line = lines_[request.tensor][request.line];
    // Short rows that lie in one line share a turn at it. The replies' order keeps them behind the first.
    const Cycles open = line.last_core == requester.core ? line.served : line.open_to_others;
    const Cycles granted = request.continues_line ? sent : std::max(sent, open);
    Cycles time = granted;

    Sectors fetched = access == Access::kWrite ? Sectors() : request.sectors & ~line.present;
    if (fetched.any() && !bypass && timing_.fills_whole_lines) fetched = ~line.present;
    const Sectors written = access == Access::kRead ? Sectors() : request.sectors;
    if (!bypass) line.dirty |= written;
    const Bytes to_hbm = bypass ? bytes_in(written) : use(line, fetched | written);
    hbm_read += bytes_in(fetched);
    hbm_written += to_hbm;
    const Bytes hbm_load = to_hbm + (fetched.any() ? std::max(bytes_in(fetched), timing_.hbm_burst) : 0_B);
    if (hbm_load > 0_B) time += delay_at(hbm_, sent, hbm_load);
    if (fetched.any()) time += bypass ? timing_.bypass_latency : timing_.fill_latency;
    if (!request.continues_line) {
      line.filling = !bypass && (fetched.any() || (line.filling && sent < line.served));
      line.last_core = requester.core;
      line.served = bypass ? granted : time;
      line.open_to_others =
          line.served + (line.filling ? timing_.fill_turn : same_address_turn(timing_, requester.kind, bypass));
    }

    Bytes l2_load{std::llround(static_cast<double>(request.moved.count) * bank_imbalance(timing_, transfer.region))};
    if (request.misaligned) l2_load = std::max(l2_load, timing_.misaligned_request);
    return time + delay_at(access == Access::kRead || request.misaligned ? l2_reads_ : l2_writes_, sent, l2_load) +
           timing_.hit_latency;
  }

  Bytes hbm_read;
  Bytes hbm_written;

 private:
  struct Line {
    Sectors present;
    Sectors dirty;
    int last_core = -1;
    bool filling = false;
    Cycles served;
    Cycles open_to_others;
    std::list<Line*>::iterator age;
  };

  static Cycles delay_at(SharedServer& server, Cycles now, Bytes load) {
    const SharedServer::Service service = server.serve(now, load);
    return service.wait + service.duration;
  }

  // Returns the dirty bytes that making room evicts.
  Bytes use(Line& line, Sectors now_present) {
    if (line.present.any()) {
      by_age_.splice(by_age_.end(), by_age_, line.age);
    } else {
      line.age = by_age_.insert(by_age_.end(), &line);
    }
    line.present |= now_present;
    if (512_B * static_cast<std::int64_t>(by_age_.size()) <= timing_.l2_size) return {};
    const Bytes dirty = bytes_in(by_age_.front()->dirty);
    *by_age_.front() = {};
    by_age_.pop_front();
    return dirty;
  }

  MemoryTiming timing_;
  std::vector<Tensor> tensors_;
  std::vector<std::vector<Line>> lines_;
  std::list<Line*> by_age_;
  SharedServer l2_reads_{timing_.l2_read, timing_.l2_queueing};
  SharedServer l2_writes_{timing_.l2_write, timing_.l2_queueing};
  SharedServer hbm_{timing_.hbm, timing_.hbm_queueing};
};

using Turn = std::pair<Cycles, std::size_t>;  // When a port sends its next request, and its number.
using Turns = std::priority_queue<Turn, std::vector<Turn>, std::greater<>>;

class RequestPort final : public Port {
 public:
  RequestPort(Requester requester, std::size_t number, const MemoryTiming& timing, Turns& turns)
      : requester_(requester),
        number_(number),
        hit_latency_(timing.hit_latency),
        turns_(turns),
        arrivals_(static_cast<std::size_t>(timing.requests_in_flight)) {}

  void submit(const Transfer& transfer) override {
    transfers_.push_back(transfer);
    if (transfers_.size() == 1) begin_transfer();
  }

  [[nodiscard]] Cycles earliest_end() const override { return transfers_.empty() ? kNever : next_send_ + hit_latency_; }

  void send(SharedSide& shared) {
    const Transfer& transfer = transfers_.front();
    const Request& request = requests_[sent_++];
    const Cycles port_time = std::max(request.moved / transfer.path->rate, transfer.path->per_request);
    const Cycles arrival =
        std::max(shared.serve(requester_, transfer, request, next_send_), arrivals_.back()) + port_time;
    arrivals_.push_back(arrival);
    arrivals_.pop_front();
    const Cycles issued = next_send_ + port_time;
    next_send_ = std::max(issued, arrivals_.front());
    if (sent_ < requests_.size()) return turns_.emplace(next_send_, number_);
    finished.push({.issued = issued, .end = arrival});
    transfers_.pop_front();
    if (!transfers_.empty()) begin_transfer();
  }

 private:
  void begin_transfer() {
    requests_ = requests_of(transfers_.front());
    sent_ = 0;
    next_send_ = std::max({next_send_, next_instruction_, transfers_.front().ready});
    next_instruction_ = next_send_ + transfers_.front().path->per_instruction;
    turns_.emplace(next_send_, number_);
  }

  Requester requester_;
  std::size_t number_;
  Cycles hit_latency_;
  Turns& turns_;
  std::deque<Cycles> arrivals_;  // Of the last window of requests.
  std::deque<Transfer> transfers_;
  std::vector<Request> requests_;
  std::size_t sent_ = 0;
  Cycles next_send_;
  Cycles next_instruction_;
};

class RequestMemory final : public Memory {
 public:
  explicit RequestMemory(const MemoryTiming& timing) : timing_(timing), shared_(timing) {}

  void add_tensor(const Tensor& tensor) override { shared_.add_tensor(tensor); }

  void restart(Observer* /*observer*/) override {
    ports_.clear();
    shared_.restart();
  }
  Port& open_port(Requester requester) override {
    return ports_.emplace_back(requester, ports_.size(), timing_, turns_);
  }
  void advance(Cycles time) override {
    while (!turns_.empty() && turns_.top().first < time) {
      RequestPort& port = ports_[turns_.top().second];
      turns_.pop();
      port.send(shared_);
    }
  }
  [[nodiscard]] Bytes hbm_read() const override { return shared_.hbm_read; }
  [[nodiscard]] Bytes hbm_written() const override { return shared_.hbm_written; }

 private:
  MemoryTiming timing_;
  SharedSide shared_;
  Turns turns_;
  std::deque<RequestPort> ports_;
};

}  // namespace request_oracle

RunCounters replay_on_oracle(const Chip& chip, const Workload& workload) {
  return replay(chip, workload, {}, [](const MemoryTiming& timing) -> std::unique_ptr<Memory> {
    return std::make_unique<request_oracle::RequestMemory>(timing);
  });
}

}  // namespace cubesim
