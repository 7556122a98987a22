#include <array>

#include "models/scenario/names.h"
#include "models/scenario/reader.h"

namespace cubesim {
namespace {

constexpr auto kDTypeSynonyms = std::to_array<Synonym>({
    {"half", "fp16"},       {"float16", "fp16"},    {"f16", "fp16"},        {"dt_float16", "fp16"},
    {"bfloat16", "bf16"},   {"bfloat16_t", "bf16"}, {"dt_bf16", "bf16"},    {"float", "fp32"},
    {"float32", "fp32"},    {"f32", "fp32"},        {"dt_float", "fp32"},   {"hfloat32", "hf32"},
    {"int8_t", "int8"},     {"i8", "int8"},         {"s8", "int8"},         {"dt_int8", "int8"},
    {"int32_t", "int32"},   {"i32", "int32"},       {"s32", "int32"},       {"dt_int32", "int32"},
    {"float8", "fp8"},      {"fp8_e4m3", "fp8"},    {"fp8_e5m2", "fp8"},    {"float8_e4m3fn", "fp8"},
    {"float8_e5m2", "fp8"}, {"hifloat8", "hif8"},   {"hifloat8_t", "hif8"},
});
constexpr auto kFormatSynonyms = std::to_array<Synonym>({{"fractal_nz", "nz"}});
constexpr auto kTemplateSynonyms = std::to_array<Synonym>({{"cfg_norm", "norm"}, {"cfg_mdl", "mdl"}});
constexpr auto kOrderSynonyms = std::to_array<Synonym>({{"0", "m"}, {"1", "n"}, {"order_m", "m"}, {"order_n", "n"}});
constexpr auto kIterateSynonyms = std::to_array<Synonym>({{"iterate_all", "all"}});
constexpr auto kNoneSynonyms = std::to_array<Synonym>({{"false", "none"}, {"off", "none"}, {"no", "none"}});

DType read_dtype(const Field& field) { return field.choice<DType>(kDTypeNames, kDTypeSynonyms); }
bool read_l2_bypass(const Field& field) { return field && field.choice<bool>(scenario_names::kL2Policies); }
bool is_none(const Field& field) { return field.is_scalar() && lower_case(field.text()) == "none"; }
bool is_switched_on(const Field& field) { return field && field.boolean(); }

std::optional<std::int64_t> read_optional_size(const Field& field) {
  return field ? std::optional(field.size()) : std::nullopt;
}

std::optional<std::int64_t> read_one_or_two(const Field& field) {
  return field ? std::optional(field.integer(1, 2)) : std::nullopt;
}

std::optional<Mnk> read_mnk(const Field& field) {
  if (!field) return std::nullopt;
  const std::vector<std::int64_t> sizes = field.sizes({"m", "n", "k"});
  return Mnk{sizes[0], sizes[1], sizes[2]};
}

Operand read_operand(const Field& field, DType usual_dtype) {
  if (field.is_scalar()) return {.dtype = read_dtype(field)};
  checked_section(field);
  Operand operand{.dtype = usual_dtype};
  if (const Field dtype = field["dtype"]) operand.dtype = read_dtype(dtype);
  if (const Field format = field["format"])
    operand.format = format.choice<Format>(scenario_names::kFormats, kFormatSynonyms);
  operand.transpose = is_switched_on(field["transpose"]);
  operand.bypasses_l2 = read_l2_bypass(field["l2"]);
  return operand;
}

std::optional<DType> read_bias(const Field& field, DType input) {
  if (!field || is_none(field) || field.as_boolean() == false) return std::nullopt;
  if (!field.as_boolean()) return read_dtype(field);
  return input == DType::kInt8 ? DType::kInt32 : DType::kFp32;
}

Tiling read_tiling(const Field& field) {
  Tiling tiling{.cores = read_optional_size(field["cores"]),
                .single_core = read_mnk(field["single_core"]),
                .base = read_mnk(field["base"]),
                .step_m = read_optional_size(field["step_m"]),
                .step_n = read_optional_size(field["step_n"]),
                .step_ka = read_optional_size(field["step_ka"]),
                .step_kb = read_optional_size(field["step_kb"]),
                .depth_a1 = read_optional_size(field["depth_a1"]),
                .depth_b1 = read_optional_size(field["depth_b1"]),
                .db_l0a = read_one_or_two(field["db_l0a"]),
                .db_l0b = read_one_or_two(field["db_l0b"]),
                .db_l0c = read_one_or_two(field["db_l0c"])};
  if (const Field order = field["iterate_order"])
    tiling.iterate_order = order.choice<Axis>(scenario_names::kAxes, kOrderSynonyms);
  return tiling;
}

L2Tiling read_l2_tiling(const Field& field) {
  using Form = L2Tiling::Form;
  if (!field || is_none(field)) return {};
  if (const std::optional<bool> on = field.as_boolean()) return {*on ? Form::kOptimizer : Form::kOff};
  if (field.is_map()) checked_section(field);
  const Field block = field["block"];
  const Field rounds = field["rounds"];
  if (static_cast<bool>(block) == static_cast<bool>(rounds)) {
    field.refuse("this is not one of its forms", "Use true, false, {block: [p, q]} or {rounds: [2, 1]}");
  }
  const std::vector<std::int64_t> sizes = (block ? block : rounds).sizes({"m", "n"});
  return {block ? Form::kBlock : Form::kRounds, sizes[0], sizes[1]};
}

std::optional<Swizzle> read_swizzle(const Field& field) {
  if (!field || is_none(field) || field.as_boolean() == false) return std::nullopt;
  Swizzle swizzle{.offset = 3};  // What CATLASS's examples use.
  if (field.as_boolean()) return swizzle;
  checked_section(field);
  if (const Field offset = field["offset"]) swizzle.offset = offset.size();
  if (const Field direction = field["direction"]) swizzle.direction = direction.integer(0, 1);
  return swizzle;
}

Preload read_preload(const Field& field) {
  if (!field || is_none(field)) return Preload::kOff;
  if (const std::optional<bool> on = field.as_boolean()) return *on ? Preload::kNextBlock : Preload::kOff;
  return field.choice<Preload>(scenario_names::kPreloads);
}

Schedule read_schedule(const Field& field) {
  namespace names = scenario_names;
  Schedule schedule;
  if (const Field name = field["template"])
    schedule.template_name = lower_case(usual_name(name.text(), kTemplateSynonyms));
  if (const Field mode = field["mode"]) schedule.mode = mode.choice<Mode>(names::kModes);
  schedule.aiv_per_aic = read_one_or_two(field["aiv_per_aic"]).value_or(schedule.aiv_per_aic);
  if (const Field share = field["ibshare"]) schedule.ibshare = share.choice<IbShare>(names::kIbShares, kNoneSynonyms);
  if (const Field iterate = field["iterate"])
    schedule.iterate = iterate.choice<Iterate>(names::kIterates, kIterateSynonyms);
  schedule.async = is_switched_on(field["async"]);
  schedule.k_stagger = is_switched_on(field["k_stagger"]);
  schedule.l2_tiling = read_l2_tiling(field["l2_tiling"]);
  schedule.swizzle = read_swizzle(field["swizzle"]);
  if (const Field unit_flag = field["unit_flag"]) schedule.unit_flag = unit_flag.boolean();
  schedule.constant_tiling = is_switched_on(field["constant_tiling"]);
  schedule.preload = read_preload(field["preload"]);
  if (const Field epilogue = field["epilogue"])
    schedule.epilogue = epilogue.choice<Epilogue>(names::kEpilogues, kNoneSynonyms);
  return schedule;
}

}  // namespace

MatmulSpec read_matmul(const Field& document) {
  const Field field = checked_section(document["matmul"]);
  MatmulSpec matmul;
  matmul.shape = {field.required("m", "1024").size(), field.required("n", "1024").size(),
                  field.required("k", "1024").size()};
  matmul.batch = read_optional_size(field["batch"]).value_or(1);
  matmul.a = read_operand(field["a"], DType::kFp16);
  matmul.b = read_operand(field["b"], DType::kFp16);
  matmul.c = read_operand(field["c"], matmul.a.dtype == DType::kInt8 ? DType::kInt32 : matmul.a.dtype);
  matmul.bias = read_bias(field["bias"], matmul.a.dtype);
  matmul.tiling = read_tiling(checked_section(document["tiling"]));
  matmul.schedule = read_schedule(checked_section(document["schedule"]));
  return matmul;
}

CopySpec read_copy(const Field& copy) {
  const Field tensor = checked_section(copy.required("tensor", "{shape: [4096, 4096]}"));
  const std::vector<std::int64_t> shape = tensor.required("shape", "[4096, 4096]").sizes({"rows", "cols"});
  const std::vector<std::int64_t> tile = copy.required("tile", "[128, 256]").sizes({"rows", "cols"});
  CopySpec spec{.cores = read_optional_size(copy["cores"]),
                .rows = shape[0],
                .cols = shape[1],
                .bypasses_l2 = read_l2_bypass(tensor["l2"]),
                .tile_rows = tile[0],
                .tile_cols = tile[1],
                .repeats = read_optional_size(copy["repeats"]).value_or(1),
                .column_groups = read_optional_size(copy["column_groups"]).value_or(1)};
  if (const Field unit = copy["unit"]) spec.unit = unit.choice<CoreKind>(scenario_names::kUnits);
  if (const Field dtype = tensor["dtype"]) spec.dtype = read_dtype(dtype);
  if (const Field sharing = copy["sharing"]) spec.sharing = sharing.choice<Sharing>(scenario_names::kSharings);
  return spec;
}

}  // namespace cubesim
