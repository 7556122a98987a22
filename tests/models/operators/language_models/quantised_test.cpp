// Quantised and grouped products: the library's vectors, the traffic of each form, and the way of the data.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "models/operators/grouped_matmul/operator.h"
#include "models/operators/matmul/stages.h"
#include "models/scenario/chip_reader.h"
#include "sim/simulate.h"
#include "tests/models/operators/language_models/drawing.h"
#include "tests/models/operators/language_models/provenance.h"
#include "tests/models/operators/matmul/streams.h"

namespace cubesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Plan library_plan(const std::string& product, const std::string& chip = "910B1") {
  return plan_of(product + "\nschedule: {template: library}", chip);
}

std::string cut_of(const Plan& planned) {
  const Tiling& tiling = matmul_of(planned).tiling;
  const Mnk base = tiling.base.value();
  return fmt::format("{} cores, {}x{}x{}, {}/{}", tiling.cores.value(), base.m, base.n, base.k, tiling.step_ka.value(),
                     tiling.step_kb.value());
}

// Bytes that all cores read from a tensor, and write to it.
std::pair<std::int64_t, std::int64_t> traffic_of(const Plan& planned, const std::string& name) {
  const auto bytes = [&](const GmRegion& region) {
    return planned.workload.tensors[region.tensor].name == name ? region.size().count : 0;
  };
  std::pair<std::int64_t, std::int64_t> total;
  for (const CopyIn& copy : emitted<CopyIn>(planned)) total.first += bytes(copy.source);
  for (const CopyOut& copy : emitted<CopyOut>(planned)) total.second += bytes(copy.target);
  for (const Fixpipe& fixpipe : emitted<Fixpipe>(planned)) total.second += bytes(fixpipe.target);
  return total;
}

TEST(QuantisedLibrary, GivesTheVendorsTilings) {
  const Plan decode = library_plan("matmul: {m: 8, n: 4608, k: 12288, a: int8, b: {format: nz}, scale: channel}");
  EXPECT_EQ(cut_of(decode), "24 cores, 16x192x128, 4/4");
  EXPECT_EQ(decode.workload.programs.size(), 24);
  const Plan by_token =
      library_plan("matmul: {m: 24, n: 1280, k: 8192, a: int8, b: {transpose: true}, scale: channel_token}");
  EXPECT_EQ(cut_of(by_token), "20 cores, 32x64x512, 16/2");
  EXPECT_EQ(by_token.workload.programs.size(), 20 + 20);
  EXPECT_EQ(
      cut_of(library_plan("matmul: {m: 4096, n: 8192, k: 1024, a: int8, b: {transpose: true}, scale: channel_token}")),
      "24 cores, 128x256x128, 6/2");
  const Plan mx = library_plan(
      "matmul: {m: 4096, n: 2048, k: 7104, a: fp4, b: {transpose: true}, scale: block, scale_block: [32, 1]}", "950PR");
  EXPECT_EQ(matmul_of(mx).tiling.base, (Mnk{256, 256, 256}));
  EXPECT_EQ(mx.workload.programs.size(), 32);
}

TEST(GroupedLibrary, DealsBlocksStraightThroughTheGroups) {
  const Plan planned = library_plan("grouped_matmul: {rows: [300, 0, 40], n: 1024, k: 2048}");
  EXPECT_EQ(cut_of(planned), "24 cores, 128x256x64, 4/4");
  std::vector<int> rows;
  for (const CoreProgram& core : planned.workload.programs) {
    const std::vector<Fixpipe> tiles = emitted<Fixpipe>(core);
    rows.push_back(tiles.empty() ? 0 : tiles[0].target.rows);
  }
  EXPECT_THAT(rows, ElementsAre(128, 128, 128, 128, 128, 128, 128, 128, 44, 44, 44, 44, 40, 40, 40, 40, 0, 0, 0, 0, 0,
                                0, 0, 0));
  // Only the last group's B is read once, and so past L2.
  EXPECT_EQ(traffic_of(planned, "b").first, 1024 * 2048 * 2);
  EXPECT_EQ(traffic_of(planned, "b_reread").first, 3 * 1024 * 2048 * 2);
  EXPECT_TRUE(planned.workload.tensors[1].bypasses_l2);
  EXPECT_FALSE(planned.workload.tensors[2].bypasses_l2);
}

