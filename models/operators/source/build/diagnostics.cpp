#include "models/operators/source/build/diagnostics.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <regex>
#include <set>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim::ascendc {
namespace {

struct Diagnostic {
  Location where;
  std::string message;
};

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  return boost::split(lines, text, [](char letter) { return letter == '\n'; });
}

// Templates' arguments can fill a screen.
std::string shortened(std::string line) {
  constexpr std::size_t kLongestArguments = 80;
  for (const auto& [ours, theirs] : {std::pair{"short unsigned int, 5, 10, cubesim::wire::Type::kFp16", "half"},
                                     {"short unsigned int, 8, 7, cubesim::wire::Type::kBf16", "bfloat16_t"}})
    boost::replace_all(line, fmt::format("cubesim::recorder::SmallFloat<{}>", ours), theirs);
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '<') open.push_back(at + 1);
    if (line[at] != '>' || open.empty()) continue;
    if (open.size() == 1 && at - open.back() > kLongestArguments) {
      line.replace(open.back(), at - open.back(), "...");
      at = open.back() + 3;
    }
    open.pop_back();
  }
  return line;
}

// An error inside cubesim's headers is put on the user's line that led there.
Diagnostic first_error(const std::string& printed, std::string_view kit_folder) {
  constexpr std::size_t kLongestMessage = 400;
  static const std::regex kPlaced(R"(^(.*?):(\d{1,9}):(?:\d+:)? +((?:fatal )?error: )?(.*))");
  static const std::regex kOfLinker("undefined reference.*|multiple definition.*|error: .*");
  Diagnostic found;
  for (const std::string& whole : split_lines(printed)) {
    const std::string line = shortened(whole).substr(0, kit_folder.size() + 2 * kLongestMessage);
    std::smatch parts;
    if (std::regex_search(line, parts, kPlaced)) {
      const bool is_error = parts[3].matched;
      const bool leads_there =
          found.where.line == 0 && (parts.str(4).starts_with("required from") || !found.message.empty());
      if (is_error && !found.message.empty()) break;
      if (!line.starts_with(kit_folder) && (is_error || leads_there)) found.where = {parts[1], std::stoi(parts[2])};
      if (is_error) found.message = parts.str(4).substr(0, kLongestMessage);
    } else if (found.message.empty() && std::regex_search(line, parts, kOfLinker)) {
      return {{}, parts[0]};
    }
  }
  if (found.message.empty()) found.message = boost::trim_copy(printed.substr(0, kLongestMessage));
  return found;
}

struct Explanation {
  const char* pattern;
  const char* problem;  // $1 is what the pattern's group matched.
  const char* remedy;
};

// The first that matches counts. GCC's wording comes before Clang's.
const auto kExplanations = std::to_array<Explanation>({
    {R"(^(?:static assertion failed: |static_assert failed.*")(.* is not modelled))", "$1", kNotModelledRemedy},
    {R"('(\w+)' (?:is not a member of|in namespace) '(?:AscendC|matmul|platform_ascendc))", "$1 is not modelled",
     kNotModelledRemedy},
    {R"('AscendC::(\w+)' has not been declared)", "$1 is not modelled", kNotModelledRemedy},
    {R"((?:AscendC|matmul_tiling|platform_ascendc|cubesim)::.* has no member named '(\w+)')", "$1 is not modelled",
     kNotModelledRemedy},
    {R"(named '(\w+)' in (?:namespace )?'(?:AscendC|matmul|platform_ascendc))", "$1 is not modelled",
     kNotModelledRemedy},
    {R"('(__(?:simd|simt|aicpu)\w*)')", "$1 is not modelled", kNotModelledRemedy},
    {R"(^((?:c_api|simt_api|tensor_api|reg_compute|adv_api|lib|aclnn|aicpu\w*)\b\S*): No such file)",
     "the API of $1 is not modelled", kNotModelledRemedy},
    {R"(no matching function for call to '(?:AscendC::)(?:.*?::)??(\w+)[<(])",
     "this form of $1 is not modelled, or its arguments are wrong", kNotModelledRemedy},
    {R"(No such file|file not found)", "",
     "If the header is yours, name its folder with -I or source.include. If it is the vendor's, its API is not "
     "modelled"},
    {R"('(\w+)' (?:was not declared|does not name a type|has not been declared)|no arguments to '\w+'|undeclared identifier|unknown type name)",
     "", "If the build defines it, add -D NAME=VALUE. If it is the vendor's, it is not modelled"},
    {R"(undefined reference)", "", "Name the program's other files in source.link"},
    {R"(memory exhausted|out of memory)", "",
     "To give the compiler more, set the environment variable CUBESIM_MAX_SOURCE_MIB"},
});

}  // namespace

std::vector<std::string> lines_of_file(const std::string& path) {
  try {
    return split_lines(repaired_utf8(decode_text(read_file(path), path)));
  } catch (const InputError&) {
    return {};
  }
}

std::string undefined_macros(const std::string& printed, std::string_view kit_folder) {
  static const std::regex kUndefined(R"(["']([A-Za-z]\w*)["'] is not defined, evaluates to)");
  std::set<std::string> names;
  for (const std::string& line : split_lines(printed)) {
    std::smatch parts;
    if (!line.starts_with(kit_folder) && line.size() < 2000 && std::regex_search(line, parts, kUndefined))
      names.insert(parts[1]);
  }
  if (names.empty()) return "";
  return fmt::format("An #if takes {} as 0. If the build defines it, add -D {}=VALUE",
                     listed({names.begin(), names.end()}, "and"), *names.begin());
}

void refuse_compiling(const std::string& printed, const SourceSpec& spec, std::string_view kit_folder,
                      const std::string& undefined) {
  auto [where, message] = first_error(printed, kit_folder);
  const std::vector<std::string> lines =
      where.file.starts_with('<') || where.file == "-" ? std::vector<std::string>{} : lines_of_file(where.file);
  const std::string code =
      where.line > 0 && where.line <= std::ssize(lines) ? boost::trim_copy(lines[where.line - 1]) : "";
  std::string problem = "the compiler says: " + message;
  std::string remedy;
  for (const Explanation& known : kExplanations) {
    std::smatch parts;
    if (!std::regex_search(message, parts, std::regex(known.pattern))) continue;
    if (*known.problem != 0) problem = fmt::format("{} ({})", parts.format(known.problem), problem);
    remedy = known.remedy;
    break;
  }
  if (!undefined.empty() && remedy != kNotModelledRemedy) remedy = undefined;
  if (remedy.empty() && where.line == 0)
    remedy = "If a macro of yours has a name that Ascend C or the standard library uses, rename it";
  for (const Define& define : spec.defines) {
    if (std::regex_search(code.substr(0, 400), std::regex("\\b" + define.name + " *=[^=]")))
      remedy = fmt::format("This line declares {}, and only a macro can be defined from outside", define.name);
  }
  where.file = shown_path(where.line > 0 ? std::filesystem::path(where.file) : spec.file);
  throw InputError(
      where, "", printable(problem),
      remedy + (code.empty() ? "" : fmt::format("{}The line is {}", remedy.empty() ? "" : ". ", in_quotes(code))));
}

}  // namespace cubesim::ascendc
