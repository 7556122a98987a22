#include "tests/support/request_oracle.h"

#include <algorithm>
#include <bitset>
#include <deque>
#include <queue>

#include "sim/machine/machine.h"
#include "sim/memory/shared_server.h"

namespace cubesim {
namespace request_oracle {

using Sectors = std::bitset<4>;

struct Request {
  TensorId tensor = 0;
  std::int64_t line = 0;
  std::int64_t line_of_row = 0;
  Sectors sectors;
  bool begins_instruction = false;
  // Requests that follow each other to one line share a turn at it. The first asks for the sectors of all of them.
  Sectors sectors_of_turn;
};

std::vector<Request> requests_of(const Transfer& transfer) {
  GmRegion region = transfer.region;
  if (region.stride == region.row_bytes && !transfer.by_rows) {
    region.row_bytes = region.size();
    region.rows = 1;
  }
  const bool is_block = region.rows > 1 && !transfer.row_by_row;

  std::vector<Request> requests;
  for (int row = 0; row < region.rows; ++row) {
    const std::int64_t start = (region.offset + region.stride * row).count;
    const std::int64_t end = start + region.row_bytes.count;
    const std::int64_t size = !is_block || start % 512 == 0 ? 512 : start % 128 == 0 ? 256 : 128;
    for (std::int64_t piece = start / size * size; piece < end; piece += size) {
      Request request{.tensor = region.tensor, .line = piece / 512, .line_of_row = piece / 512 - start / 512};
      for (std::int64_t byte = piece; byte < piece + size; byte += 128) {
        request.sectors[byte % 512 / 128] = byte < end && byte + 128 > start;
      }
      request.begins_instruction = piece <= start && (row == 0 || transfer.row_by_row);
      requests.push_back(request);
    }
  }
  if (is_block && region.stride >= 512_B && region.row_bytes <= 2_KiB) {
    std::ranges::stable_sort(requests, {}, &Request::line_of_row);
  }
  Request* first = nullptr;
  for (Request& request : requests) {
    if (first == nullptr || first->line != request.line) first = &request;
    first->sectors_of_turn |= request.sectors;
  }
  return requests;
}

Bytes bytes_in(Sectors sectors) { return 128_B * static_cast<std::int64_t>(sectors.count()); }

// Long division by x^4 + x + 1.
std::size_t bank_of(std::int64_t line, int hashed_bits) {
  std::int64_t rest = line % (std::int64_t{1} << hashed_bits);
  for (int bit = hashed_bits - 1; bit >= 4; --bit) {
    if ((rest >> bit & 1) != 0) rest ^= std::int64_t{0b10011} << (bit - 4);
  }
  return static_cast<std::size_t>(rest);
}

class SharedSide {
 public:
  explicit SharedSide(const MemoryTiming& timing) : timing_(timing) {}

  void add_tensor(const Tensor& tensor) {
    bypasses_.push_back(tensor.bypasses_l2);
    std::vector<Line>& lines = lines_.emplace_back(ceil_div(tensor.size().count, 512));
    if (!tensor.starts_in_l2 || tensor.bypasses_l2) return;
    for (Line& line : lines) keep(line, Sectors().set());
  }

  void restart() {
    for (auto& tensor : lines_) {
      for (Line& line : tensor) line.served = line.open_to_others = {};
    }
    reading_until_ = writing_until_ = {};
    hbm_.restart();
    hbm_read = hbm_written = {};
  }

  // Returns when the reply reaches the port.
  Cycles serve(Requester requester, Access access, const Request& request, Cycles sent) {
    const Cycles time = request.sectors_of_turn.any() ? take_turn(requester, access, request, sent) : sent;
    const bool reads = access == Access::kRead;
    Cycles& busy_until = (reads ? reading_until_ : writing_until_)[bank_of(request.line, timing_.bank_hash_bits)];
    busy_until =
        std::max(busy_until, sent) + bytes_in(request.sectors) / ((reads ? timing_.l2_read : timing_.l2_write) / 16);
    return time + (busy_until - sent) + timing_.hit_latency;
  }

  Bytes hbm_read;
  Bytes hbm_written;

 private:
  struct Line {
    Sectors present;
    Sectors dirty;
    int last_core = -1;
    Cycles served;
    Cycles open_to_others;
  };

