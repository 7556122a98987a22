#include "models/operators/matmul/choices.h"

#include <algorithm>
#include <bit>

#include "models/blocks/tiling/split.h"
#include "models/blocks/tiling/trim.h"
#include "models/operators/matmul/templates.h"
#include "models/operators/matmul/vendor_rules.h"

namespace cubesim {
namespace {

// The scenario as written, and as `run` would resolve it.
struct Opening {
  const MatmulSpec& given;
  const SourceMap& source;
  MatmulJob job;

  [[nodiscard]] bool is_catlass() const { return job.problem.staging == Staging::kPairedChunks; }
  [[nodiscard]] bool leaves_open(const char* toggle, bool is_on) const {
    return !is_on && !source.keys.contains(std::string("schedule.") + toggle);
  }
};

std::vector<std::int64_t> base_sizes(std::int64_t length, std::int64_t granule, std::int64_t usual) {
  std::vector<std::int64_t> sizes{usual};
  for (const std::int64_t size : {64, 96, 128, 160, 192, 256, 512})
    sizes.push_back(round_up(std::min(size, length), granule));
  std::ranges::sort(sizes, std::greater{});
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

// Each m and n whose tile fits L0C, with the longest k that fits twice in L0A and L0B, and half of that.
Choices base_choices(const Opening& opening) {
  const TilingProblem& problem = opening.job.problem;
  const Tiling& given = opening.given.tiling;
  if (given.base) return {};
  const Mnk granule = tile_granule(problem);
  const Mnk& acting = opening.job.tiling.base;
  const Mnk usual{round_up(acting.m, granule.m), round_up(acting.n, granule.n), acting.k};
  const Mnk most = given.single_core ? opening.job.tiling.block : problem.shape;
  std::vector<Mnk> bases{usual};
  for (const std::int64_t m : base_sizes(most.m, granule.m, usual.m)) {
    for (const std::int64_t n : base_sizes(most.n, granule.n, usual.n)) {
      if (kAccumulatorBytes * m * n > problem.buffer_size[Buffer::kL0C]) continue;
      const std::int64_t room =
          width_of(problem.dtype())
              .count_in(std::min(problem.buffer_size[Buffer::kL0A] / m, problem.buffer_size[Buffer::kL0B] / n) / 2);
      const auto longest = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(room)));
      for (const std::int64_t k : {longest, longest / 2}) {
        const Mnk base{m, n, std::min(k, round_up(most.k, granule.k))};
        if (k >= granule.k && std::ranges::find(bases, base) == bases.end()) bases.push_back(base);
      }
    }
  }
  Choices choices;
  for (const Mnk& base : bases) choices.emplace_back([base](MatmulSpec& spec) { spec.tiling.base = base; });
  return choices;
}

// One block for each caller of a grid. Its edges lie on whole tiles, or else as evenly as fractals allow.
void add_grids(const Opening& opening, Choices& choices) {
  const TilingProblem& problem = opening.job.problem;
  const std::int64_t callers = opening.given.tiling.cores.value_or(problem.aics) * problem.callers_per_aic;
  for (const Mnk& grid : caller_grids(problem, callers)) {
    for (const bool whole_tiles : {true, false}) {
      choices.emplace_back([=, round = problem.round_shape(), granule = problem.base_granule()](MatmulSpec& spec) {
        spec.tiling.single_core = grid_block(round, grid, whole_tiles ? spec.tiling.base.value() : granule);
      });
    }
  }
}

bool overflows_l2(const TilingProblem& problem, const Chip& chip) {
  const auto [m, n, k] = problem.shape;
  return width_of(problem.dtype()) * (m + n) * k + size_of(problem.c.dtype) * m * n > chip.l2_size;
}

// How the blocks are cut and dealt: the core split and the L2 tiling, which depend on each other.
Choices layout_choices(const Opening& opening, const Chip& chip) {
  const TilingProblem& problem = opening.job.problem;
  const L2Tiling given_l2 = opening.given.schedule.l2_tiling;
  const bool l2_is_open =
      !opening.is_catlass() && opening.leaves_open("l2_tiling", given_l2.form != L2Tiling::Form::kOff);
  const bool block_is_open = !opening.given.tiling.single_core;
  const std::array<L2Tiling, 3> rounds{
      {{L2Tiling::Form::kRounds, 2, 1}, {L2Tiling::Form::kRounds, 1, 2}, {L2Tiling::Form::kRounds, 2, 2}}};
  const auto l2_choice = [](L2Tiling l2) { return [l2](MatmulSpec& spec) { spec.schedule.l2_tiling = l2; }; };

  Choices choices{[](MatmulSpec& /*spec*/) {}};
  if (block_is_open && !problem.blocks_are_tiles()) {
    add_grids(opening, choices);
    choices.emplace_back([](MatmulSpec& spec) {
      spec.tiling.single_core = {spec.tiling.base.value().m, spec.tiling.base.value().n, spec.shape.k};
    });
  }
  if (!l2_is_open) return choices;
  if (block_is_open) {
    for (const L2Tiling l2 : {L2Tiling{L2Tiling::Form::kOptimizer},
                              {L2Tiling::Form::kBlock, 4, 6},
                              {L2Tiling::Form::kBlock, 8, 3},
                              {L2Tiling::Form::kBlock, 12, 12}})
      choices.emplace_back(l2_choice(l2));
  }
  if (!overflows_l2(problem, chip)) return choices;
  for (const L2Tiling l2 : rounds) choices.emplace_back(l2_choice(l2));
  return choices;
}

void set_steps(Tiling& tiling, std::int64_t for_a, std::int64_t for_b) {
  if (!tiling.step_ka && !tiling.depth_a1) tiling.step_ka = for_a;
  if (!tiling.step_kb && !tiling.depth_b1) tiling.step_kb = for_b;
}

Choices step_choices(const Opening& opening) {
  const Tiling& given = opening.given.tiling;
  const Staging staging = opening.job.problem.staging;
  Choices choices{[](MatmulSpec& /*spec*/) {}};
  if (staging == Staging::kBaseTiles) {
    for (const std::int64_t a : {2, 4, 8, 16, 32}) {
      for (const std::int64_t b : {2, 4, 8, 16, 32}) {
        choices.emplace_back([a, b](MatmulSpec& spec) {
          spec.tiling.depth_a1 = spec.tiling.depth_a1.value_or(a);
          spec.tiling.depth_b1 = spec.tiling.depth_b1.value_or(b);
        });
      }
    }
    return given.depth_a1 && given.depth_b1 ? Choices{} : choices;
  }
  if ((given.step_ka || given.depth_a1) && (given.step_kb || given.depth_b1)) return {};
  for (const std::int64_t a : {4, 8, 2, 16, 1}) {
    for (const std::int64_t b : {4, 8, 2, 16, 1}) {
      if (staging == Staging::kPairedChunks && a != b) continue;
      choices.emplace_back([a, b](MatmulSpec& spec) { set_steps(spec.tiling, a, b); });
    }
  }
  if (staging != Staging::kChunks) return choices;
  // An input whose chunk covers K stays in L1 from tile to tile.
  for (const auto step : {&Tiling::step_ka, &Tiling::step_kb}) {
    if (given.*step) continue;
    choices.emplace_back(
        [step](MatmulSpec& spec) { spec.tiling.*step = ceil_div(spec.shape.k, spec.tiling.base.value().k); });
  }
  return choices;
}

Choices order_choices(const Opening& opening) {
  Choices choices;
  if (!opening.is_catlass()) {
    if (opening.given.tiling.iterate_order) return {};
    for (const Axis axis : kAxes) choices.emplace_back([axis](MatmulSpec& spec) { spec.tiling.iterate_order = axis; });
    return choices;
  }
  if (!opening.leaves_open("swizzle", opening.given.schedule.swizzle.has_value())) return {};
  choices.emplace_back([](MatmulSpec& /*spec*/) {});
  for (const std::int64_t offset : {3, 4, 2, 8, 1}) {
    for (const std::int64_t direction : {0, 1})
      choices.emplace_back([=](MatmulSpec& spec) { spec.schedule.swizzle = {offset, direction}; });
  }
  return choices;
}

// The ways to hide Fixpipe: the unit flag, a second buffer in L0C, or neither.
Choices overlap_choices(const Opening& opening) {
  Choices choices;
  const auto add = [&](bool unit_flag, std::int64_t l0c_buffers) {
    choices.emplace_back([=](MatmulSpec& spec) {
      spec.schedule.unit_flag = spec.schedule.unit_flag.value_or(unit_flag);
      spec.tiling.db_l0c = spec.tiling.db_l0c.value_or(l0c_buffers);
    });
  };
  const std::optional<bool> unit_flag = opening.given.schedule.unit_flag;
  if (unit_flag || !opening.is_catlass() || catlass_allows_unit_flag(opening.job)) add(true, 1);
  if (!unit_flag) add(false, 1);
  if (unit_flag != true && !opening.given.tiling.db_l0c) add(false, 2);
  return choices;
}

template <typename Value>
Choices toggle_choices(Value Schedule::*toggle, Value on) {
  return {[=](MatmulSpec& spec) { spec.schedule.*toggle = on; }, [](MatmulSpec& /*spec*/) {}};
}

}  // namespace

