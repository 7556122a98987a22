// The Matmul's table of keys.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/operators/matmul/operator.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

// Stages, in the order in which `tune` prices them: the tiles come before the toggles that act on them.
namespace stage {
enum Stage : std::uint8_t { kProduct, kCode, kTiles, kChunks, kOrder, kStagger, kOverlap, kPreload, kConstant };
}

const std::vector<Synonym> kOffWords{{"false", "none"}, {"off", "none"}, {"no", "none"}};

bool is_none(const Field& field) { return field.is_scalar() && lower_case(field.text()) == "none"; }

template <typename Value>
Binding one_or_two_value(Value& value) {
  return bound(
      value, {.words = {"1", "2"}}, [](const Field& field) { return field.integer(1, 2); }, integer_node);
}

Binding mnk_value(std::optional<Mnk>& value) {
  const Names axes{"m", "n", "k"};
  return bound(
      value, {.axes = axes},
      [=](const Field& field) {
        const std::vector<std::int64_t> sizes = field.sizes(axes);
        return Mnk{sizes[0], sizes[1], sizes[2]};
      },
      [](const Mnk& size) {
        return list_node({integer_node(size.m), integer_node(size.n), integer_node(size.k)});
      });
}

// `usual` gives the type of an operand that states none.
void add_operand_keys(Keys& keys, const std::string& path, Operand& operand, const char* meaning,
                      const char* usual_text, const std::function<DType()>& usual, const char* transposed) {
  const Binding dtype = dtype_value(operand.dtype, transposed != nullptr);
  const auto read = [=, &operand](const Field& field) {
    operand.dtype = usual();
    if (!field.is_map()) dtype.read(field);
  };
  keys.push_back(
      {path, {dtype.form, read, map_node}, "", meaning + std::string(" A bare type is short for its `dtype`.")});
  keys.push_back({path + ".dtype", dtype, usual_text, "Element type."});
  keys.push_back({path + ".format", choice_value<Format>(operand.format, {"nd", "nz"}, {{"fractal_nz", "nz"}}), "`nd`",
                  "Layout in GM."});
  if (transposed != nullptr)
    keys.push_back({path + ".transpose",
                    switch_value(operand.transpose),
                    "`false`",
                    transposed,
                    stage::kProduct,
                    {{"isTrans", "transpose"}}});
  keys.push_back({path + ".pitch", size_value(operand.pitch), "a row's length",
                  "Elements from the start of one stored row to the next."});
  keys.push_back({path + ".l2", l2_bypass_value(operand.bypasses_l2), "`normal`", "`bypass` goes straight to HBM."});
}

Binding bias_value(MatmulSpec& matmul) {
  DType unused{};
  Form form = dtype_value(unused).form;
  form.words.insert(form.words.begin(), {"false", "true"});
  return {form,
          [&matmul](const Field& field) {
            if (!field || is_none(field) || field.as_boolean() == false) return;
            matmul.bias = is_integer(matmul.a.dtype) ? DType::kInt32 : DType::kFp32;
            if (!field.as_boolean()) dtype_value(*matmul.bias).read(field);
          },
          [&matmul] { return matmul.bias ? text_node(name_of(*matmul.bias)) : boolean_node(false); }};
}

Binding template_value(std::optional<std::string>& name) {
  static constexpr auto kSynonyms = std::to_array<Synonym>({{"cfg_norm", "norm"}, {"cfg_mdl", "mdl"}});
  return bound(
      name, {.words = template_names()},
      [](const Field& field) { return lower_case(usual_name(field.text(), kSynonyms)); }, text_node);
}

Binding l2_tiling_value(L2Tiling& tiling) {
  return {{.words = {"false", "true"}},
          [&tiling](const Field& field) {
            if (!field || is_none(field) || field.as_boolean() == false) return;
            const bool has_block = static_cast<bool>(field["block"]);
            if (!field.as_boolean() && has_block == static_cast<bool>(field["rounds"]))
              field.refuse("this is not one of its forms", "Use true, false, {block: [p, q]} or {rounds: [2, 1]}");
            tiling.form = has_block ? L2Tiling::Form::kBlock : L2Tiling::Form::kRounds;
            if (field.as_boolean()) tiling.form = L2Tiling::Form::kOptimizer;
          },
          [&tiling] {
            return tiling.form == L2Tiling::Form::kBlock || tiling.form == L2Tiling::Form::kRounds
                       ? map_node()
                       : boolean_node(tiling.form != L2Tiling::Form::kOff);
          }};
}