TEST(QuantisedTraffic, IsWhatEachFormMoves) {
  using Traffic = std::pair<std::int64_t, std::int64_t>;
  constexpr std::int64_t kWeights = std::int64_t{512} * 1024;
  const auto product = [](const char* keys, const char* chip = "910B1") {
    return library_plan(fmt::format("matmul: {{n: 512, k: 1024, {}}}", keys), chip);
  };
  EXPECT_EQ(traffic_of(product("m: 16, a: int8, scale: channel"), "scale"), Traffic(8 * 512, 0));
  EXPECT_EQ(traffic_of(product("m: 16, a: int8, scale: channel_token"), "sums"), Traffic(4 * 16 * 512, 4 * 16 * 512));
  EXPECT_EQ(traffic_of(product("m: 16, a: int8, scale: channel_token", "950PR"), "sums"), Traffic(0, 0));
  EXPECT_EQ(traffic_of(product("m: 16, a: int4, scale: channel"), "b"), Traffic(kWeights / 2, 0));
  EXPECT_EQ(traffic_of(product("m: 16, a: int4, scale: channel", "950PR"), "b_unpacked"), Traffic(kWeights, kWeights));

  const Plan split = product("m: 16, a: fp16, b: int8, scale: channel");
  EXPECT_EQ(traffic_of(split, "a_unpacked").second, 2 * 16 * 1024);
  EXPECT_EQ(traffic_of(split, "b"), Traffic(kWeights, 0));
  EXPECT_EQ(traffic_of(product("m: 128, a: fp16, b: int8, scale: channel"), "b_unpacked"),
            Traffic(2 * kWeights, 2 * kWeights));
  const Plan on_chip = product("m: 128, a: fp16, b: int4, scale: block, scale_block: [128, 1]", "950PR");
  EXPECT_EQ(traffic_of(on_chip, "b"), Traffic(kWeights / 2, 0));
  Bytes into_l1;
  for (const CopyToL1& copy : emitted<CopyToL1>(on_chip)) into_l1 += copy.target.size;
  EXPECT_EQ(into_l1.count, 2 * kWeights);
  // Eight blocks of K, each with its own sums.
  EXPECT_EQ(traffic_of(product("m: 16, a: int8, scale: block"), "sums").second, 8 * 4 * 16 * 512);
}

TEST(QuantisedCube, TakesInt4TwiceAsFastAsInt8) {
  const auto cube_time = [](const char* dtype) {
    return simulate(plan_of(fmt::format("matmul: {{m: 128, n: 256, k: 1024, a: {}}}\ntiling: {{cores: 1}}", dtype)))
        .counters.cores[0]
        .cube_work.count;
  };
  EXPECT_EQ(cube_time("int8"), 8 * 16 * 32);
  EXPECT_EQ(cube_time("int4"), 8 * 16 * 16);
}

TEST(QuantisedInput, IsRefusedWithItsCause) {
  const std::string sizes = "matmul: {m: 16, n: 512, k: 1024, ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {sizes + "scale: channel}", "matmul.scale: a product of fp16 has nothing to dequantise"},
      {sizes + "a: int8, b: fp16}", "A is int8 and B is fp16"},
      {sizes + "a: fp16, b: int8, scale: channel_token}", "the rows of A have no factors"},
      {sizes + "a: int8, zero_point: true}", "there is no scale"},
      {sizes + "a: fp4}", "cannot multiply fp4"},
      {sizes + "a: int8, c: int4}", "matmul.c"},
      {sizes + "a: int8, scale: block, scale_block: [48, 1]}", "cannot stop after 48"},
      {sizes + "a: int8, scale: channel}\nschedule: {mode: kfc}", "Use cube_only"},
      {"matmul: {m: 16, n: 511, k: 64, a: int4}", "matmul.n: int4 is stored in pairs"},
      {"grouped_matmul: {rows: [4, -1], n: 64, k: 64}", "fewer than no rows"},
      {"grouped_matmul: {rows: [0, 0], n: 64, k: 64}", "no group has any rows"},
      {"grouped_matmul: {rows: 8, n: 64, k: 64}", "a count of rows for each group"},
      {"grouped_matmul: {rows: {groups: 2}, n: 64, k: 64}", "total"},
      {"grouped_matmul: {rows: [16], n: 64, k: 64, a: {format: nz}}", "grouped_matmul.a.format"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT(refusal_of(text), HasSubstr(cause));
}

