#include "models/operators/source/build/bare_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <set>

#include "models/input/text.h"
#include "models/operators/source/build/arguments.h"
#include "models/operators/source/build/diagnostics.h"

namespace cubesim::ascendc {
namespace {

std::string_view unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }

std::string usage_of(const Kernel& kernel) {
  std::string arguments;
  for (const KernelParameter& parameter : kernel.parameters) {
    const bool is_tiling = lower_case(parameter.name).find("tiling") != std::string::npos;
    const bool is_pointer = std::ranges::count(parameter.words, "*") > 0;
    arguments.append(arguments.empty() ? "" : ", ")
        .append(is_tiling    ? "{MEMBER: 1}"
                : is_pointer ? "{shape: [1024], dtype: fp16}"
                             : "1");
  }
  return fmt::format("In a scenario, write source: {{file: FILE, entry: {}, blocks: 8, arguments: [{}]}}", kernel.name,
                     arguments);
}

const Kernel& entry_of(const SourceSpec& spec, const Outline& outline, const SourceMap& scenario) {
  const std::vector<Kernel>& kernels = outline.kernels;
  if (kernels.empty())
    scenario.refuse("source.file", "the file has no kernel to launch",
                    "Name the file that has the __global__ function");
  if (!spec.calls_a_kernel())
    scenario.refuse("source", "the file has no main, so its kernel needs arguments", usage_of(kernels.front()));
  const std::string_view wanted = std::string_view(spec.entry).substr(0, spec.entry.find('<'));
  Names names;
  for (const Kernel& kernel : kernels) {
    if (wanted.empty() ? kernels.size() == 1 : unqualified(wanted) == unqualified(kernel.name)) return kernel;
    names.push_back(kernel.name);
  }
  scenario.refuse("source.entry",
                  wanted.empty() ? "the file has several kernels" : "the file has no kernel " + in_quotes(wanted),
                  spelling_remedy(wanted, names));
}

bool is_cube_tiling(const std::vector<Member>& members) {
  return std::ranges::count(members, "baseM", &Member::name) > 0 &&
         std::ranges::count(members, "Ka", &Member::name) > 0;
}

std::string type_that_holds(const std::vector<std::string>& literals) {
  std::string type = "uint32_t";
  for (const std::string& literal : literals) {
    if (literal.find('.') != std::string::npos) return "float";
    const double value = std::strtod(literal.c_str(), nullptr);
    if (std::abs(value) >= 0x1p31) type = "int64_t";
    if (value < 0 && type == "uint32_t") type = "int32_t";
  }
  return type;
}

std::string definition_of(const std::string& name, const std::vector<Member>& members) {
  std::string text = "struct " + name + " { ";
  for (const Member& member : members) {
    const std::string type = !member.values.empty()           ? type_that_holds(member.values)
                             : is_cube_tiling(member.members) ? "TCubeTiling"
                                                              : definition_of("", member.members);
    text +=
        fmt::format("{} {}{}; ", type, member.name, member.is_array ? fmt::format("[{}]", member.values.size()) : "");
  }
  return text + "}";
}

std::string assignments(const std::string& prefix, const std::vector<Member>& members) {
  std::string text;
  for (const Member& member : members) {
    const std::string name = prefix + "." + member.name;
    for (std::size_t index = 0; index < member.values.size(); ++index) {
      const std::string element = member.is_array ? fmt::format("{}[{}]", name, index) : name;
      text += fmt::format(
          "static_assert(::cubesim::recorder::holds<decltype({0})>({1}), \"{2} cannot hold {1}\"); {0} = {1}; ",
          element, member.values[index], member.name);
    }
    text += assignments(name, member.members);
  }
  return text;
}

// The one that was named, the parameter's own type, or a tiling struct that has these members. Empty if there is none.
std::string declared_type(const Argument& argument, const KernelParameter& parameter, const Outline& outline) {
  Names fitting;
  for (const Struct& type : outline.structs) {
    const std::string_view name = unqualified(type.name);
    if (argument.struct_name.empty() ? std::ranges::count(parameter.words, name) > 0
                                     : unqualified(argument.struct_name) == name)
      return type.name;
    const auto is_there = [&](const Member& member) { return std::ranges::count(type.members, member.name) > 0; };
    if (lower_case(name).find("tiling") != std::string::npos && std::ranges::all_of(argument.members, is_there))
      fitting.push_back(type.name);
  }
  if (!argument.struct_name.empty()) return argument.struct_name == "TCubeTiling" ? argument.struct_name : "";
  if (fitting.size() > 1) {
    throw InputError(argument.where, "source.arguments",
                     fmt::format("{} all have these members", listed(fitting, "and")),
                     fmt::format("Name one, as in {{struct: {}, ...}}", fitting.front()));
  }
  return !fitting.empty() ? std::string(fitting.front()) : is_cube_tiling(argument.members) ? "TCubeTiling" : "";
}

std::string struct_expression(const Argument& argument, const KernelParameter& parameter, const Outline& outline,
                              Harness& harness) {
  std::string type = declared_type(argument, parameter, outline);
  if (type.empty()) {
    type = argument.struct_name.empty() ? "CubesimStructFor_" + parameter.name : argument.struct_name;
    if (!is_identifier(type))
      throw InputError(argument.where, "source.arguments", "the file has no struct " + in_quotes(type),
                       "Check its name");
    harness.structs += definition_of(type, argument.members) + "; ";
  }
  harness.tiling_type = type;
  const auto declared = std::ranges::find(outline.structs, type, &Struct::name);
  Names omitted;
  for (std::size_t index = 0; declared != outline.structs.end() && index < declared->members.size(); ++index) {
    if (std::ranges::count(argument.members, declared->members[index], &Member::name) == 0)
      omitted.push_back(declared->members[index]);
  }
  if (!omitted.empty())
    harness.warnings.push_back(fmt::format("source.arguments leaves 0 in {} of {}.", listed(omitted, "and"), type));
  return fmt::format("::cubesim::recorder::struct_argument<{0}>([]({0}& given) {{ {1}}})", type,
                     assignments("given", argument.members));
}

}  // namespace