Binding l2_parts_value(L2Tiling& tiling, L2Tiling::Form form) {
  Binding parts = sizes_value(kAxisNames, {&tiling.along_m, &tiling.along_n});
  if (tiling.form != form) parts.write = [] { return Node{}; };
  return parts;
}

Binding swizzle_value(std::optional<Swizzle>& swizzle) {
  return {{.words = {"false", "true"}},
          [&swizzle](const Field& field) {
            if (field.is_map() || (field && !is_none(field) && field.boolean()))
              swizzle = {.offset = 3};  // As in CATLASS's examples.
          },
          [&swizzle] { return swizzle ? map_node() : Node{}; }};
}

template <typename Read>
Binding swizzle_part_value(std::optional<Swizzle>& swizzle, std::int64_t Swizzle::*part, Form form, Read read) {
  return {std::move(form),
          [=, &swizzle](const Field& field) {
            if (field) swizzle.value().*part = read(field);
          },
          [=, &swizzle] { return integer_node(swizzle.value().*part); }};
}

Binding preload_value(Preload& preload) {
  return bound(
      preload, {.words = kPreloadNames},
      [](const Field& field) {
        if (is_none(field) || field.as_boolean() == false) return Preload::kOff;
        return field.as_boolean() ? Preload::kNextBlock : field.choice<Preload>(kPreloadNames);
      },
      [](Preload value) {
        return preloaded_axis(value) ? text_node(word_for(value, kPreloadNames)) : boolean_node(value != Preload::kOff);
      });
}

// It is left out where it has nothing to say.
Binding written_if(bool is_written, Binding binding) {
  if (!is_written) binding.write = [] { return Node{}; };
  return binding;
}

DType usual_result(const MatmulSpec& matmul) {
  if (matmul.quantisation.scale != Scale::kNone || matmul.a.dtype == DType::kFp4) return DType::kFp16;
  return is_integer(matmul.a.dtype) ? DType::kInt32 : matmul.a.dtype;
}

// clang-format off

Keys tiling_keys(Tiling& tiling) {
  return {
      {"tiling", section_value(tiling != Tiling{}), "",
       "How a product is cut up. A block, base or step larger than the product is clipped."},
      {"tiling.cores", size_value(tiling.cores), "chosen", "AICs used.", stage::kTiles,
       {{"usedCoreNum", "cores"}, {"blockDim", "cores"}}},
      {"tiling.single_core", mnk_value(tiling.single_core), "chosen",
       "One block of work; cores take blocks in turn. A k below the product's means split-K. For `catlass`: the L1 "
       "tile's m and n, and the whole k.", stage::kTiles,
       {{"singleCoreM", "single_core.m"}, {"singleCoreN", "single_core.n"}, {"singleCoreK", "single_core.k"}}},
      {"tiling.base", mnk_value(tiling.base), "chosen", "One Mmad. For `catlass`: the L0 tile.", stage::kTiles,
       {{"baseM", "base.m"}, {"baseN", "base.n"}, {"baseK", "base.k"}}},
      {"tiling.step_m", size_value(tiling.step_m), "1", "Base tiles along M that L1 holds at once.", stage::kChunks},
      {"tiling.step_n", size_value(tiling.step_n), "1", "The same along N.", stage::kChunks},
      {"tiling.step_ka", size_value(tiling.step_ka), "chosen", "Base tiles along K in one copy of A.", stage::kChunks},
      {"tiling.step_kb", size_value(tiling.step_kb), "chosen", "Base tiles along K in one copy of B.", stage::kChunks},
      {"tiling.depth_a1", size_value(tiling.depth_a1), "chosen", "Base tiles of A that L1 has room for.", stage::kChunks},
      {"tiling.depth_b1", size_value(tiling.depth_b1), "chosen", "Base tiles of B that L1 has room for.", stage::kChunks},
      {"tiling.db_l0a", one_or_two_value(tiling.db_l0a), "2", "Buffers in L0A.", stage::kOverlap},
      {"tiling.db_l0b", one_or_two_value(tiling.db_l0b), "2", "Buffers in L0B.", stage::kOverlap},
      {"tiling.db_l0c", one_or_two_value(tiling.db_l0c), "1", "Buffers in L0C.", stage::kOverlap},
      {"tiling.iterate_order",
       choice_value<Axis>(tiling.iterate_order, kAxisNames, {{"0", "m"}, {"1", "n"}, {"order_m", "m"}, {"order_n", "n"}}),
       "chosen", "The axis that advances first inside a block.", stage::kOrder}};
}