TEST(GroupedRows, AreSharedEvenlyWithTheFirstGroupsTakingTheRest) {
  EXPECT_THAT(matmul_of(plan_of("grouped_matmul: {rows: {groups: 4, total: 10}, n: 64, k: 64}")).groups,
              ElementsAre(3, 3, 2, 2));
}

TEST(QuantisedRows, OfAProfileGiveTheirScalesAndGroups) {
  const auto spec_of = [](const Importer& importer, const ProfiledLaunch& launch) {
    EXPECT_TRUE(importer.claims(launch.type));
    return matmul_spec(importer.recognise(launch, builtin_platform("910B2")).workload);
  };
  const MatmulSpec w8a8 = spec_of(
      MatmulOperator::importer(),
      {"quantbatchmatmulv3", {"32,128;128,64;64;;64;32", "INT8;INT8;FLOAT;;INT32;FLOAT"}, {"32,64", "DT_BF16"}});
  EXPECT_EQ(w8a8.quantisation.scale, Scale::kChannelToken);
  EXPECT_EQ(w8a8.bias, DType::kInt32);
  const MatmulSpec w4a16 = spec_of(
      MatmulOperator::importer(),
      {"weightquantbatchmatmulv2", {"32,256;256,64;4,64;4,64", "FLOAT16;INT4;FLOAT16;FLOAT16"}, {"32,64", "FLOAT16"}});
  EXPECT_EQ(std::tuple(w4a16.quantisation.block_k, w4a16.quantisation.block_n, w4a16.quantisation.zero_point),
            std::tuple(64, 1, true));
  const MatmulSpec experts =
      spec_of(GroupedMatmulOperator::importer(),
              {"groupedmatmul", {"10,128;4,128,64;0;4,64;0;0;0;4;10", "INT8;INT8;INT32;FLOAT"}, {"10,64", "DT_BF16"}});
  EXPECT_THAT(experts.groups, ElementsAre(3, 3, 2, 2));
  EXPECT_EQ(experts.quantisation.scale, Scale::kChannelToken);
  EXPECT_FALSE(MatmulOperator::importer().claims("GroupedMatmul"));
}

std::string random_product(Drawing& draw) {
  const bool on_950 = draw.one_in(3);
  std::vector<std::pair<std::string, std::string>> types{{"int8", "int8"}, {"int4", "int4"}, {"fp16", "int8"},
                                                         {"bf16", "int4"}, {"int8", "int4"}, {"fp16", "fp16"}};
  if (on_950) types.insert(types.end(), {{"fp8", "fp8"}, {"fp4", "fp4"}, {"fp8", "fp4"}});
  const auto [a, b] = types[draw.up_to(std::ssize(types)) - 1];
  std::string scale =
      b == "fp16" ? "none" : draw.one_of({"none", "tensor", "channel", "channel_token", "block", "block"});
  if (scale == "channel_token" && a != b && a != "int8") scale = "channel";
  const bool is_grouped = b == "fp16" || (scale == "none" && b == "int8") || draw.one_in(3);
  const auto rows = [&] { return draw.one_in(4) ? 0 : draw.up_to(draw.one_of({16, 300})); };
  const std::int64_t unit = draw.one_of({2, 64, 128});
  std::string text =
      is_grouped ? fmt::format("grouped_matmul: {{rows: [{}]", fmt::join(std::array{rows(), 1 + rows(), rows()}, ", "))
                 : fmt::format("matmul: {{m: {}{}", 1 + rows(), draw.maybe("batch", {1, 2}));
  text += fmt::format(", n: {}", unit * draw.up_to(1100 / unit));
  text += fmt::format(", k: {}, a: {}, scale: {}", unit * draw.up_to(700 / unit), a, scale);
  text += fmt::format(", b: {{dtype: {}{}", b, draw.maybe("transpose", {true}));
  text += (unit > 2 ? draw.maybe("format", {"nz"}) : "") + "}" + draw.maybe("bias", {true});
  if (scale == "block")
    text += a.starts_with("fp") && a != "fp16" ? draw.maybe("scale_block", {"[64, 1]", "[32, 1]"})
                                               : draw.maybe("scale_block", {"[128, 1]", "[64, 1]"});
  if (scale != "none") text += draw.maybe("zero_point", {true}) + draw.maybe("c", {"bf16", "fp32"});
  const std::string kind = draw.one_of({"library", "library", "mdl", "norm", "basic", "catlass"});
  text += fmt::format("}}\nschedule: {{template: {}", kind);
  if (kind != "library")
    text += draw.maybe("k_stagger", {true}) + draw.maybe("unit_flag", {true, false}) + draw.maybe("aiv_per_aic", {1});
  if (kind == "catlass") text += draw.maybe("preload", {true});
  const int cores = draw.one_of({1, 2, 5});
  return text + fmt::format("}}\nchip: {{base: {}, aics: {}, aivs: {}}}", on_950 ? "950PR" : "910B1", cores, 2 * cores);
}

