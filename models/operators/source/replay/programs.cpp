#include "models/operators/source/replay/programs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/operators/source/record/decoding.h"
#include "models/operators/source/replay/kfc.h"

namespace cubesim::ascendc {
namespace {

using wire::Kind;

struct CallCosts {
  Cycles start_up, call, vector_call, value, cache_miss;

  [[nodiscard]] Cycles of(const Instruction& instruction) const {
    return std::visit(
        [&]<typename Op>(const Op& op) {
          if constexpr (std::is_same_v<Op, VectorOp>) return vector_call;
          return requires { op.target; }
          || std::is_same_v<Op, Mmad> ? call : Cycles{};
        },
        instruction);
  }
};

// The cores that ever signal at a place, and those that ever wait there.
struct Attendance {
  std::set<std::int16_t> setters, waiters;
};

// What the programs of a launch share.
struct Cast {
  std::shared_ptr<const Launch> launch;
  CallCosts costs;
  Products products;
  std::size_t seats = 0;  // Blocks that run at once. The others queue, and each seat takes every so many.
  std::map<wire::Long, Attendance> meetings;
};

// The streams that a core plays.
struct Role {
  CoreId core;
  std::size_t seat = 0;
  int lane = kAicLane;
};

std::vector<Role> roles_of(Kind kind, std::size_t seats, const Chip& chip) {
  std::vector<Role> roles;
  const int count = static_cast<int>(seats);
  const int per_group = chip.aivs / chip.aics;
  for (int seat = 0; seat < count; ++seat) {
    const auto place = static_cast<std::size_t>(seat);
    roles.push_back(kind == Kind::kVector ? Role{{CoreKind::kAiv, seat, seat / per_group, seat % per_group}, place, 0}
                                          : Role{{CoreKind::kAic, seat, seat}, place});
  }
  const int lanes = kind == Kind::kMixed ? 2 : kind == Kind::kMixedWithOneAiv ? 1 : 0;
  for (int aiv = 0; aiv < count * lanes; ++aiv)
    roles.push_back(
        {{CoreKind::kAiv, aiv, aiv / lanes, aiv % lanes}, static_cast<std::size_t>(aiv / lanes), aiv % lanes});
  return roles;
}

// One core's stream of one block.
class Player final : public Caller {
 public:
  Player(const Cast& cast, const Role& role, const BlockStreams& block, InstructionSink& sink)
      : cast_(cast),
        role_(role),
        block_(block),
        stream_(block[role.lane]),
        sink_(sink),
        cube_(cast.products, role.core.index, sink),
        client_(cast.products, role.core, sink) {
    if (role.lane != kAicLane || cast.products.empty()) return;
    for (const CallId id : stream_.calls) {
      if (const Product* product = cast.launch->calls[id].product()) products_.push_back(product);
    }
  }

  void play() {
    while (const Product* product = play_until_product()) {
      if (role_.lane != kAicLane) {
        client_.call(*product);
        continue;
      }
      const bool is_server = product->setup.mode == MatmulMode::kKfc;
      if (is_server && products_taken_ == 1) MessageRing::open_all(cast_.products.kfc_job(), role_.core.group, sink_);
      cube_.serve(*product, *this);
      if (is_server && upcoming(0) == nullptr)
        serve_aivs(*cast_.launch, block_, cast_.products, role_.core.group, cube_, sink_);
    }
    if (product_line_ != 0) sink_.set_line(product_line_);
    cube_.finish();
    client_.finish();
  }

 private:
  [[nodiscard]] const Product* upcoming(std::size_t skipped) const override {
    return products_taken_ + skipped < products_.size() ? products_[products_taken_ + skipped] : nullptr;
  }
  const Product& take() override { return *play_until_product(); }
  void signal(const Product& product) override {
    if (product.setup.mode == MatmulMode::kDualMaster) sink_.emit(CrossCoreSet{Pipe::kFix, done_flag_of(product, 0)});
  }

  const Product* play_until_product() {
    while (next_ < stream_.calls.size()) {
      const Call& call = cast_.launch->calls[stream_.calls[next_++]];
      sink_.set_line(call.line);
      if (call.product() != nullptr) {
        ++products_taken_;
        product_line_ = call.line;
        return call.product();
      }
      std::visit([this](const auto& what) { play(what); }, call.what);
    }
    return nullptr;
  }

  void play(Instruction instruction) {
    if (GmRegion* region = gm_region_of(instruction)) region->offset = stream_.offsets[next_offset_++];
    if (const Cycles cost = cast_.costs.of(instruction); cost > Cycles{}) sink_.emit(ScalarWork{cost});
    sink_.emit_any(instruction);
  }

  void play(const wire::Control& /*control*/) { sink_.emit(ScalarWork{{1}}); }

  void play(const wire::ScalarAccesses& accesses) {
    sink_.emit(ScalarWork{cast_.costs.value * static_cast<double>(accesses.count) +
                          cast_.costs.cache_miss * static_cast<double>(accesses.cache_misses)});
  }

  // A Matmul object's loop sets its own.
  void play(const wire::L0Flags& flags) {
    for (std::uint8_t id = 0; id < 3 && cast_.products.empty(); ++id)
      flags.waits != 0 ? sink_.emit(WaitFlag{Pipe::kM, Pipe::kMte1, id})
                       : sink_.emit(SetFlag{Pipe::kM, Pipe::kMte1, id});
  }