Keys schedule_keys(Schedule& schedule) {
  const auto zero_or_one = [](const Field& field) { return field.integer(0, 1); };
  return {
      {"schedule", section_value(schedule != Schedule{}), "",
       "The template and its toggles. One that the vendor refuses is an error; one without effect gets a warning."},
      {"schedule.template", template_value(schedule.template_name), "`mdl`; `norm` where the mode or `ibshare` needs it",
       "The kernel's code. With `library`, the vendor's operator library chooses the kernel and its tiling.", stage::kCode},
      {"schedule.library_kernel", choice_value<LibraryKernel>(schedule.library_kernel, kLibraryKernelNames), "chosen",
       "In a result: the kernel that the library chose. It cannot be forced.", stage::kCode},
      {"schedule.mode", choice_value<Mode>(schedule.mode, kModeNames), "`cube_only`",
       "How AICs and AIVs work together.", stage::kCode},
      {"schedule.aiv_per_aic", one_or_two_value(schedule.aiv_per_aic), "2",
       "It counts for `kfc`, `dual_master` and an epilogue.", stage::kCode},
      {"schedule.ibshare", choice_value<IbShare>(schedule.ibshare, kIbShareNames, kOffWords), "`none`",
       "The operands that the two AIVs share in L1.", stage::kCode},
      {"schedule.iterate", choice_value<Iterate>(schedule.iterate, {"all", "tile"}, {{"iterate_all", "all"}}), "`all`",
       "IterateAll, or Iterate and GetTensorC for each tile.", stage::kCode},
      {"schedule.async", switch_value(schedule.async), "`false`", "The AIV does not wait for each result.", stage::kCode},
      {"schedule.message_buffer", written_if(schedule.message_buffer, switch_value(schedule.message_buffer)), "`false`",
       "On the 950, KFC's messages go through SSBuffer and not GM.", stage::kCode,
       {{"ENABLE_CV_COMM_VIA_SSBUF", "message_buffer"}}},
      {"schedule.k_stagger", switch_value(schedule.k_stagger), "`false`", "Cores start at different places along K.",
       stage::kStagger, {{"enableKdimReorderLoad", "k_stagger"}, {"shuffleK", "k_stagger"}, {"enableShuffleK", "k_stagger"}}},
      {"schedule.l2_tiling", l2_tiling_value(schedule.l2_tiling), "`false`",
       "Compute C in parts that fit L2. `true` is the vendor's `L2CacheOptimizer`.", stage::kTiles},
      {"schedule.l2_tiling.block", l2_parts_value(schedule.l2_tiling, L2Tiling::Form::kBlock), "",
       "L2 blocks of this many tiles."},
      {"schedule.l2_tiling.rounds", l2_parts_value(schedule.l2_tiling, L2Tiling::Form::kRounds), "",
       "Or: C in this many parts."},
      {"schedule.swizzle", swizzle_value(schedule.swizzle), "`false`", "CATLASS's block order.", stage::kOrder},
      {"schedule.swizzle.offset",
       swizzle_part_value(schedule.swizzle, &Swizzle::offset, {"integer"}, std::mem_fn(&Field::size)), "3",
       "Blocks in a band.", stage::kProduct, {{"swizzleOffset", "offset"}}},
      {"schedule.swizzle.direction",
       swizzle_part_value(schedule.swizzle, &Swizzle::direction, {.words = {"0", "1"}}, zero_or_one), "0",
       "Bands along M, or along N.", stage::kProduct, {{"swizzleDirection", "direction"}}},
      {"schedule.split_tail", written_if(schedule.split_tail, switch_value(schedule.split_tail)), "`false`",
       "The blocks of a last, partial round are cut up among the idle cores.", stage::kOrder, {{"aswt", "split_tail"}}},
      {"schedule.unit_flag", switch_value(schedule.unit_flag), "the template's",
       "Mmad and Fixpipe overlap within one tile.", stage::kOverlap,
       {{"enUnitFlag", "unit_flag"}, {"enableUnitFlag", "unit_flag"}}},
      {"schedule.constant_tiling", switch_value(schedule.constant_tiling), "`false`",
       "The tiling is known at compile time.", stage::kConstant},
      {"schedule.preload", preload_value(schedule.preload), "`false`",
       "`m` or `n` is MDL's preload. `true`, for `catlass` and `basic`, loads for the next block early.", stage::kPreload},
      {"schedule.epilogue", choice_value<Epilogue>(schedule.epilogue, kEpilogueNames, kOffWords), "`none`",
       "Run on the AIVs after each tile."}};
}

}  // namespace

