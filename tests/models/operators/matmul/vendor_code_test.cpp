#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <string>

#include "models/operators/kernel/expand/patterns.h"
#include "tests/models/operators/matmul/streams.h"
#include "tests/support/random_matmul.h"

namespace cubesim {
namespace {

using testing::HasSubstr;

// Reads printed code as its user's compiler would, knowing nothing of how it was written.
class PastedCode {
 public:
  explicit PastedCode(std::string text) : text_(std::move(text)) {}

  [[nodiscard]] bool has(const std::string& words) const { return text_.find(words) != std::string::npos; }
  [[nodiscard]] bool is_on(const std::string& name) const { return has(name + " = true"); }
  [[nodiscard]] PastedCode statement(const std::string& start) const {
    const std::size_t begin = text_.find(start);
    if (begin == std::string::npos) throw std::out_of_range("the code lacks " + start);
    return PastedCode(text_.substr(begin + start.size(), text_.find(';', begin) - begin - start.size() + 1));
  }
  [[nodiscard]] std::int64_t number(const std::string& start, int place = 0) const {
    const std::string rest = statement(start).text_;
    std::size_t at = rest.find_first_of(kDigits);
    while (place-- > 0) at = rest.find_first_of(kDigits, rest.find_first_not_of(kDigits, at));
    return std::stoll(rest.substr(at));
  }
  [[nodiscard]] std::int64_t field(const std::string& name) const { return number("tiling." + name + " = "); }
  [[nodiscard]] DType dtype() const {
    if (has("bfloat16_t")) return DType::kBf16;
    if (has("int8_t") || has("int32_t")) return has("int8_t") ? DType::kInt8 : DType::kInt32;
    return has("half") ? DType::kFp16 : DType::kFp32;
  }

