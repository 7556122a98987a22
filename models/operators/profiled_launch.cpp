#include "models/operators/profiled_launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <map>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

std::vector<std::string> split_cell(std::string_view text, const char* separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(separator));
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

}  // namespace

StoredTensor ProfiledTensors::at(std::size_t index) const {
  const auto entry = [&](std::string_view cell) {
    const auto parts = split_cell(cell, ";");
    return index < parts.size() ? parts[index] : "";
  };
  StoredTensor tensor{.type = lower_case(entry(types)), .format = lower_case(entry(formats))};
  if (tensor.type.starts_with("dt_")) tensor.type.erase(0, 3);
  if (tensor.format.starts_with("format_")) tensor.format.erase(0, 7);
  if (entry(shapes).empty() || entry(shapes) == "0") return tensor;
  for (const std::string_view digits : split_cell(entry(shapes), ",")) {
    std::int64_t extent = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, extent).ptr != end || extent < 1 || extent > kLargestExtent) {
      throw UnusableRow(fmt::format("the shape {} is not a list of positive sizes", in_quotes(entry(shapes))));
    }
    tensor.shape.push_back(extent);
  }
  return tensor;
}

DType StoredTensor::dtype() const {
  static const std::map<std::string, DType, std::less<>> kTypes{
      {"float16", DType::kFp16},   {"bf16", DType::kBf16},         {"bfloat16", DType::kBf16},
      {"float", DType::kFp32},     {"float32", DType::kFp32},      {"int8", DType::kInt8},
      {"int32", DType::kInt32},    {"float8_e4m3fn", DType::kFp8}, {"float8_e5m2", DType::kFp8},
      {"hifloat8", DType::kHif8},  {"int4", DType::kInt4},         {"float4_e2m1", DType::kFp4},
      {"float4_e1m2", DType::kFp4}};
  const auto entry = kTypes.find(type);
  if (entry == kTypes.end()) throw UnusableRow(fmt::format("the data type {} is not modelled", in_quotes(type)));
  return entry->second;
}

}  // namespace cubesim
