#include "models/operators/vector/operator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/operators/key_grid.h"
#include "models/operators/vector/kernel.h"

namespace cubesim {
namespace {

constexpr std::int64_t kMostAxes = 8;

template <typename Value>
Binding axes_value(Value& value, std::int64_t low, std::int64_t high) {
  const auto read = [=](const Field& field) {
    if (!field.is_list() || field.items().empty() || std::ssize(field.items()) > kMostAxes)
      field.refuse(fmt::format("expected a list of 1 to {} numbers", kMostAxes),
                   "Write one for each axis, in brackets");
    VectorSpec::Sizes sizes;
    for (const Field& item : field.items()) sizes.push_back(item.integer(low, high));
    return sizes;
  };
  return bound(value, {"array"}, read, [](const VectorSpec::Sizes& sizes) {
    Node list = list_node({});
    for (const std::int64_t size : sizes) list.children.push_back(integer_node(size));
    return list;
  });
}

}  // namespace

// clang-format off
Keys VectorOperator::keys(VectorSpec& spec) {
  constexpr std::int64_t kLongestAxis = std::int64_t{1} << 42;  // No HBM holds it.
  return {
      {"vector", section_value(), "", "One [operator on the AIVs](operators.md#vector-operators)."},
      {"vector.op", choice_value<VectorOperation>(spec.op, {kVectorOperationNames.begin(), kVectorOperationNames.end()}),
       "required: rms_norm", "What is computed."},
      {"vector.shape", axes_value(spec.shape, 1, kLongestAxis), "required: [4096, 4096]", "Of the first input."},
      {"vector.other", axes_value(spec.other, 1, kLongestAxis), "`shape`",
       "The shape of the second input, broadcast as in NumPy."},
      {"vector.axis", bounded_value(spec.axis, -kMostAxes, kMostAxes - 1), "-1",
       "What a reduction, softmax, a norm or `dynamic_quant` works along."},
      {"vector.perm", axes_value(spec.perm, -kMostAxes, kMostAxes - 1), "the last two axes swapped",
       "For `transpose`: the input's axis that each of the output's is."},
      {"vector.dtype", dtype_value(spec.dtype), "`fp16`", "Of the first input."},
      {"vector.other_dtype", dtype_value(spec.other_dtype), "`dtype`", "Of the second input, or of a norm's weights."},
      {"vector.out_dtype", dtype_value(spec.out_dtype), "`dtype`; `int8` for `dynamic_quant`", "Of the result."},
      {"vector.cores", size_value(spec.cores), "as the library", "The most AIVs to use.", 1},
      {"vector.tile", size_value(spec.tile), "as the library", "The most elements that an AIV works on at a time.", 2},
      {"vector.buffers", bounded_value(spec.buffers, 1, vec::kMostBuffers), "as the library",
       "Slots in UB for each input and output, from 1 to 3.", 2},
      {"vector.l2", choice_value<bool>(spec.bypasses_l2, {"normal", "bypass"}), "`normal`",
       "With `bypass`, inputs that are read once go past L2.", 3}};
}
// clang-format on

std::vector<ParameterSpec> VectorOperator::software() {
  return {scalar_cost("vector_op_start_up_cycles", "of an element-wise operator or a copy, once for each core"),
          scalar_cost("vector_op_rows_start_up_cycles", "of any other vector operator, once for each core"),
          scalar_cost("vector_op_tile_cycles", "of a vector operator, for each tile")};
}

std::unique_ptr<SearchSpace> VectorOperator::search_space(const Platform& chip, const SourceMap& source) const {
  auto grid = std::make_unique<KeyGrid<VectorOperator>>(spec(), chip, source);
  grid->vary<std::int64_t>(&VectorSpec::cores,
                           {chip.aivs, ceil_div(chip.aivs, 2), ceil_div(chip.aivs, 4), ceil_div(chip.aivs, 8)});
  grid->vary<std::int64_t>(&VectorSpec::tile, {1024, 2048, 3072, 4096, 6144, 8192, 12288, 16384, 24576, 32768});
  grid->vary<std::int64_t>(&VectorSpec::buffers, {1, 2, 3});
  grid->vary<bool>(&VectorSpec::bypasses_l2, {true});
  return grid;
}

std::string VectorOperator::headline() const {
  return fmt::format("{} {}", name_of(spec().op), fmt::join(spec().shape, "x"));
}

std::string VectorOperator::label() const {
  return phrases({{true, fmt::format("cores {}, tile {}, buffers {}", spec().cores.value_or(0), spec().tile.value_or(0),
                                     spec().buffers.value_or(0))},
                  {spec().bypasses_l2 == true, "bypassing L2"}});
}

std::vector<Fact> VectorOperator::facts(std::span<const Tensor> /*tensors*/) const {
  const VectorSpec& task = spec();
  const VectorSpec::Sizes other = task.other.value_or(task.shape);
  const VectorSpec::Sizes perm = task.perm.value_or(VectorSpec::Sizes{});
  const DType other_dtype = task.other_dtype.value_or(task.dtype);
  const DType out_dtype = task.out_dtype.value_or(task.dtype);
  return {{"vector", phrases({{true, fmt::format("{} {}", headline(), name_of(task.dtype))},
                              {other != task.shape || other_dtype != task.dtype,
                               fmt::format("with {} {}", fmt::join(other, "x"), name_of(other_dtype))},
                              {task.axis.has_value(), fmt::format("along axis {}", task.axis.value_or(0))},
                              {!perm.empty(), fmt::format("perm [{}]", fmt::join(perm, ", "))},
                              {out_dtype != task.dtype, fmt::format("to {}", name_of(out_dtype))}})},
          {"tiling", label()}};
}

std::vector<std::string> VectorOperator::traits() const {
  constexpr std::int64_t kShortRow = 64;
  const VectorOperation op = spec().op;
  const bool has_axis = works_along_an_axis(op);
  const vec::AroundAxis axes = vec::around_axis(spec());
  const bool has_rows = op == VectorOperation::kSwiglu || (has_axis && axes.inner == 1);
  return those_that_hold<std::string>(
      {{op <= VectorOperation::kCast || op == VectorOperation::kCopy, "element-wise work"},
       {has_rows, "work along rows"},
       {has_rows && axes.length < kShortRow, "short rows"},
       {has_axis && !has_rows, "work along columns"},
       {op == VectorOperation::kTranspose, "a transposition"},
       {spec().bypasses_l2 == true, "inputs that bypass L2"}});
}

std::vector<Change> VectorOperator::changes_worth_trying(const Platform& chip) const {
  const std::int64_t cores = spec().cores.value_or(1);
  const std::int64_t tile = spec().tile.value_or(1);
  const std::int64_t buffers = spec().buffers.value_or(1);
  const auto set = [](std::string_view key, std::int64_t value) { return fmt::format("vector.{}={}", key, value); };
  return those_that_hold<Change>({{buffers < vec::kMostBuffers,
                                   {buffers == 1 ? "Double the buffers" : "Add a third buffer",
                                    {set("buffers", buffers + 1), "vector.tile=null"}}},
                                  {true, {"Fill UB with each tile", {"vector.tile=null"}}},
                                  {tile >= 1024, {"Halve the tiles, so that more overlaps", {set("tile", tile / 2)}}},
                                  {cores < chip.aivs, {"Use all the cores", {set("cores", chip.aivs)}}},
                                  {cores > 1, {"Start half as many cores", {set("cores", cores / 2)}}},
                                  {spec().bypasses_l2 != true, {"Read past L2", {"vector.l2=bypass"}}},
                                  {spec().bypasses_l2 == true, {"Read through L2", {"vector.l2=normal"}}}});
}

Demand VectorOperator::demand(const Chip& /*chip*/) const {
  const VectorOperation op = spec().op;
  return {.inputs = those_that_hold<std::string_view>({{true, "x"},
                                                       {has_second_input(op), "other"},
                                                       {vec::weights_of(op) > 0, "gamma"},
                                                       {vec::weights_of(op) > 1, "beta"}}),
          .outputs = those_that_hold<std::string_view>({{true, "y"}, {op == VectorOperation::kAddRmsNorm, "sum"}})};
}

}  // namespace cubesim
