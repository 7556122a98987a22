// cubesim's end of the channel to a running program.
#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "models/chip/chip.h"
#include "models/operators/source/build/child_process.h"
#include "models/operators/source/record/draft.h"
#include "models/operators/source/record/line_table.h"

namespace cubesim::ascendc {

// One run of a program.
struct Heard {
  std::vector<Draft> drafts;
  std::vector<std::size_t> order;   // The draft of each launch that ended.
  std::vector<wire::Trial> trials;  // By draft.
  std::vector<std::string> warnings;
  bool is_in_a_launch = false;
  Location last_call;
};

class Listener {
 public:
  // `of_aics` is the run before, if this one is for the AIVs alone.
  Listener(ChildProcess& program, const Chip& chip, const wire::ChipFacts& facts, LineTable& lines,
           const Heard* of_aics)
      : program_(program), chip_(chip), facts_(facts), lines_(lines), of_aics_(of_aics) {}

  Heard listen() &&;  // Until the program ends. Throws InputError, or KernelFault for what it does wrong.

 private:
  struct Known {
    CallId id = 0;
    Bytes room;  // For a transfer: its largest offset.
  };

  const char* take(std::size_t size);
  template <typename Message>
  Message take();
  void dispatch(const wire::Header& header);

  void report(const wire::Header& header, const wire::Problem& problem);
  void warn(const std::string& warning);
  void begin_launch(const wire::Header& header, const wire::Launch& launch);
  void end_launch();
  [[nodiscard]] wire::Kind kind_for(wire::Trial trial) const;

  template <typename Message, typename Decode>
  const Known& add_call(const wire::Header& header, const Message& message, Decode decode);
  void add_transfer(const wire::Header& header, wire::Transfer transfer);
  void add_product(const wire::Header& header, const Product& product);
  Allocation& note_use(const wire::Address& address, Bytes pitch);
  void count(const wire::Header& header, std::int64_t calls);

  [[nodiscard]] const std::string& text(wire::TextId id) const;
  int line_of(const wire::Header& header);
  Location place_of(const wire::Header& header);

  ChildProcess& program_;
  const Chip& chip_;
  const wire::ChipFacts& facts_;
  LineTable& lines_;
  const Heard* of_aics_;
  Heard heard_;
  std::int64_t calls_left_ = limit_value(Limit::kSourceCalls);

  std::vector<char> buffer_ = std::vector<char>(1 << 18);
  std::size_t begin_ = 0, end_ = 0;
  std::vector<std::string> texts_{""};

  Draft draft_;
  wire::Trial trial_{};
  Stream* stream_ = nullptr;
  std::deque<std::string> messages_;  // Of the draft's calls.
  std::unordered_map<std::string_view, Known> known_;
  std::map<std::size_t, std::size_t> draft_by_hash_;
  std::vector<std::size_t> draft_by_launch_message_;
};

}  // namespace cubesim::ascendc
