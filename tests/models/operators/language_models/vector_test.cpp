#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "models/operators/vector/kernel.h"
#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/models/operators/language_models/drawing.h"
#include "tests/models/operators/language_models/provenance.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::HasSubstr;
using vec::product;
using vec::Sizes;

Plan vector_plan(const std::string& keys, const std::string& chip = "910B2") {
  return plan(parse_scenario(fmt::format("{{chip: {}, vector: {{{}}}}}", chip, keys)));
}

const VectorSpec& vector_spec(const Plan& planned) {
  return dynamic_cast<const VectorOperator&>(*planned.scenario.workload).spec();
}

Sizes drawn_shape(Drawing& draw) {
  Sizes shape(static_cast<std::size_t>(draw.up_to(4)));
  for (std::int64_t& size : shape) size = draw.up_to(4);
  shape[draw.up_to(std::ssize(shape)) - 1] = draw.one_of({2, 14, 40, 70});
  return shape;
}

Plan drawn_plan(Drawing& draw, const std::string& op, const Sizes& shape, std::string keys) {
  keys += draw.maybe("dtype", {"bf16", "fp32"});
  keys += draw.maybe("tile", {12, 32, 100});
  keys += draw.maybe("buffers", {1, 3});
  keys += fmt::format(", cores: {}", draw.up_to(5));
  return vector_plan(fmt::format("op: {}, shape: [{}]{}", op, fmt::join(shape, ", "), keys),
                     draw.one_of({"910B2", "950PR"}));
}

Sizes place_of(std::int64_t index, const Sizes& shape) {
  Sizes place(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) place[axis] = index % shape[axis];
  return place;
}

// Axes are matched from the last, and one of size 1 is broadcast.
std::size_t index_of(const Sizes& place, const Sizes& shape) {
  std::int64_t index = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    index = index * shape[axis] + place[place.size() - shape.size() + axis] % shape[axis];
  return static_cast<std::size_t>(index);
}

Provenance followed(const Plan& planned) {
  expect_sound(planned);
  return {planned.workload, {{"x", 1}, {"other", 1}, {"gamma", 1}, {"beta", 1}}};
}

TEST(VectorData, EachElementComesFromItsOwnInputsAndNoOtherTile) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Drawing draw(seed);
    const std::string op =
        draw.one_of({"add", "sub", "mul", "div", "mul", "add", "exp", "relu", "sigmoid", "silu", "gelu", "cast"});
    const bool has_two = op.size() == 3 && op != "exp";
    Sizes first = drawn_shape(draw), second = first;
    const Sizes result = first;
    for (std::size_t axis = 0; has_two && axis < first.size(); ++axis) {
      if (draw.one_in(2)) (draw.one_in(3) ? first : second)[axis] = 1;
    }
    if (second.size() > 1 && second[0] == 1) second.erase(second.begin());
    const Plan planned = drawn_plan(draw, op, first,
                                    has_two        ? fmt::format(", other: [{}]", fmt::join(second, ", "))
                                    : op == "cast" ? draw.maybe("out_dtype", {"int8", "fp16"})
                                                   : "");
    SCOPED_TRACE(seed);
    const Provenance data = followed(planned);
    ASSERT_TRUE(data.is_written_once("y"));
    for (std::int64_t element = 0; element < product(result); element += draw.up_to(5)) {
      const Provenance::Atoms of_x = data.sources("y", element, "x");
      ASSERT_TRUE(of_x[index_of(place_of(element, result), first)]);
      ASSERT_LE(of_x.count(), vector_spec(planned).tile);
      ASSERT_TRUE(!has_two || data.sources("y", element, "other")[index_of(place_of(element, result), second)]);
    }
  }
}

TEST(VectorData, SwigluPairsTheHalvesOfARow) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Drawing draw(seed);
    const std::int64_t rows = draw.up_to(9), half = draw.one_of({1, 7, 48, 150});
    const Plan planned = drawn_plan(draw, "swiglu", {rows, 2 * half}, "");
    const Provenance data = followed(planned);
    ASSERT_TRUE(data.is_written_once("y")) << seed;
    for (std::int64_t element = 0; element < rows * half; element += draw.up_to(5)) {
      const Provenance::Atoms of_x = data.sources("y", element, "x");
      const std::int64_t gate = element / half * 2 * half + element % half;
      ASSERT_TRUE(of_x[gate] && of_x[gate + half]) << seed;
    }
  }
}

TEST(VectorData, AResultAlongAnAxisComesFromAllOfThatAxis) {
  for (unsigned seed = 0; seed < 84; ++seed) {
    Drawing draw(seed);
    const std::string op(kVectorOperationNames.at(static_cast<std::size_t>(VectorOperation::kReduceSum) + seed % 7));
    const Sizes shape = drawn_shape(draw);
    const std::int64_t axis = draw.up_to(std::ssize(shape)) - 1;
    const std::int64_t length = shape[axis], inner = product(std::span(shape).subspan(axis + 1));
    const Plan planned = drawn_plan(draw, op, shape, fmt::format(", axis: {}", axis));
    SCOPED_TRACE(seed);
    const Provenance data = followed(planned);
    for (const Tensor& tensor : planned.workload.tensors) {
      const Names inputs = planned.scenario.workload->demand(planned.scenario.chip).inputs;
      ASSERT_TRUE(std::ranges::count(inputs, tensor.name) > 0 || data.is_written_once(tensor.name)) << tensor.name;
    }
    for (std::int64_t element = 0; element < product(shape); element += draw.up_to(20)) {
      const std::int64_t line = element / inner / length * inner + element % inner;
      const std::int64_t result = op.starts_with("reduce") ? line : element;
      const Provenance::Atoms of_x = data.sources("y", result, "x");
      for (std::int64_t along = 0; along < length; ++along)
        ASSERT_TRUE(of_x[(line / inner * length + along) * inner + line % inner]);
      ASSERT_LE(of_x.count(), length * vector_spec(planned).tile.value());
      ASSERT_TRUE(!op.ends_with("norm") || data.sources("y", result, "gamma")[element / inner % length]);
      ASSERT_TRUE(op != "layer_norm" || data.sources("y", result, "beta")[element / inner % length]);
      ASSERT_TRUE(op != "add_rms_norm" || data.sources("sum", result, "other")[element]);
      ASSERT_TRUE(op != "dynamic_quant" || data.sources("scale", line, "x")[element]);
    }
  }
}