  void play(const wire::Meeting& meeting) {
    const auto& [setters, waiters] = cast_.meetings.at(meeting.place);
    const auto id = static_cast<std::uint8_t>(meeting.id);
    if (meeting.waits == 0) {
      for (const std::int16_t waiter : waiters)
        sink_.emit(CrossCoreSet{pipe_of(meeting.pipe), id, CrossCoreScope::kOneCore, waiter});
    } else {
      for (const std::int16_t setter : setters) sink_.emit(CrossCoreWait{id, setter});
    }
  }

  void play(const wire::Mutex& /*replaced*/) {}
  void play(const std::shared_ptr<const Product>& /*returned*/) {}

  const Cast& cast_;
  const Role& role_;
  const BlockStreams& block_;
  const Stream& stream_;
  InstructionSink& sink_;
  CubeService cube_;
  ApiClient client_;
  std::size_t next_ = 0;
  std::size_t next_offset_ = 0;
  std::vector<const Product*> products_;  // On an AIC.
  std::size_t products_taken_ = 0;
  int product_line_ = 0;
};

void play_blocks(const Cast& cast, const Role& role, InstructionSink& sink) {
  const std::vector<BlockStreams>& blocks = cast.launch->blocks;
  sink.set_line(0);
  if (cast.products.empty()) sink.emit(ScalarWork{cast.costs.start_up, ScalarPurpose::kStartUp});
  for (std::size_t block = role.seat; block < blocks.size(); block += cast.seats) {
    Player(cast, role, blocks[block], sink).play();
    sink.set_line(0);
    if (block + cast.seats < blocks.size()) sink.emit(PipeBarrier{});
  }
}

// Fills in who meets where, and returns about how many instructions there are.
std::int64_t survey(Cast& cast, const std::vector<Role>& roles) {
  const Launch& launch = *cast.launch;
  std::int64_t instructions = 0;
  for (std::size_t core = 0; core < roles.size(); ++core) {
    for (std::size_t block = roles[core].seat; block < launch.blocks.size(); block += cast.seats) {
      for (const CallId id : launch.blocks[block][roles[core].lane].calls) {
        const Call& call = launch.calls[id];
        instructions += call.product() != nullptr ? cast.products.estimated_instructions(*call.product()) : 1;
        if (const auto* instruction = std::get_if<Instruction>(&call.what))
          instructions += cast.costs.of(*instruction) > Cycles{} ? 1 : 0;
        const auto* meeting = std::get_if<wire::Meeting>(&call.what);
        if (meeting == nullptr) continue;
        Attendance& cores = cast.meetings[meeting->place];
        (meeting->waits != 0 ? cores.waiters : cores.setters).insert(static_cast<std::int16_t>(core));
      }
    }
  }
  return instructions;
}

void refuse_hopeless_waits(const Cast& cast, const SourceText& source) {
  const std::size_t blocks = cast.launch->blocks.size();
  for (const Call& call : cast.launch->calls) {
    const auto fault = [&](const std::string& why) {
      const Location place = source.place_of(call.line);
      throw KernelFault(fmt::format("{}:{}: deadlock: {}.", place.file, place.line, why));
    };
    const auto* flag = call.instruction<CrossCoreSet>();
    if (flag != nullptr && flag->scope == CrossCoreScope::kAllOfKind && blocks > cast.seats)
      fault(fmt::format("this waits for all {} blocks, but only {} can run at once. Launch no more than that", blocks,
                        cast.seats));
    const auto* meeting = std::get_if<wire::Meeting>(&call.what);
    const auto cores = meeting != nullptr ? cast.meetings.find(meeting->place) : cast.meetings.end();
    if (cores != cast.meetings.end() && cores->second.setters.empty())
      fault("no core gives the signal that this waits for");
  }
}

}  // namespace

Workload workload_of(std::shared_ptr<const Launch> launch, std::shared_ptr<const SourceText> source,
                     const Platform& chip, bool has_ssbuffer) {
  Workload workload{.tensors = launch->tensors, .source = std::move(source)};
  const CallCosts costs{chip.cost("basic_start_up_cycles"), chip.cost("source_call_cycles"),
                        chip.cost("source_vector_call_cycles"), chip.cost("source_value_cycles"),
                        chip.cost("l2_hit_cycles")};
  Products products(*launch, *workload.source, chip, has_ssbuffer, workload.tensors);
  const std::size_t seats =
      std::min<std::size_t>(launch->blocks.size(), launch->kind == Kind::kVector ? chip.aivs : chip.aics);
  const std::vector<Role> roles = roles_of(launch->kind, seats, chip);
  const auto cast = std::make_shared<Cast>(Cast{std::move(launch), costs, std::move(products), seats});
  workload.estimated_instructions = survey(*cast, roles);
  refuse_hopeless_waits(*cast, *workload.source);
  workload.polls = cast->products.use_kfc() && serves_whoever_is_ready(cast->products.kfc_job());
  for (const Role& role : roles)
    workload.programs.push_back({role.core, [cast, role](InstructionSink& sink) { play_blocks(*cast, role, sink); }});
  return workload;
}

}  // namespace cubesim::ascendc
