#include "models/operators/kernel/operator.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <sstream>

#include "models/input/slips.h"
#include "models/input/yaml_writer.h"

namespace cubesim {
namespace {

SourceText read_kernel_text(const Field& field) {
  if (!field.is_scalar()) field.refuse("a kernel is a block of text", "Write `kernel: |` and indent its lines below");
  return {field.text(), {field.where().file, field.node().text_line, field.node().text_column}};
}

std::vector<GivenConstant> read_constants(const Field& map) {
  constexpr std::int64_t kLargestExact = std::int64_t{1} << 53;
  constexpr std::size_t kLongestName = 160;
  if (!map.is_map()) map.refuse("expected names with values", "Write it as {TM: 64}, with a space after each colon");
  std::vector<GivenConstant> constants;
  for (const Field& field : map.entries()) {
    if (!field) continue;
    // YAML's keys end at 1,024 characters, and an escape takes six.
    if (field.node().key.size() > kLongestName)
      map.refuse(fmt::format("a name has more than {} bytes", kLongestName), "Shorten it");
    GivenConstant& constant =
        constants.emplace_back(GivenConstant{field.node().key, {}, field.is_list(), field.where()});
    for (const Field& item : field.is_list() ? field.items() : std::vector{field})
      constant.values.push_back(item.integer(-kLargestExact, kLargestExact));
  }
  return constants;
}

Node constants_node(const std::vector<GivenConstant>& constants) {
  Node map = constants.empty() ? Node{} : map_node();
  for (const GivenConstant& constant : constants) {
    Node list = list_node({});
    for (const std::int64_t value : constant.values) list.children.push_back(integer_node(value));
    map.add(constant.name, constant.is_list ? list : list.children.front());
  }
  return map;
}

void warn_of_thousands(const SourceText& source, Findings& findings) {
  std::istringstream lines(source.text);
  Location where{source.start.file, source.start.line};
  for (std::string line; std::getline(lines, line); where.line += where.line > 0 ? 1 : 0) {
    line.erase(std::min({line.find('#'), line.find("//"), line.size()}));
    for (std::size_t at = 0; (at = line.find(",0", at)) != std::string::npos;) {
      if (!may_group_thousands(line, ++at)) continue;
      const std::size_t first = line.find_last_not_of("0123456789", at - 2) + 1;
      return findings.warn(thousands_warning(where, line.substr(first, at - first) + " " + line.substr(at, 3)));
    }
  }
}

}  // namespace

Keys KernelOperator::keys(KernelSpec& kernel) {
  const auto write_text = [](const SourceText& source) { return text_node(source.text); };
  return {{"kernel", bound(kernel.source, {"string"}, read_kernel_text, write_text), "",
           "Your own instructions, as a block of text in the [kernel language](kernels.md)."},
          {"constants", bound(kernel.constants, {"object"}, read_constants, constants_node), "none",
           "Values, such as `{TM: 64}`, that take the place of the kernel's own for its `const` names.", 1}};
}

Planned KernelOperator::plan(const Platform& chip, Findings& findings) const {
  warn_of_thousands(spec().source, findings);
  return {std::make_shared<const KernelOperator>(spec()), compile_kernel(spec(), chip)};
}

std::vector<Fact> KernelOperator::facts(std::span<const Tensor> tensors) const {
  std::string text;
  for (const Tensor& tensor : tensors)
    text += fmt::format("{}{} {}x{} {}", text.empty() ? "" : ", ", tensor.name, tensor.rows, tensor.cols,
                        name_of(tensor.dtype));
  return those_that_hold<Fact>(
      {{true, {"kernel", text.empty() ? "no tensors" : text}},
       {!spec().constants.empty(), {"constants", yaml_line(constants_node(spec().constants))}}});
}

}  // namespace cubesim