TEST(VectorData, ATransposeMovesEachElementToItsPlace) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Drawing draw(seed);
    const Sizes shape = drawn_shape(draw);
    Sizes perm, result;
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis)
      perm.insert(perm.begin() + (draw.up_to(axis + 1) - 1), axis);
    for (const std::int64_t axis : perm) result.push_back(shape[axis]);
    const Plan planned = drawn_plan(draw, "transpose", shape, fmt::format(", perm: [{}]", fmt::join(perm, ", ")));
    SCOPED_TRACE(seed);
    const Provenance data = followed(planned);
    ASSERT_TRUE(data.is_written_once("y"));
    for (std::int64_t element = 0; element < product(shape); element += draw.up_to(5)) {
      const Sizes to = place_of(element, result);
      Sizes from(shape.size());
      for (std::size_t axis = 0; axis < shape.size(); ++axis) from[perm[axis]] = to[axis];
      const Provenance::Atoms of_x = data.sources("y", element, "x");
      ASSERT_TRUE(of_x[index_of(from, shape)]);
      ASSERT_LE(of_x.count(), vector_spec(planned).tile);
    }
  }
}

TEST(Vector, TilesThatFillUbAreSoundOnAnyChip) {
  for (const std::string chip : {"910B2", "950PR", "{base: 910B2, ub_kib: 8}"}) {
    for (const std::string_view op : kVectorOperationNames) {
      SCOPED_TRACE(fmt::format("{} on {}", op, chip));
      expect_sound(vector_plan(
          fmt::format("op: {}, shape: [3, {}], dtype: bf16, cores: 1", op, chip.size() > 5 ? 1000 : 40000), chip));
    }
  }
}

TEST(Vector, IsCutAsTheLibraryCutsIt) {
  EXPECT_EQ(vector_spec(vector_plan("op: exp, shape: [4096], dtype: fp32")).cores, 4);
  EXPECT_EQ(vector_spec(vector_plan("op: gelu, shape: [1e7]")).tile, 192 * 1024 / 6 / 4);  // Two in, two out, two more.
  EXPECT_EQ(vector_spec(vector_plan("op: rms_norm, shape: [5, 4096]")).cores, 5);
  EXPECT_EQ(vector_spec(vector_plan("op: rms_norm, shape: [5, 4096]")).buffers, 1);
  EXPECT_EQ(vector_spec(vector_plan("op: rms_norm, shape: [5, 4096]", "950PR")).buffers, 2);
  EXPECT_EQ(vector_spec(vector_plan("op: reduce_sum, shape: [1e7]")).cores, 48);
}

TEST(Vector, ALongRowIsReadAgainAfterEachReductionAndAKeptBroadcastIsNot) {
  const auto bytes_read = [](const std::string& keys) {
    return simulate(vector_plan(keys + ", cores: 1")).summary["gm_to_ub_bytes"];
  };
  EXPECT_EQ(bytes_read("op: softmax, shape: [2, 4096]"), 2 * 4096 * 2);
  EXPECT_EQ(bytes_read("op: softmax, shape: [2, 4096], tile: 1024"), 3 * 2 * 4096 * 2);
  EXPECT_EQ(bytes_read("op: rms_norm, shape: [2, 4096], tile: 1024"),
            (2 + 1) * 2 * 4096 * 2);  // And gamma for each row.
  EXPECT_EQ(bytes_read("op: add, shape: [8, 512], other: [512], tile: 1024"), 9 * 512 * 2);
}

TEST(Vector, TwoBuffersHideTheCopiesBehindTheArithmetic) {
  const auto run = [](int buffers) {
    return simulate(
        vector_plan(fmt::format("op: exp, shape: [262144], dtype: fp32, cores: 1, tile: 8192, buffers: {}", buffers)));
  };
  EXPECT_LT(run(2).duration() * 1.2, run(1).duration());
}

TEST(Vector, BadInputIsRefusedWithItsCause) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"op: add, shape: [4, 6], other: [4]", "vector.other: [4] does not go with [4, 6]"},
           {"op: exp, shape: [4], other: [4]", "exp has no second input"},
           {"op: softmax, shape: [4], axis: 1", "no axis 1"},
           {"op: swiglu, shape: [4, 5]", "5 is odd"},
           {"op: transpose, shape: [4, 5], perm: [0, 0]", "each of the 2 axes once"},
           {"op: gelu, shape: [4], dtype: int8", "gelu does not work on int8"},
           {"op: dynamic_quant, shape: [4], out_dtype: fp16", "8 bits"},
           {"op: exp, shape: [1e6], tile: 1e6", "of UB, which holds 192 KiB"},
           {"op: exp, shape: [4], cores: 49", "48 AIVs"},
           {"op: exp, shape: [1e12, 1e12]", "HBM"},
           {"op: exp, shape: []", "vector.shape"},
           {"op: exp, shape: [-4]", "vector.shape"}}) {
    EXPECT_THAT(input_error_of([&given = keys] { vector_plan(given); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace cubesim