  // Returns when the line has the data. The replies' order keeps the turn's other requests behind this one.
  Cycles take_turn(Requester requester, Access access, const Request& request, Cycles sent) {
    const bool bypass = bypasses_[request.tensor];
    Line& line = lines_[request.tensor][request.line];
    const Cycles granted = std::max(sent, line.last_core == requester.core ? line.served : line.open_to_others);
    Cycles time = bypass || line.last_core == requester.core ? granted : sent;

    const Sectors absent = request.sectors_of_turn & ~line.present;
    Sectors fetched = access == Access::kWrite ? Sectors() : absent;
    if (absent.any() && !bypass && timing_.fills_whole_lines && (fetched.any() || !absent.all())) fetched.set();
    const Sectors written = access == Access::kRead ? Sectors() : request.sectors_of_turn;
    if (!bypass) line.dirty |= written;
    const Bytes to_hbm = bypass ? bytes_in(written) : keep(line, fetched | written);
    hbm_read += bytes_in(fetched);
    hbm_written += to_hbm;
    const Bytes hbm_load =
        timing_.as_read(to_hbm) + (fetched.any() ? std::max(bytes_in(fetched), timing_.hbm_burst) : 0_B);
    if (hbm_load > 0_B) {
      const SharedServer::Service service = hbm_.serve(sent, hbm_load);
      time += service.wait + service.duration;
    }
    if (fetched.any()) time += bypass ? timing_.bypass_latency : timing_.fill_latency;
    time = std::max(time, granted);
    line.last_core = requester.core;
    line.served = time;
    line.open_to_others = time + timing_.same_address;
    return time;
  }

  // Returns the dirty bytes that making room evicts.
  Bytes keep(Line& line, Sectors now_present) {
    if (line.present.none()) by_age_.push(&line);
    line.present |= now_present;
    if (512_B * static_cast<std::int64_t>(by_age_.size()) <= timing_.l2_size) return {};
    const Bytes dirty = bytes_in(by_age_.front()->dirty);
    *by_age_.front() = {};
    by_age_.pop();
    return dirty;
  }

  MemoryTiming timing_;
  std::vector<bool> bypasses_;
  std::vector<std::vector<Line>> lines_;
  std::queue<Line*> by_age_;
  std::array<Cycles, 16> reading_until_{}, writing_until_{};  // By bank.
  SharedServer hbm_{timing_.hbm, timing_.hbm_queueing};
};

using Turn = std::pair<Cycles, std::size_t>;  // When a port sends its next request, and its number.
using Turns = std::priority_queue<Turn, std::vector<Turn>, std::greater<>>;

class RequestPort final : public Port {
 public:
  RequestPort(Requester requester, std::size_t number, const MemoryTiming& timing, Turns& turns)
      : requester_(requester),
        number_(number),
        turns_(turns),
        arrivals_(static_cast<std::size_t>(timing.most_requests_in_flight)) {}

  void submit(const Transfer& transfer) override {
    transfers_.push_back(transfer);
    if (transfers_.size() == 1) begin_transfer();
  }

  [[nodiscard]] bool is_busy() const override { return !transfers_.empty(); }
  [[nodiscard]] int core() const { return requester_.core; }

  void send(SharedSide& shared) {
    const Transfer& transfer = transfers_.front();
    const Request& request = requests_[sent_++];
    const Cycles port_time = std::max(bytes_in(request.sectors) / transfer.path->rate, transfer.path->per_request);
    const Cycles arrival =
        std::max(shared.serve(requester_, transfer.access, request, next_send_) + transfer.detour, arrivals_.back()) +
        port_time;

    arrivals_.push_back(arrival);
    arrivals_.pop_front();
    const Cycles issued = next_send_ + port_time;
    next_send_ = issued;
    if (sent_ < requests_.size()) return await_turn();
    finished.push({.issued = issued, .end = arrival});
    transfers_.pop_front();
    if (!transfers_.empty()) begin_transfer();
  }

 private:
  void begin_transfer() {
    requests_ = requests_of(transfers_.front());
    sent_ = 0;
    next_send_ = std::max(next_send_, transfers_.front().ready);
    await_turn();
  }

  void await_turn() {
    const PathTiming& path = *transfers_.front().path;
    next_send_ = std::max(next_send_, *(arrivals_.end() - path.requests_in_flight));
    if (requests_[sent_].begins_instruction) {
      next_send_ = std::max(next_send_, next_instruction_);
      next_instruction_ = next_send_ + path.per_instruction;
    }
    turns_.emplace(next_send_, number_);
  }

  Requester requester_;
  std::size_t number_;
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
  Cycles advance(const std::function<void(int)>& on_finish, Cycles horizon) override {
    while (!turns_.empty() && turns_.top().first < horizon) {
      RequestPort& port = ports_[turns_.top().second];
      turns_.pop();
      const std::size_t finished = port.finished.size();
      port.send(shared_);
      if (port.finished.size() == finished) continue;
      horizon = std::min(horizon, port.finished[finished].issued + timing_.shortest_trip());
      on_finish(port.core());
    }
    return horizon;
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