// When only B has a type, A follows it.
Binding product_section(MatmulSpec& matmul) {
  Binding section = section_value();
  section.read = [&matmul](const Field& field) {
    dtype_value(matmul.a.dtype, true).read(field["b"].is_scalar() ? field["b"] : field["b"]["dtype"]);
  };
  return section;
}

void add_product_keys(Keys& keys, const std::string& section, MatmulSpec& matmul) {
  Quantisation& by = matmul.quantisation;
  const auto as_a = [&matmul] { return matmul.a.dtype; };
  add_operand_keys(keys, section + ".a", matmul.a, "The left operand.", "the other's, or `fp16`", as_a, "A is stored [k,m].");
  add_operand_keys(keys, section + ".b", matmul.b, "The right operand. It may be narrower than A.", "the other's, or `fp16`",
                   as_a, "B is stored [n,k].");
  keys.insert(keys.end(), {
      {section + ".scale", written_if(by.scale != Scale::kNone, choice_value<Scale>(by.scale, kScaleNames, kOffWords)),
       "`none`", "One factor in all, one for each column of C, also one for each row, or one for each block of B."},
      {section + ".scale_block", written_if(by.scale == Scale::kBlock, sizes_value({"k", "n"}, {&by.block_k, &by.block_n})),
       "`[128, 128]`", "Elements of B that share a factor. Per-group weights are `[128, 1]`, the MX formats `[32, 1]`."},
      {section + ".zero_point", written_if(by.zero_point, switch_value(by.zero_point)), "`false`",
       "B has an offset beside each factor."}});
  add_operand_keys(keys, section + ".c", matmul.c, "The result.", "A's; `int32` with integers; `fp16` with a scale",
                   [&matmul] { return usual_result(matmul); }, nullptr);
  keys.push_back({section + ".bias", bias_value(matmul), "`false`",
                  "`true` is fp32, or int32 with integers. A float bias is added after a scale.", stage::kProduct,
                  {{"isBias", "bias"}}});
  std::ranges::move(tiling_keys(matmul.tiling), std::back_inserter(keys));
  std::ranges::move(schedule_keys(matmul.schedule), std::back_inserter(keys));
}

Keys MatmulOperator::keys(MatmulSpec& matmul) {
  Keys keys{
      {"matmul", product_section(matmul), "", "C[m,n] = A[m,k] B[k,n]."},
      {"matmul.m", size_value(matmul.shape.m), "required: 1024", "Rows of A and C."},
      {"matmul.n", size_value(matmul.shape.n), "required: 1024", "Columns of B and C."},
      {"matmul.k", size_value(matmul.shape.k), "required: 1024", "The axis that is summed over."},
      {"matmul.batch", size_value(matmul.batch), "1", "Independent products.", stage::kProduct, {{"batchNum", "batch"}}}};
  add_product_keys(keys, "matmul", matmul);
  return keys;
}
// clang-format on

}  // namespace cubesim