 private:
  static constexpr const char* kDigits = "0123456789";
  std::string text_;
};

void read_matmul_api(const PastedCode& code, MatmulSpec& spec) {
  Schedule& schedule = spec.schedule;
  spec.shape = {code.field("M"), code.field("N"), code.field("Ka")};
  if (code.has("BatchNum")) spec.batch = code.field("BatchNum");
  const auto operand = [&](const std::string& name, bool transposed) {
    const PastedCode type = code.statement("using " + name + "_TYPE");
    EXPECT_EQ(type.has(">;") && (type.has(", true>") || type.has(", true,")), transposed) << name;
    return Operand{type.dtype(), type.has("NZ") ? Format::kNz : Format::kNd, transposed};
  };
  spec.a = operand("A", code.has("SetTensorA(a, true)"));
  spec.b = operand("B", code.has("SetTensorB(b, true)"));
  spec.c = operand("C", false);
  if (code.field("isBias") == 1 && code.has("SetBias(")) spec.bias = operand("BIAS", false).dtype;
  if (code.has("SetOrgShape")) {
    const auto stride = [&](Operand& of, int place) {
      if (of.format == Format::kNd) of.pitch = code.number("SetOrgShape", place);
    };
    stride(spec.a, spec.a.transpose ? 0 : 2);
    stride(spec.b, spec.b.transpose ? 3 : 1);
    stride(spec.c, 4);
  }

  schedule.template_name = code.has("CFG_MDL") ? "mdl" : "norm";
  if (!code.has("ASCENDC_CUBE_ONLY"))
    schedule.mode = code.is_on("enableMixDualMaster") ? Mode::kDualMaster : Mode::kKfc;
  if (code.has("MIX_AIC_1_1")) schedule.aiv_per_aic = 1;
  const bool shares_a = code.statement("using A_TYPE").has("LayoutMode");
  const bool shares_b = code.statement("using B_TYPE").has("LayoutMode");
  if (shares_a && shares_b) schedule.ibshare = IbShare::kAb;
  if (code.has("CFG_IBSHARE_NORM")) schedule.ibshare = shares_a ? IbShare::kA : IbShare::kB;
  if (code.has("GetTensorC")) schedule.iterate = Iterate::kTile;
  schedule.async = code.has("<false>(");
  schedule.k_stagger = code.is_on("enableKdimReorderLoad");
  schedule.unit_flag = code.is_on("enUnitFlag");
  schedule.constant_tiling = code.has("GetMatmulApiTiling");
  if (code.has("doMTE2Preload")) schedule.preload = code.has("doMTE2Preload = 1") ? Preload::kM : Preload::kN;

  const bool aivs_call = schedule.mode == Mode::kKfc && schedule.ibshare != IbShare::kAb;
  spec.tiling = {code.field("usedCoreNum") / (aivs_call ? schedule.aiv_per_aic : 1),
                 Mnk{code.field("singleCoreM"), code.field("singleCoreN"),
                     code.has("enAtomic */ 1") || code.has("SetAtomicAdd") ? code.field("singleCoreK") : spec.shape.k},
                 Mnk{code.field("baseM"), code.field("baseN"), code.field("baseK")},
                 code.field("stepM"),
                 code.field("stepN"),
                 code.field("stepKa"),
                 code.field("stepKb"),
                 code.field("depthA1"),
                 code.field("depthB1"),
                 code.field("dbL0A"),
                 code.field("dbL0B"),
                 code.field("dbL0C"),
                 code.field("iterateOrder") == 1 ? Axis::kN : Axis::kM};
}

// CATLASS takes the shape at run time.
void read_catlass(const PastedCode& code, MatmulSpec& spec) {
  const auto operand = [&](const std::string& name) {
    const PastedCode layout = code.statement("using Layout" + name);
    Operand read{code.statement("using Element" + name + " ").dtype(), layout.has("Major") ? Format::kNd : Format::kNz,
                 layout.has("Column") || layout.has("nZ")};
    if (code.has("layout" + name + "{")) read.pitch = code.number("layout" + name + "{", 2);
    return read;
  };
  spec.a = operand("A");
  spec.b = operand("B");
  spec.c = operand("C");
  if (code.statement("using BlockMmad").has("ElementBias")) spec.bias = code.statement("using ElementBias").dtype();
  if (code.has("BatchedMatmul")) spec.batch = code.number("batchCount");

  const PastedCode policy = code.statement("using DispatchPolicy");
  Schedule& schedule = spec.schedule;
  schedule.template_name = "catlass";
  schedule.swizzle = {code.number("BlockSwizzle"), code.number("BlockSwizzle", 1)};
  schedule.unit_flag = code.is_on("ENABLE_UNIT_FLAG");
  schedule.k_stagger = policy.has("ENABLE_SHUFFLE_K") && code.is_on("ENABLE_SHUFFLE_K");
  if (policy.has("Preload")) schedule.preload = Preload::kNextBlock;

  const Mnk base{code.number("L0TileShape"), code.number("L0TileShape", 1), code.number("L0TileShape", 2)};
  spec.tiling = {.cores = code.number("aicCoreNum"),
                 .single_core = Mnk{base.m, base.n, code.has("SplitkGemm") ? code.number("Slices of") : spec.shape.k},
                 .base = base,
                 .step_ka = code.number("L1TileShape", 2) / base.k};
  if (!policy.has("Ascend950")) return;
  const bool preloads = policy.has("Preload");
  spec.tiling.db_l0a = code.number(preloads ? "Ascend950, 1," : "HF32", preloads ? 2 : 3);
  spec.tiling.db_l0b = code.number(preloads ? "Ascend950, 1," : "HF32", preloads ? 3 : 4);
  spec.tiling.db_l0c = code.number(preloads ? "Ascend950, 1," : "HF32", preloads ? 4 : 0);
}

MatmulSpec read_back(const std::string& text, const Mnk& shape) {
  const PastedCode code(text + ";");
  MatmulSpec spec{.shape = shape};
  (code.has("DispatchPolicy") ? read_catlass : read_matmul_api)(code, spec);
  if (code.has("SetHF32(true)") || code.has("SetHF32Mode(true)") || code.has("HF32 */ true"))
    spec.a.dtype = spec.b.dtype = DType::kHf32;
  spec.b.bypasses_l2 = code.has("b.SetL2CacheHint");
  Schedule& schedule = spec.schedule;
  if (code.has("L2CacheOptimizer")) schedule.l2_tiling = {L2Tiling::Form::kOptimizer};
  if (code.has("L2 blocks of"))
    schedule.l2_tiling = {L2Tiling::Form::kBlock, code.number("L2 blocks of"), code.number("L2 blocks of", 1)};
  if (code.has("Cut C into"))
    schedule.l2_tiling = {L2Tiling::Form::kRounds, code.number("Cut C into"), code.number("Cut C into", 1)};
  for (const Epilogue epilogue : {Epilogue::kGelu, Epilogue::kLeakyRelu, Epilogue::kAdd}) {
    if (code.has("apply " + word_for(epilogue, kEpilogueNames))) schedule.epilogue = epilogue;
  }
  if (code.has("// 1 AIV")) schedule.aiv_per_aic = 1;
  return spec;
}

TEST(VendorCode, ReadsBackIntoTheProgramsThatWereSimulated) {
  int read = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Scenario scenario = random_matmul_plan(seed).scenario;
    MatmulSpec spec = matmul_spec(scenario.workload);
    if (spec.schedule.template_name != "catlass" && spec.schedule.template_name != "mdl" &&
        spec.schedule.template_name != "norm")
      continue;
    if (spec.a.dtype == DType::kFp32 && seed % 2 == 0) spec.a.dtype = spec.b.dtype = DType::kHf32;
    if (spec.b.format == Format::kNd && seed % 3 == 0) spec.b.pitch = 512;
    spec.b.bypasses_l2 = seed % 5 == 0;
    const MatmulOperator given(spec);
    scenario.workload = given.search_space(scenario.chip, {})->candidate_for(given).value().resolved;
    const std::string code = scenario.workload->vendor_code(scenario.chip);
    if (code.starts_with("// This breaks a rule")) continue;

    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, code));
    const Workload simulated = plan(scenario).workload;
    const Workload pasted =
        plan({.chip = scenario.chip, .workload = operator_for(read_back(code, spec.shape))}).workload;
    ASSERT_EQ(pasted.programs.size(), simulated.programs.size());
    EXPECT_EQ(pasted.tensors.at(1).bypasses_l2, spec.b.bypasses_l2);
    kernel::PatternBook book(simulated.tensors);
    for (std::size_t core = 0; core < simulated.programs.size(); ++core) {
      const kernel::Listing before = book.list(simulated.programs[core].program);
      const kernel::Listing after = book.list(pasted.programs[core].program);
      ASSERT_TRUE(before.patterns == after.patterns && before.numbers == after.numbers) << "core " << core;
    }
    ++read;
  }
  EXPECT_GT(read, 150);
}

