#include "models/operators/matmul/profile_row.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/operators/matmul/operator.h"

namespace cubesim {
namespace {

std::int64_t extent_product(std::int64_t a, std::int64_t b) {
  if (a * b > kLargestExtent) throw UnusableRow("a shape is too large");
  return a * b;
}

// The size that two sides can both be, taking the less padded figure.
std::optional<std::int64_t> common_size(Side a, Side b) {
  const std::int64_t size = std::min(a.size, b.size);
  const bool agree = round_up(size, a.multiple) == a.size && round_up(size, b.multiple) == b.size;
  return agree ? std::optional(size) : std::nullopt;
}

// Every choice of transposes under which the shapes multiply, the plainest first.
std::vector<MatmulSpec> readings_of(const StoredMatrix& a, const StoredMatrix& b, const StoredMatrix& c) {
  std::vector<MatmulSpec> readings;
  for (const bool a_turned : {false, true}) {
    for (const bool b_turned : {false, true}) {
      const auto m = common_size(a_turned ? a.cols : a.rows, c.rows);
      const auto n = common_size(b_turned ? b.rows : b.cols, c.cols);
      const auto k = common_size(a_turned ? a.rows : a.cols, b_turned ? b.cols : b.rows);
      if (!m || !n || !k || c.batch % a.batch != 0 || c.batch % b.batch != 0) continue;
      MatmulSpec& spec = readings.emplace_back(MatmulSpec{{*m, *n, *k}, c.batch, a.operand, b.operand, c.operand});
      spec.a.transpose = a_turned;
      spec.b.transpose = b_turned;
    }
  }
  return readings;
}

void note_open_transposes(const std::vector<MatmulSpec>& readings, std::vector<std::string>& assumptions) {
  const auto note = [&](Operand MatmulSpec::*operand, std::string_view name) {
    const auto differs = [&](const MatmulSpec& spec) {
      return (spec.*operand).transpose != (readings[0].*operand).transpose;
    };
    if (std::none_of(readings.begin(), readings.end(), differs)) return;
    assumptions.push_back(fmt::format("{} is square, so its transpose is ambiguous: it is assumed plain.", name));
  };
  note(&MatmulSpec::a, "A");
  note(&MatmulSpec::b, "B");
}

void settle_shared_operands(const StoredMatrix& a, const StoredMatrix& b, MatmulSpec& spec,
                            std::vector<std::string>& assumptions) {
  if (a.batch == spec.batch && b.batch == spec.batch) return;
  const bool rows_stack = !spec.a.transpose && spec.a.format == Format::kNd && spec.c.format == Format::kNd;
  if (b.batch == 1 && a.batch == spec.batch && rows_stack) {
    assumptions.push_back(fmt::format("The batch of {} shares B, so it is one product with a longer M.", spec.batch));
    spec.shape.m = extent_product(spec.shape.m, std::exchange(spec.batch, 1));
  } else {
    assumptions.emplace_back("The batch shares an operand, but each product is simulated with its own copy.");
  }
}

void refuse_unreadable_type(const std::string& type) {
  const Names readable{"matmul",        "matmulv2",      "matmulv3",           "batchmatmul",
                       "batchmatmulv2", "batchmatmulv3", "quantbatchmatmulv3", "weightquantbatchmatmulv2"};
  if (std::find(readable.begin(), readable.end(), type) != readable.end()) return;

  if (type.starts_with("transpose")) throw UnusableRow("its permutations are not in the profile");

  throw UnusableRow("it does more than one product, and the profile does not say what");
}

bool names_a_matmul(std::string_view type) {
  const std::string name = lower_case(type);
  return name.find("matmul") != std::string::npos && !name.starts_with("groupedmatmul");
}

RecognisedLaunch recognise_matmul(const ProfiledLaunch& launch, const Chip& chip) {
  refuse_unreadable_type(launch.type);
  const ProfiledTensors& inputs = launch.inputs;
  std::vector<std::string> assumptions;
  MatmulSpec spec = product_of(stored_matrix(inputs.at(0)), stored_matrix(inputs.at(1)),
                               stored_matrix(launch.outputs.at(0)), launch, assumptions);
  // After A and B, both quantised kinds have a scale and an offset. Then one has the bias and the scale of each token,
  // and the other a scale and an offset for C, and the bias.
  std::size_t bias_at = 2;
  if (launch.type.find("quant") != std::string::npos) {
    bias_at = launch.type.starts_with("quant") ? 4 : 6;
    spec.quantisation = quantisation_of(spec, inputs.at(2), inputs.at(3), bias_at == 4 ? inputs.at(5) : StoredTensor{});
  }
  if (const StoredTensor bias = inputs.at(bias_at); !bias.shape.empty()) {
    if (!common_size({bias.shape.back()}, {round_up(spec.shape.n, kFractalRows), kFractalRows}))
      throw UnusableRow(fmt::format("the {} input is no bias of length N", bias_at == 2   ? "third"
                                                                           : bias_at == 4 ? "fifth"
                                                                                          : "seventh"));
    spec.bias = bias.dtype();
  }
  if (launch.blocks > 0 && launch.blocks < chip.aics) spec.tiling.cores = launch.blocks;
  return {std::make_shared<const MatmulOperator>(spec), name_of_product(spec), assumptions};
}

}  // namespace

StoredMatrix stored_matrix(const StoredTensor& tensor) {
  if (tensor.shape.size() < 2) throw UnusableRow("an operand or the output has no shape of two dimensions or more");
  const Names plain{"", "nd", "ncl", "nchw", "ncdhw"};
  const bool is_nz = tensor.format == "fractal_nz";
  if (!is_nz && std::find(plain.begin(), plain.end(), tensor.format) == plain.end()) {
    throw UnusableRow(fmt::format("the format {} is not modelled", in_quotes(tensor.format)));
  }
  const bool in_fractals = is_nz && tensor.shape.size() >= 4;
  const auto last = tensor.shape.rbegin();
  StoredMatrix matrix{1, {last[1]}, {last[0]}, {tensor.dtype(), is_nz ? Format::kNz : Format::kNd}};
  if (in_fractals) {
    matrix.rows = {extent_product(last[2], last[1]), last[1]};
    matrix.cols = {extent_product(last[3], last[0]), last[0]};
  }
  for (auto extent = last + (in_fractals ? 4 : 2); extent != tensor.shape.rend(); ++extent) {
    matrix.batch = extent_product(matrix.batch, *extent);
  }
  return matrix;
}

MatmulSpec product_of(const StoredMatrix& a, const StoredMatrix& b, const StoredMatrix& c, const ProfiledLaunch& launch,
                      std::vector<std::string>& assumptions) {
  const std::vector<MatmulSpec> readings = readings_of(a, b, c);
  if (readings.empty()) {
    throw UnusableRow(fmt::format("the shapes fit no product: inputs {}, output {}", in_quotes(launch.inputs.shapes),
                                  in_quotes(launch.outputs.shapes)));
  }
  MatmulSpec spec = readings.front();
  note_open_transposes(readings, assumptions);
  settle_shared_operands(a, b, spec, assumptions);
  if (spec.a.dtype == DType::kFp32 && launch.hf32) spec.a.dtype = spec.b.dtype = DType::kHf32;
  spec.schedule.template_name = kLibraryTemplate;
  return spec;
}

Quantisation quantisation_of(const MatmulSpec& spec, const StoredTensor& scale, const StoredTensor& offset,
                             const StoredTensor& token_scale) {
  if (scale.shape.empty()) return {};
  std::int64_t factors = 1;
  for (const std::int64_t extent : scale.shape) factors = extent_product(factors, extent);
  if (!spec.groups.empty()) factors = ceil_div(factors, spec.matrices_of_b());
  const std::int64_t n = spec.shape.n;
  Quantisation by{.scale = factors == 1 ? Scale::kTensor : Scale::kChannel, .zero_point = !offset.shape.empty()};
  if (factors > 1 && (factors < n || factors >= 2 * n) && factors != spec.batch * n) {
    by.scale = Scale::kBlock;
    if (factors >= n) by = {by.scale, round_up(ceil_div(spec.shape.k, factors / n), 32), 1, by.zero_point};
  } else if (!token_scale.shape.empty()) {
    by.scale = Scale::kChannelToken;
  }
  return by;
}

std::string name_of_product(const MatmulSpec& spec) {
  const auto [m, n, k] = spec.shape;
  return fmt::format("{}{}x{}x{}-{}{}{}{}{}", spec.batch > 1 ? fmt::format("{}x", spec.batch) : "", m, n, k,
                     name_of(spec.a.dtype), spec.is_weight_only() ? fmt::format("-{}", name_of(spec.b.dtype)) : "",
                     spec.a.transpose ? "-ta" : "", spec.b.transpose ? "-tb" : "", spec.bias ? "-bias" : "");
}

Importer MatmulOperator::importer() { return {"Matmul", names_a_matmul, recognise_matmul}; }

}  // namespace cubesim