std::string host_tiling_structs(const std::filesystem::path& kernel_file) {
  std::set<std::filesystem::path> headers;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(kernel_file.parent_path().parent_path() / "op_host", absent)) {
    if (entry.path().extension() == ".h" &&
        entry.path().stem().string().starts_with(kernel_file.stem().string() + "_tiling"))
      headers.insert(entry.path());
  }
  std::string text;
  for (const std::filesystem::path& header : headers) {
    int number = 0;
    bool is_inside = false;
    for (const std::string& line : lines_of_file(header)) {
      ++number;
      const std::string code = boost::trim_left_copy(line);
      if (code.starts_with("BEGIN_TILING_DATA_DEF") && !std::exchange(is_inside, true))
        text += line_marker(number, header.native());
      if (is_inside) text += line + "\n";
      if (code.starts_with("END_TILING_DATA_DEF") && std::exchange(is_inside, false)) text += ";\n";
    }
  }
  return text;
}

Harness harness_for(const SourceSpec& spec, const Outline& outline, const SourceMap& scenario) {
  const Kernel& kernel = entry_of(spec, outline, scenario);
  Field::Places places;
  const std::vector<Argument> arguments =
      spec.arguments ? read_arguments({*spec.arguments, "source.arguments", places}) : std::vector<Argument>{};
  if (!spec.blocks)
    scenario.refuse("source.blocks", "the kernel needs a number of blocks", "Add, for example, blocks: 8");
  if (arguments.size() != kernel.parameters.size()) {
    scenario.refuse(
        "source.arguments",
        fmt::format("{} takes {} arguments, not {}", kernel.name, kernel.parameters.size(), arguments.size()),
        usage_of(kernel));
  }
  const auto marker = [](const Location& where) { return line_marker(std::max(1, where.line), where.file); };
  Harness harness{.main = "\nint main() {"};
  std::string call;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    const std::string value = argument.expression.empty()
                                  ? struct_expression(argument, kernel.parameters[index], outline, harness)
                                  : argument.expression;
    harness.main += fmt::format("{}const auto cubesim_argument{} = {};", marker(argument.where), index + 1, value);
    call += fmt::format("{}cubesim_argument{}", index > 0 ? ", " : "", index + 1);
    if (argument.tensor_type == nullptr) continue;
    const std::string macro = "DTYPE_" + boost::to_upper_copy(kernel.parameters[index].name);
    harness.type_macros.push_back({macro, std::string(argument.tensor_type->in_cpp)});
    harness.number_macros.push_back({"ORIG_" + macro, std::to_string(argument.tensor_type->number)});
  }
  for (const ElementType& type : element_types())
    harness.number_macros.push_back({std::string(type.constant), std::to_string(type.number)});
  harness.main += fmt::format("{}{}{}({}); ::cubesim::recorder::launch(::cubesim::recorder::Site(), {}); }}\n",
                              marker(scenario.find("source.arguments")), kernel.name,
                              spec.entry.substr(std::min(spec.entry.find('<'), spec.entry.size())), call, *spec.blocks);
  return harness;
}

}  // namespace cubesim::ascendc