// The rules are worked out here from the printed numbers alone, for A2.
void expect_legal(const MatmulSpec& spec, const PastedCode& code) {
  const Tiling& tiling = spec.tiling;
  const auto [m, n, k] = tiling.base.value();
  const Mnk block = tiling.single_core.value();
  const std::int64_t element = size_of(spec.a.dtype).count;
  const bool is_catlass = spec.schedule.template_name == "catlass";
  const std::int64_t unit = is_catlass && element == 1 ? 32 : 16;
  EXPECT_LE(2 * std::max(m, n) * k * element, 64 * 1024);
  EXPECT_LE(4 * m * n * tiling.db_l0c.value(), 128 * 1024);
  EXPECT_LE((tiling.depth_a1.value() * m + tiling.depth_b1.value() * n) * k * element + (spec.bias ? 4 * n : 0),
            512 * 1024);
  EXPECT_TRUE(m % unit == 0 && n % unit == 0 && m < block.m + unit && n < block.n + unit);
  EXPECT_TRUE(block.m <= spec.shape.m && block.n <= spec.shape.n);
  const std::int64_t steps = ceil_div(block.k, k);
  EXPECT_LE(std::max(tiling.step_ka, tiling.step_kb), steps);
  const std::int64_t a = ceil_div(steps, tiling.step_ka.value());
  const std::int64_t b = ceil_div(steps, tiling.step_kb.value());
  EXPECT_TRUE(spec.schedule.template_name != "mdl" || a % b == 0 || b % a == 0);
  EXPECT_FALSE(element == 1 && code.is_on("ENABLE_UNIT_FLAG"));
  EXPECT_TRUE(!code.has("SHUFFLE_K") || (code.has("MmadAtlasA2Preload") && !spec.bias));
}

