#include "models/operators/source/build/launch_headers.h"

#include <fmt/format.h>

namespace cubesim::ascendc {
namespace {

std::string launch_function(std::string_view kernel) {
  return fmt::format("void cubesim_launch_{}(uint32_t blocks, std::initializer_list<::cubesim::recorder::Passed> all)",
                     kernel);
}

}  // namespace

std::set<std::string> launch_headers_in(std::string_view text) {
  constexpr std::string_view kPrefix = "aclrtlaunch_";
  std::set<std::string> kernels;
  for (std::size_t at = 0; (at = text.find(kPrefix, at)) != std::string_view::npos;) {
    at += kPrefix.size();
    const std::string_view name = text.substr(at, text.find(".h", at) - at);
    if (is_identifier(name)) kernels.emplace(name);
  }
  return kernels;
}

std::string launch_header(const std::string& kernel) {
  return fmt::format(
      "#pragma once\n#include \"acl/acl.h\"\n{1};\n"
      "template <typename... All> uint32_t aclrtlaunch_{0}(uint32_t blocks, aclrtStream, const All&... all) "
      "{{ cubesim_launch_{0}(blocks, {{all...}}); return 0; }}\n",
      kernel, launch_function(kernel));
}

std::string launch_functions(const Outline& outline, const std::set<std::string>& kernels) {
  std::string text;
  for (const Kernel& kernel : outline.kernels) {
    const std::string name = kernel.name.substr(kernel.name.rfind(':') + 1);
    if (kernels.contains(name))
      text += fmt::format(
          "\n{} {{ ::cubesim::recorder::launch_passed({}, ::cubesim::recorder::Site(\"\", 0), blocks, all); }}\n",
          launch_function(name), kernel.name);
  }
  return text;
}

}  // namespace cubesim::ascendc
