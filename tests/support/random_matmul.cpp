#include "tests/support/random_matmul.h"

#include <random>

#include "models/blocks/tiling/cube_tiling.h"
#include "models/chip/catalog.h"
#include "models/operators/matmul/rules.h"
#include "tests/support/operators.h"

namespace cubesim {
namespace {

class MatmulDice {
 public:
  explicit MatmulDice(std::uint64_t seed) : engine_(seed) {}

  // The template and the mode are drawn once, so that those with many rules are not crowded out.
  Schedule kind() {
    Schedule schedule{
        .mode = pick({Mode::kCubeOnly, Mode::kCubeOnly, Mode::kCubeOnly, Mode::kKfc, Mode::kKfc, Mode::kDualMaster})};
    schedule.template_name = schedule.mode == Mode::kCubeOnly ? pick({"basic", "norm", "mdl", "catlass"})
                             : schedule.mode == Mode::kKfc    ? pick({"norm", "norm", "mdl"})
                                                              : "norm";
    return schedule;
  }

  Scenario scenario(const Schedule& kind) {
    static const std::array chips{builtin_platform("Ascend910B1"), builtin_platform("Ascend950PR")};
    Scenario drawn{.name = "random", .chip = chips[one_in(3) ? 1 : 0]};
    MatmulSpec spec = product(drawn.chip);
    spec.schedule = schedule(kind);
    spec.tiling = tiling(tiling_problem(spec, drawn.chip), kind);
    drawn.workload = operator_for(spec);
    return drawn;
  }

 private:
  std::int64_t up_to(std::int64_t most) {
    return 1 + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(most));
  }
  bool one_in(std::int64_t chances) { return up_to(chances) == 1; }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return std::data(values)[up_to(std::ssize(values)) - 1];
  }
  template <typename Value>
  std::optional<Value> usually(Value value) {
    return one_in(4) ? std::nullopt : std::optional(value);
  }
  static Mnk rounded(const Mnk& size, const Mnk& granule) {
    return {round_up(size.m, granule.m), round_up(size.n, granule.n), round_up(size.k, granule.k)};
  }

  MatmulSpec product(const Platform& chip) {
    const DType dtype = pick({DType::kFp16, DType::kFp16, DType::kBf16, DType::kFp32, DType::kInt8});
    const DType wide = dtype == DType::kInt8 ? DType::kInt32 : DType::kFp32;
    const auto format = [&] { return one_in(5) ? Format::kNz : Format::kNd; };
    MatmulSpec spec{.shape = {up_to(160), up_to(160), up_to(pick({40, 300}))},
                    .batch = one_in(5) ? up_to(3) : 1,
                    .a = {dtype, format(), one_in(3)},
                    .b = {dtype, format(), one_in(2)},
                    .c = {pick({wide, DType::kFp16}), format()}};
    if (one_in(3)) spec.bias = wide;
    spec.shape = rounded(spec.shape, tiling_problem(spec, chip).nz_granule());
    return spec;
  }

  Schedule schedule(Schedule drawn) {
    const bool is_library = drawn.template_name == "norm" || drawn.template_name == "mdl";
    drawn.aiv_per_aic = pick({1, 2, 2});
    if (drawn.mode != Mode::kCubeOnly) {
      drawn.ibshare = pick({IbShare::kNone, IbShare::kA, IbShare::kB, IbShare::kAb});
      drawn.iterate = pick({Iterate::kAll, Iterate::kAll, Iterate::kTile});
      drawn.async = one_in(2);
    }
    drawn.k_stagger = one_in(2);
    drawn.l2_tiling = {pick({L2Tiling::Form::kOff, L2Tiling::Form::kOff, L2Tiling::Form::kOff, L2Tiling::Form::kOff,
                             L2Tiling::Form::kOptimizer, L2Tiling::Form::kBlock, L2Tiling::Form::kRounds}),
                       up_to(3), up_to(3)};
    if (drawn.template_name == "catlass") drawn.swizzle = usually(Swizzle{up_to(4), up_to(2) - 1});
    drawn.unit_flag = usually(one_in(2));
    drawn.constant_tiling = one_in(3);
    if (one_in(2)) drawn.preload = is_library ? pick({Preload::kM, Preload::kN}) : Preload::kNextBlock;
    if (one_in(3)) drawn.epilogue = pick({Epilogue::kGelu, Epilogue::kLeakyRelu, Epilogue::kAdd});
    return drawn;
  }

  Tiling tiling(const TilingProblem& problem, const Schedule& kind) {
    if (one_in(10)) return {};
    const Mnk& shape = problem.shape;
    const Mnk base = rounded({up_to(64), up_to(64), up_to(64)}, problem.base_granule());
    Mnk block = rounded({8 + up_to(shape.m), 8 + up_to(shape.n), one_in(4) ? 16 + up_to(shape.k) : shape.k},
                        problem.nz_granule());
    if (kind.template_name == "catlass") block = {base.m, base.n, block.k};
    Tiling drawn{.cores = usually(up_to(6)), .single_core = usually(block), .base = usually(base)};
    drawn.step_m = usually(pick<std::int64_t>({1, 1, 2, 3}));
    drawn.step_n = usually(pick<std::int64_t>({1, 1, 2, 3}));
    drawn.step_ka = usually(pick<std::int64_t>({1, 2, 4, 20}));
    drawn.step_kb = usually(pick<std::int64_t>({1, 2, 4, 20}));
    const auto depth = [&](std::int64_t chunk) { return kind.template_name == "mdl" ? chunk * up_to(2) : up_to(12); };
    drawn.depth_a1 = usually(depth(drawn.step_m.value_or(1) * drawn.step_ka.value_or(1)));
    drawn.depth_b1 = usually(depth(drawn.step_n.value_or(1) * drawn.step_kb.value_or(1)));
    drawn.db_l0a = usually(pick<std::int64_t>({1, 2, 2}));
    drawn.db_l0b = usually(pick<std::int64_t>({1, 2, 2}));
    drawn.db_l0c = usually(up_to(2));
    drawn.iterate_order = usually(pick({Axis::kM, Axis::kN}));
    return drawn;
  }

  std::mt19937_64 engine_;
};

}  // namespace

Plan random_matmul_plan(std::uint64_t seed) {
  constexpr int kMostDraws = 1000;
  MatmulDice dice(seed);
  const Schedule kind = dice.kind();
  for (int draws = 1;; ++draws) {
    try {
      return plan(dice.scenario(kind));
    } catch (const InputError&) {
      if (draws == kMostDraws) throw;
    }
  }
}

}  // namespace cubesim