TEST(VendorCode, OfTheDefaultAndOfEveryCandidateThatCanWinIsLegal) {
  std::mt19937 random(5);
  int legal = 0;
  for (int draw = 0; draw < 36; ++draw) {
    const std::array<unsigned long, 3> sizes{1 + random() % (draw % 2 == 0 ? 60 : 700), 1 + random() % 3000,
                                             1 + random() % 6000};
    const Scenario scenario =
        parse_scenario(fmt::format("chip: 910B3\nmatmul: {{m: {}, n: {}, k: {}, a: {}, b: {{transpose: {}}}, bias: "
                                   "{}}}\nschedule: {{template: {}}}",
                                   sizes[0], sizes[1], sizes[2], draw % 4 < 2 ? "bf16" : "int8", draw % 5 < 3,
                                   draw % 7 == 0, std::array{"mdl", "norm", "catlass"}[draw % 3]));
    const auto space = scenario.workload->search_space(scenario.chip, scenario.source);
    std::size_t size = 1;
    for (const std::size_t values : space->dimensions()) size *= values;
    for (int pick = 0; pick < 30; ++pick) {
      const auto candidate =
          pick == 0 ? SearchSpace::Candidate{plan(scenario).scenario.workload} : space->candidate(random() % size);
      if (!candidate) continue;
      const std::string code = candidate->resolved->vendor_code(scenario.chip);
      if (pick > 0 && code.starts_with("// This breaks a rule")) continue;
      SCOPED_TRACE(code);
      expect_legal(matmul_spec(candidate->resolved), PastedCode(code));
      ++legal;
    }
  }
  EXPECT_GT(legal, 400);
}

TEST(VendorCode, NamesTheFieldsAndFlagsAsTheVendorDoes) {
  const auto code = [](const std::string& sections) {
    const Scenario resolved = plan_of("matmul: {m: 768, n: 2048, k: 6144}\n" + sections).scenario;
    return resolved.workload->vendor_code(resolved.chip);
  };
  EXPECT_THAT(code("tiling: {single_core: [128, 512, 6144]}\nschedule: {k_stagger: true}"),
              testing::AllOf(HasSubstr("tiling.usedCoreNum = 24;"), HasSubstr("singleCoreN = 512;"),
                             HasSubstr("tiling.stepKa = 4;"), HasSubstr("CFG_MDL"),
                             HasSubstr("enableKdimReorderLoad = true"), HasSubstr("ASCENDC_CUBE_ONLY")));
  EXPECT_THAT(code("schedule: {mode: kfc}"), HasSubstr("tiling.usedCoreNum = 48;"));
  EXPECT_THAT(code("schedule: {template: catlass, swizzle: {offset: 3, direction: 1}}"),
              testing::AllOf(HasSubstr("L1TileShape = GemmShape<128, 256, 256>"), HasSubstr("Swizzle<3, 1>")));
  EXPECT_THAT(code("tiling: {single_core: [768, 2048, 256]}\nschedule: {template: basic}"),
              HasSubstr("SetAtomicAdd<half>"));
}

}  // namespace
}  // namespace cubesim