std::vector<Choices> open_choices(const MatmulSpec& given, const Platform& chip, const SourceMap& source) {
  MatmulSpec resolved = given;
  std::vector<std::string> ignored;
  Findings findings(source, ignored);
  const Opening opening{given, source, resolve_matmul(resolved, chip, findings)};
  const bool has_both = !opening.is_catlass() || catlass_allows_preload(opening.job);
  const bool staggers = has_both && opening.job.problem.staging != Staging::kBaseTiles &&
                        opening.leaves_open("k_stagger", given.schedule.k_stagger);
  const bool preloads = has_both && !opening.job.kind->is_library &&
                        opening.leaves_open("preload", given.schedule.preload != Preload::kOff);
  std::vector<Choices> dimensions{base_choices(opening),
                                  layout_choices(opening, chip),
                                  step_choices(opening),
                                  order_choices(opening),
                                  staggers ? toggle_choices(&Schedule::k_stagger, true) : Choices{},
                                  overlap_choices(opening),
                                  preloads ? toggle_choices(&Schedule::preload, Preload::kNextBlock) : Choices{}};
  for (Choices& choices : dimensions) {
    if (choices.empty()) choices.emplace_back([](MatmulSpec& /*spec*/) {});
  }
  return dimensions;
}

}  // namespace cubesim
