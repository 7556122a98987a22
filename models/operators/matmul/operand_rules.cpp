#include <fmt/format.h>

#include "models/blocks/capacity.h"
#include "models/input/spelling.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/stages.h"
#include "models/operators/operator.h"

namespace cubesim {
namespace {

void check_operand_types(const MatmulSpec& spec, const Chip& chip, const Findings& findings) {
  const Stages stages = stages_of(spec, chip);
  const DType dtype = stages.cube_dtype;
  if (chip.cube_k_per_cycle[dtype] <= 0) {
    Names known;
    for (std::size_t type = 0; type < kDTypeNames.size(); ++type) {
      if (chip.cube_k_per_cycle[static_cast<DType>(type)] > 0) known.push_back(kDTypeNames[type]);
    }
    findings.refuse(spec.key("a.dtype"),
                    fmt::format("the cube of the {} cannot multiply {}", chip.name, name_of(dtype)),
                    "Use " + listed(known));
  }
  const bool sums_integers = is_integer(spec.a.dtype);
  if (spec.c.dtype == DType::kInt32 && !sums_integers) {
    findings.refuse(spec.key("c.dtype"),
                    fmt::format("a product of {} cannot be written as int32", name_of(spec.a.dtype)),
                    "Use fp32, fp16 or bf16");
  }
  const bool follows_scale = stages.aivs_add_bias && spec.bias != DType::kInt32;
  if (spec.bias && !follows_scale && (spec.bias == DType::kInt32) != sums_integers) {
    findings.refuse(
        spec.key("bias"),
        fmt::format("a product of {} cannot start from a bias of {}", name_of(spec.a.dtype), name_of(*spec.bias)),
        sums_integers ? "Use int32" : "Use fp32");
  }
}

// Release 0.1 ran these, so they are no errors.
void warn_of_lacking_types(const MatmulSpec& spec, const Chip& chip, Findings& findings) {
  if (stages_of(spec, chip).scaler == Scaler::kAivs) return;
  const auto check = [&](const std::string& key, DType given, const std::vector<DType>& types,
                         const std::string& role) {
    if (std::ranges::count(types, given == DType::kHf32 ? DType::kFp32 : given) > 0) return;
    Names names;
    for (const DType type : types) names.push_back(name_of(type));
    findings.warn(fmt::format("{}: the {} has no {} {}; it has {}. The time is for a kernel that it could not run.",
                              key, chip.name, name_of(given), role, listed(names, "and")));
  };
  const bool integers = is_integer(spec.a.dtype);
  const bool floats = !integers || chip.value("dequantises_to_any_float") != 0;
  const bool fp8 = floats && chip.cube_k_per_cycle[DType::kFp8] > 0;
  check(spec.key("c.dtype"), spec.c.dtype,
        those_that_hold<DType>({{integers, DType::kInt32},
                                {floats, DType::kFp32},
                                {true, DType::kFp16},
                                {floats, DType::kBf16},
                                {true, DType::kInt8},
                                {fp8, DType::kFp8},
                                {fp8, DType::kHif8}}),
        fmt::format("result for a product of {}", name_of(spec.a.dtype)));
  if (spec.bias && !integers)
    check(spec.key("bias"), *spec.bias,
          those_that_hold<DType>(
              {{true, DType::kFp32}, {true, DType::kFp16}, {chip.value("has_bf16_bias") != 0, DType::kBf16}}),
          "bias");
}

void check_pitch(const std::string& key, const Operand& operand, std::int64_t row, const Findings& findings) {
  if (!operand.pitch) return;
  if (operand.format == Format::kNz)
    findings.refuse(key, "an NZ matrix has no rows to pad", "Remove it, or use format: nd");
  if (*operand.pitch < row)
    findings.refuse(key,
                    fmt::format("a stored row has {} elements, so rows {} apart would overlap", row, *operand.pitch),
                    fmt::format("Use at least {}", row));
}

void check_whole_fractals(const MatmulSpec& spec, const Findings& findings) {
  const auto check = [&](const char* key, std::int64_t size, std::int64_t multiple) {
    if (size % multiple == 0) return;
    findings.refuse(spec.key(key),
                    fmt::format("an NZ input is whole fractals, so {} must be a multiple of {}", size, multiple),
                    fmt::format("Pad it to {}, or use format: nd", round_up(size, multiple)));
  };
  for (const Axis axis : kAxes) {
    const Operand& input = axis == Axis::kM ? spec.a : spec.b;
    TilingProblem alone{.inputs = {{Operand{input.dtype}, Operand{input.dtype}}}};
    alone.inputs[axis] = input;
    check(by_axis(axis, "m", "n"), along(spec.shape, axis), along(alone.nz_granule(), axis));
    check("k", spec.shape.k, alone.nz_granule().k);
  }
}

}  // namespace

TilingProblem tiling_problem(const MatmulSpec& spec, const Chip& chip) {
  const TilingProblem problem{.shape = spec.shape,
                              .batch = spec.batch,
                              .inputs = {{spec.a, spec.b}},
                              .c = spec.c,
                              .bias = spec.bias,
                              .buffer_size = chip.buffer_size,
                              .l2_size = chip.l2_size,
                              .cube_k_per_cycle = chip.cube_k_per_cycle[spec.a.dtype],
                              .requests_in_flight = chip.value("requests_in_flight"),
                              .hbm_peak = chip.hbm_peak,
                              .aics = chip.aics,
                              .l2_tiling = spec.schedule.l2_tiling};
  return spec.is_staged() ? as_the_cube_sees(problem, spec, chip) : problem;
}

void check_operands(const MatmulSpec& spec, const Chip& chip, Findings& findings) {
  check_quantisation(spec, chip, findings);
  check_operand_types(spec, chip, findings);
  warn_of_lacking_types(spec, chip, findings);
  // In floating point and before anything else, so that no later product of sizes can overflow.
  const auto bytes = [&](const Operand& operand, std::int64_t rows, std::int64_t cols) {
    return static_cast<double>(&operand == &spec.b ? spec.matrices_of_b() : spec.batch) * static_cast<double>(rows) *
           static_cast<double>(operand.pitch.value_or(cols)) * static_cast<double>(width_of(operand.dtype).bits) / 8;
  };
  const auto [m, n, k] = spec.shape;
  check_fits_hbm((spec.a.transpose ? bytes(spec.a, k, m) : bytes(spec.a, m, k)) +
                     (spec.b.transpose ? bytes(spec.b, n, k) : bytes(spec.b, k, n)) + bytes(spec.c, m, n),
                 chip, spec.section(), findings.source());
  check_pitch(spec.key("a.pitch"), spec.a, spec.a.transpose ? m : k, findings);
  check_pitch(spec.key("b.pitch"), spec.b, spec.b.transpose ? k : n, findings);
  check_pitch(spec.key("c.pitch"), spec.c, n, findings);
  check_whole_fractals(spec, findings);
}

}  // namespace cubesim