// An element of C comes from its own row of A, and from no B but its own group's: all of K, or its own column.
void expect_right_sources(const Plan& planned, Drawing& draw) {
  const MatmulSpec& spec = matmul_of(planned);
  const std::set<std::string> written{"c", "sums", "a_unpacked", "b_unpacked"};
  std::map<std::string, std::int64_t> atoms;
  for (const Tensor& tensor : planned.workload.tensors) {
    if (!written.contains(tensor.name)) atoms[tensor.name] = tensor.cols;
  }
  const Provenance provenance(planned.workload, atoms);
  ASSERT_TRUE(provenance.is_written_once("c"));
  for (int sample = 0; sample < 4; ++sample) {
    const std::int64_t row = draw.up_to(spec.batch * spec.shape.m) - 1;
    const std::int64_t column = draw.up_to(spec.shape.n) - 1;
    const auto sources = [&](const char* input) { return provenance.sources("c", row * spec.shape.n + column, input); };
    EXPECT_TRUE(sources("a")[row]) << row;
    if (atoms.contains("b_reread") || spec.b.format == Format::kNz) continue;
    std::int64_t matrix = row / spec.shape.m;
    std::int64_t rows_so_far = 0;
    for (const std::int64_t rows : spec.groups) matrix += rows > 0 && (rows_so_far += rows) <= row ? 1 : 0;
    const Provenance::Atoms of_b = sources("b");
    const std::size_t each = spec.b.transpose ? spec.shape.n : spec.shape.k;
    const Provenance::Atoms own = (of_b >> matrix * each) << (of_b.size() - each);
    EXPECT_EQ(own.count(), of_b.count());
    EXPECT_TRUE(spec.b.transpose ? of_b[matrix * each + column] : own.count() == each) << row << ", " << column;
  }
}

void follow_random_products(unsigned seed, int count) {
  Drawing draw(seed);
  std::set<std::pair<Unpacking, Scaler>> forms;
  for (int drawn = 0; drawn < count; ++drawn) {
    const std::string text = random_product(draw);
    SCOPED_TRACE(text);
    std::optional<Plan> planned;
    try {
      planned = plan(parse_scenario(text));
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(),
                  testing::AnyOf(HasSubstr("cannot hand over each block"), HasSubstr("cannot stop after")));
      continue;
    }
    EXPECT_NO_THROW(expect_sound(*planned));
    expect_right_sources(*planned, draw);
    if (drawn % 8 == 0) {
      EXPECT_EQ(simulate(expanded(*planned)).duration(), simulate(*planned).duration());
    }
    const Stages stages = stages_of(matmul_of(*planned), planned->scenario.chip);
    forms.emplace(stages.unpacking, stages.scaler);
  }
  EXPECT_GE(forms.size(), count > 100 ? 11 : 5);
}

TEST(QuantisedData, GoesFromTheRightInputsToEveryElementOnce) { follow_random_products(1, 20); }
TEST(QuantisedDataSlow, GoesFromTheRightInputsToEveryElementOnce) { follow_random_products(2, 150); }

}  // namespace
}  // namespace cubesim
