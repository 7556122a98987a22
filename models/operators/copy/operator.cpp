#include "models/operators/copy/operator.h"

#include <fmt/format.h>

namespace cubesim {
namespace {

const Names kSharingNames{"partitioned", "same_order", "rotated"};

}  // namespace

// clang-format off
Keys CopyOperator::keys(CopySpec& copy) {
  return {
      {"copy", section_value(), "", "Memory traffic without arithmetic."},
      {"copy.unit", choice_value<CoreKind>(copy.unit, {"aic", "aiv"}), "`aic`",
       "`aic` copies GM to L1, converting ND to NZ. `aiv` copies GM to UB."},
      {"copy.cores", size_value(copy.cores), "all", "Cores of that kind.", 1},
      {"copy.tensor", section_value(), "required: {shape: [4096, 4096]}", "What is read, row-major."},
      {"copy.tensor.shape", sizes_value({"rows", "cols"}, {&copy.rows, &copy.cols}), "required: [4096, 4096]", "Its size."},
      {"copy.tensor.dtype", dtype_value(copy.dtype), "`fp16`", "Element type."},
      {"copy.tensor.l2", l2_bypass_value(copy.bypasses_l2), "`normal`", "`bypass` goes straight to HBM."},
      {"copy.tile", sizes_value({"rows", "cols"}, {&copy.tile_rows, &copy.tile_cols}), "required: [128, 256]",
       "What one instruction moves.", 2},
      {"copy.sharing", choice_value<Sharing>(copy.sharing, kSharingNames), "`partitioned`",
       "Each core reads its own rows; all read everything in one order; or all read everything, each starting elsewhere."},
      {"copy.repeats", size_value(copy.repeats), "1", "Passes over the data."},
      {"copy.column_groups", size_value(copy.column_groups), "1",
       "The columns are cut into groups, and each gets all its passes before the next.", 3}};
}
// clang-format on

std::vector<ParameterSpec> CopyOperator::software() {
  return {scalar_cost("copy_start_up_cycles", "of a copy benchmark, once for each core")};
}

std::string CopyOperator::headline() const {
  return fmt::format("{}x{} {}", spec().rows, spec().cols, name_of(spec().dtype));
}

std::vector<Fact> CopyOperator::facts(std::span<const Tensor> /*tensors*/) const {
  const CopySpec& copy = spec();
  return {{"copy", phrases({{true, fmt::format("{} in tiles of {}x{}", headline(), copy.tile_rows, copy.tile_cols)},
                            {true, word_for(copy.sharing, kSharingNames)},
                            {copy.repeats > 1, fmt::format("repeats {}", copy.repeats)},
                            {copy.column_groups > 1, fmt::format("column_groups {}", copy.column_groups)},
                            {copy.bypasses_l2, "bypassing L2"}})}};
}

std::vector<std::string> CopyOperator::traits() const {
  return those_that_hold<std::string>({{true, spec().unit == CoreKind::kAic ? "copies to L1" : "copies to UB"},
                                       {spec().bypasses_l2, "reads that bypass L2"}});
}

std::vector<Change> CopyOperator::changes_worth_trying(const Platform& /*chip*/) const {
  return those_that_hold<Change>(
      {{spec().sharing == Sharing::kSameOrder, {"Start each core elsewhere", {"copy.sharing=rotated"}}},
       {spec().bypasses_l2, {"Read through L2", {"copy.tensor.l2=normal"}}},
       {true, {"Use all the cores", {"copy.cores=null"}}},
       {!spec().bypasses_l2, {"Bypass L2", {"copy.tensor.l2=bypass"}}}});
}

Demand CopyOperator::demand(const Chip& /*chip*/) const { return {.inputs = {"tensor"}, .reads_are_fixed = true}; }

}  // namespace cubesim
