#include "models/operators/matmul/profile_row.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim::profile {
namespace {

constexpr std::int64_t kLargestExtent = (1LL << 31) - 1;

struct StoredTensor {
  std::vector<std::int64_t> shape;
  std::string type;
  std::string format;
};

// One axis of a matrix. An NZ tensor's is padded to a multiple.
struct Side {
  std::int64_t size = 0;
  std::int64_t multiple = 1;
};

struct StoredMatrix {
  std::int64_t batch = 1;
  Side rows, cols;
  Operand operand;
};

std::vector<std::string_view> split_cell(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::int64_t extent_product(std::int64_t a, std::int64_t b) {
  if (a * b > kLargestExtent) throw UnusableRow("a shape is too large");
  return a * b;
}

StoredTensor stored_tensor(const Columns& columns, Cells row, Column shapes, std::size_t index) {
  const auto entry = [&](int after_shapes) {
    const auto parts = split_cell(columns.text(row, static_cast<Column>(static_cast<int>(shapes) + after_shapes)), ';');
    return index < parts.size() ? parts[index] : std::string_view{};
  };
  StoredTensor tensor{.type = lower_case(entry(1)), .format = lower_case(entry(2))};
  if (tensor.type.starts_with("dt_")) tensor.type.erase(0, 3);
  if (tensor.format.starts_with("format_")) tensor.format.erase(0, 7);
  if (entry(0).empty()) return tensor;
  for (const std::string_view digits : split_cell(entry(0), ',')) {
    std::int64_t extent = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, extent).ptr != end || extent < 1 || extent > kLargestExtent) {
      throw UnusableRow(fmt::format("the shape {} is not a list of positive sizes", in_quotes(entry(0))));
    }
    tensor.shape.push_back(extent);
  }
  return tensor;
}

DType profiled_dtype(const StoredTensor& tensor) {
  static const std::map<std::string, DType, std::less<>> kTypes{
      {"float16", DType::kFp16}, {"bf16", DType::kBf16},         {"bfloat16", DType::kBf16},
      {"float", DType::kFp32},   {"float32", DType::kFp32},      {"int8", DType::kInt8},
      {"int32", DType::kInt32},  {"float8_e4m3fn", DType::kFp8}, {"float8_e5m2", DType::kFp8},
      {"hifloat8", DType::kHif8}};
  const auto entry = kTypes.find(tensor.type);
  if (entry == kTypes.end()) throw UnusableRow(fmt::format("the data type {} is not modelled", in_quotes(tensor.type)));
  return entry->second;
}

StoredMatrix stored_matrix(const StoredTensor& tensor) {
  if (tensor.shape.size() < 2) throw UnusableRow("an operand or the output has no shape of two dimensions or more");
  const Names plain{"", "nd", "ncl", "nchw", "ncdhw"};
  const bool is_nz = tensor.format == "fractal_nz";
  if (!is_nz && std::find(plain.begin(), plain.end(), tensor.format) == plain.end()) {
    throw UnusableRow(fmt::format("the format {} is not modelled", in_quotes(tensor.format)));
  }
  const bool in_fractals = is_nz && tensor.shape.size() >= 4;
  const auto last = tensor.shape.rbegin();
  StoredMatrix matrix{1, {last[1]}, {last[0]}, {profiled_dtype(tensor), is_nz ? Format::kNz : Format::kNd}};
  if (in_fractals) {
    matrix.rows = {extent_product(last[2], last[1]), last[1]};
    matrix.cols = {extent_product(last[3], last[0]), last[0]};
  }
  for (auto extent = last + (in_fractals ? 4 : 2); extent != tensor.shape.rend(); ++extent) {
    matrix.batch = extent_product(matrix.batch, *extent);
  }
  return matrix;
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

void settle_shared_operands(const StoredMatrix& a, const StoredMatrix& b, ProfiledMatmul& matmul) {
  MatmulSpec& spec = matmul.spec;
  if (a.batch == spec.batch && b.batch == spec.batch) return;
  const bool rows_stack = !spec.a.transpose && spec.a.format == Format::kNd && spec.c.format == Format::kNd;
  if (b.batch == 1 && a.batch == spec.batch && rows_stack) {
    matmul.assumptions.push_back(
        fmt::format("The batch of {} shares B, so it is one product with a longer M.", spec.batch));
    spec.shape.m = extent_product(spec.shape.m, std::exchange(spec.batch, 1));
  } else {
    matmul.assumptions.emplace_back("The batch shares an operand, but each product is simulated with its own copy.");
  }
}

void refuse_unreadable_type(const std::string& type) {
  const Names readable{"matmul",        "matmulv2",      "matmulv3",          "batchmatmul",
                       "batchmatmulv2", "batchmatmulv3", "quantbatchmatmulv3"};
  if (std::find(readable.begin(), readable.end(), type) != readable.end()) return;
  if (type.starts_with("grouped")) throw UnusableRow("the sizes of its groups are not in the profile");
  if (type.starts_with("transpose")) throw UnusableRow("its permutations are not in the profile");
  if (type.starts_with("weightquant")) throw UnusableRow("its dequantisation of the weights is not in the profile");
  throw UnusableRow("it does more than one product, and the profile does not say what");
}

}  // namespace

bool names_a_matmul(std::string_view type) { return lower_case(type).find("matmul") != std::string::npos; }

std::string matmul_identity(const Columns& columns, Cells row) {
  std::string identity;
  for (const Column column :
       {Column::kType, Column::kHf32, Column::kInputShapes, Column::kInputTypes, Column::kInputFormats,
        Column::kOutputShapes, Column::kOutputTypes, Column::kOutputFormats}) {
    identity.append(columns.text(row, column)).push_back('\n');
  }
  return folded(identity);
}

ProfiledMatmul read_matmul_row(const Columns& columns, Cells row) {
  ProfiledMatmul matmul{repaired_utf8(columns.text(row, Column::kType)),
                        repaired_utf8(columns.text(row, Column::kName))};
  const std::string type = lower_case(matmul.type);
  refuse_unreadable_type(type);
  const StoredMatrix a = stored_matrix(stored_tensor(columns, row, Column::kInputShapes, 0));
  const StoredMatrix b = stored_matrix(stored_tensor(columns, row, Column::kInputShapes, 1));
  const std::vector<MatmulSpec> readings =
      readings_of(a, b, stored_matrix(stored_tensor(columns, row, Column::kOutputShapes, 0)));
  if (readings.empty()) {
    throw UnusableRow(fmt::format("the shapes fit no product: inputs {}, output {}",
                                  in_quotes(columns.text(row, Column::kInputShapes)),
                                  in_quotes(columns.text(row, Column::kOutputShapes))));
  }
  MatmulSpec& spec = matmul.spec = readings.front();
  note_open_transposes(readings, matmul.assumptions);
  settle_shared_operands(a, b, matmul);

  if (type.starts_with("quant")) {
    matmul.assumptions.emplace_back("Its scale and any bias are left out.");
  } else if (const StoredTensor bias = stored_tensor(columns, row, Column::kInputShapes, 2); !bias.shape.empty()) {
    if (!common_size({bias.shape.back()}, {round_up(spec.shape.n, kFractalRows), kFractalRows})) {
      throw UnusableRow("the third input is no bias of length N");
    }
    spec.bias = profiled_dtype(bias);
  }
  if (spec.a.dtype == DType::kFp32 && lower_case(columns.text(row, Column::kHf32)) == "yes") {
    spec.a.dtype = spec.b.dtype = DType::kHf32;
  }
  return matmul;
}

}  // namespace cubesim::profile
