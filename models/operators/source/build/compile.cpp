#include "models/operators/source/build/compile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <deque>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/operators/source/build/bare_kernel.h"
#include "models/operators/source/build/cache.h"
#include "models/operators/source/build/child_process.h"
#include "models/operators/source/build/diagnostics.h"
#include "models/operators/source/build/launch_headers.h"

namespace cubesim::ascendc {
namespace {

namespace fs = std::filesystem;

// The vendor's compiler is a Clang, and takes specialisations inside a class, which GCC does not.
struct NeedsClang : std::exception {};

// A source file after the preprocessor.
struct Unit {
  std::string text;
  Tokens tokens;
};

class Compiler {
 public:
  Compiler(std::string program, const SourceSpec& spec, std::int64_t architecture, const SourceMap& scenario)
      : spec_(spec), scenario_(scenario), is_a2_(architecture == 2201), program_(std::move(program)) {
    define(
        {{"__CCE__", "1"}, {"__NPU_ARCH__", std::to_string(architecture)}, {"__CCE_AICORE__", is_a2_ ? "220" : "310"}});
    if (spec.tiling_key) define({{"TILING_KEY_VAR", std::to_string(*spec.tiling_key)}});
    for (const fs::path& folder : spec.include) options_.insert(options_.end(), {"-I", folder});
    if (spec.calls_a_kernel()) options_.insert(options_.end(), {"-include", "kernel_tiling/kernel_tiling.h"});
  }

  Built build() && {
    preprocess_all({});
    read_users_files();
    const auto has_main = [](const Unit& unit) { return outline_of(unit.tokens).has_main; };
    if (spec_.calls_a_kernel() || std::ranges::none_of(units_, has_main)) find_harness();
    const bool asks_types = harness_ && mentions("DTYPE_");
    if (asks_types) define(harness_.value().type_macros);
    if (asks_types && mentions("ORIG_DTYPE_")) define(harness_.value().number_macros);
    if (harness_) built_.warnings = harness_.value().warnings;
    if (!spec_.tiling_key && mentions("TILING_KEY_IS"))
      built_.warnings.emplace_back("TILING_KEY_IS compares with 0, as source.tiling_key is not given.");
    warn_of_idle_defines();

    if (mentions("__DAV_") || mentions("g_coreType")) {
      for (const char* kind : {"CUBE", "VEC"}) {
        const char* core = is_a2_ ? "C220" : "C310";
        preprocess_all({fmt::format("-D__DAV_{}__", kind), fmt::format("-D__DAV_{}_{}__", core, kind),
                        fmt::format("-D__DAV_{}__", core)});
        built_.programs.push_back(link());
      }
    } else {
      if (asks_types) preprocess_all({});
      built_.programs.push_back(link());
    }
    if (const std::string undefined = undefined_macros(printed_, kit_.native()); !undefined.empty())
      built_.warnings.push_back(undefined + ".");
    return std::move(built_);
  }

 private:
  void find_harness() {
    const auto settle = [&] {
      return !harness_.emplace(harness_for(spec_, outline_of(units_.front().tokens), scenario_)).structs.empty();
    };
    const bool guesses_types = settle();
    const std::string declared = guesses_types ? host_tiling_structs(spec_.file) : "";
    if (declared.empty()) return;
    scratch_.write("host_tiling.h", declared);
    options_.insert(options_.end(), {"-include", "host_tiling.h"});
    preprocess_all({});
    settle();
  }

  // The user's own value of a macro comes first.
  void define(const std::vector<Define>& defines) {
    for (const auto& [name, value] : defines) {
      if (std::ranges::count(spec_.defines, name, &Define::name) == 0)
        options_.push_back(fmt::format("-D{}={}", name, value));
    }
  }

  [[nodiscard]] Ending attempt(std::vector<std::string> words, const char* standard) const {
    words.insert(words.begin(), {program_, standard, "-fdiagnostics-color=never"});
    return ChildProcess(words, scratch_.path(), ChildProcess::Role::kCompiler).finish();
  }

  std::string run(const std::vector<std::string>& words) const {
    Ending ending = attempt(words, "-std=gnu++17");
    // The vendor's compiler finds Add<half>(x, ...) by the namespace of x, which GCC does only from C++20 on.
    if (ending.output.find("was not declared in this scope; did you mean 'AscendC::") != std::string::npos)
      ending = attempt(words, "-std=gnu++20");
    if (ending.is_success()) return ending.output;
    if (ending.output.find("explicit specialization in non-namespace scope") != std::string::npos) throw NeedsClang();
    if (ending.exceeded)
      refuse_over_limit(*ending.exceeded, {shown_path(spec_.file)}, "", "the compiler did not finish");
    if (ending.status == Ending::kNotStarted && ending.output.empty())
      throw InputError({shown_path(spec_.file)}, "", "cannot run the compiler " + in_quotes(program_),
                       "Install it, or name another in the environment variable CUBESIM_CXX");
    refuse_compiling(ending.output, spec_, kit_.native(), undefined_macros(printed_, kit_.native()));
  }

  // The compiler gets the file as text, however it was saved.
  void preprocess(const fs::path& file, const std::vector<std::string>& more) {
    const std::string text = decode_text(read_file(file), shown_path(file));
    scratch_.write("in/user.cpp", line_marker(1, file.native()) + text + "\n");
    for (const std::string& kernel : launch_headers_in(text)) {
      scratch_.write(fmt::format("in/aclrtlaunch_{}.h", kernel), launch_header(kernel));
      launched_by_name_.insert(kernel);
    }
    std::vector<std::string> words{"-E",       "-Wundef",          "-o",      "out.ii",
                                   "-I",       kit_ / "include",   "-iquote", file.parent_path(),
                                   "-include", "cubesim/prelude.h"};
    for (const auto& [name, value] : spec_.defines) words.push_back(fmt::format("-D{}={}", name, value));
    for (const auto& part : {options_, more, {"-I", file.parent_path(), "in/user.cpp"}})
      words.insert(words.end(), part.begin(), part.end());
    printed_ += run(words);
    Unit& unit = units_.emplace_back(Unit{read_file(scratch_.path() / "out.ii")});
    unit.tokens = tokens_of(unit.text, kit_.native());
  }

  void preprocess_all(const std::vector<std::string>& more) {
    units_.clear();
    preprocess(spec_.file, more);
    for (const fs::path& file : spec_.link) preprocess(file, more);
  }

  void read_users_files() {
    for (const Unit& unit : units_) {
      for (const std::string& file : unit.tokens.files) {
        for (const std::string& line : lines_of_file(file)) users_text_ += line.substr(0, line.find("//")) + "\n";
      }
    }
  }

  [[nodiscard]] bool mentions(std::string_view text) const { return users_text_.find(text) != std::string::npos; }

  void warn_of_idle_defines() {
    const Names kOfTheApi{"ASCENDC_CUBE_ONLY", "ENABLE_CV_COMM_VIA_SSBUF", "TILING_KEY_VAR", "NDEBUG"};
    for (const auto& [name, value] : spec_.defines) {
      const auto says = [&, &macro = name](std::string_view form) {
        return printed_.find(fmt::format(fmt::runtime(form), macro)) != std::string::npos;
      };
      if (says("\"{}\" redefined") || says("'{}' redefined") || says("'{}' macro redefined")) {
        built_.warnings.push_back(
            fmt::format("{0} has no effect: the source defines it again. Put #ifndef {0} round that line.", name));
      } else if (!mentions(name) && std::ranges::count(kOfTheApi, name) == 0) {
        built_.warnings.push_back(name + " has no effect: the source never names it.");
      }
    }
  }

  [[nodiscard]] std::string plain_cpp(const Unit& unit) const {
    if (!harness_)
      return rewritten(unit.text, unit.tokens, {}, "") + launch_functions(outline_of(unit.tokens), launched_by_name_);
    std::map<Token, std::string> renamed{{"main", "cubesim_unused_main"}};
    if (!harness_->tiling_type.empty()) renamed["CubesimTilingData"] = harness_->tiling_type;
    return rewritten(unit.text, unit.tokens, renamed, harness_->structs) +
           (&unit == &units_.front() ? harness_->main : "");
  }

  [[nodiscard]] fs::path link() const {
    std::vector<std::string> words{"-O0",   "-w",       "-fpermissive", "-Wno-narrowing", "-fmax-errors=1",
                                   "-pipe", "-pthread", "-o",           "program"};
    std::vector<std::string> texts;
    for (const Unit& unit : units_) texts.push_back(plain_cpp(unit));
    fs::path cached = cached_program(fmt::format("{} {} {}", program_, fmt::join(words, " "), fmt::join(texts, "\n")));
    if (std::error_code ignored; fs::exists(cached, ignored)) return cached;
    for (const std::string& text : texts)
      scratch_.write(words.emplace_back(fmt::format("unit{}.ii", words.size())), text);
    words.push_back(kit_ / "runtime.a");
    run(words);
    keep_program(scratch_.path() / "program", cached);
    return cached;
  }

  const SourceSpec& spec_;
  const SourceMap& scenario_;
  bool is_a2_;
  std::string program_;
  fs::path kit_ = kit_folder();
  Scratch scratch_;
  std::vector<std::string> options_;
  std::deque<Unit> units_;  // Their tokens are views of their texts, so they must not move.
  std::string printed_;     // By the preprocessor.
  std::string users_text_;
  std::set<std::string> launched_by_name_;
  std::optional<Harness> harness_;
  Built built_;
};

}  // namespace

Built compile(const SourceSpec& spec, std::int64_t architecture, const SourceMap& scenario) {
  const char* chosen = std::getenv("CUBESIM_CXX");
  try {
    return Compiler(chosen != nullptr && *chosen != 0 ? chosen : "g++", spec, architecture, scenario).build();
  } catch (const NeedsClang&) {
    return Compiler("clang++", spec, architecture, scenario).build();
  }
}

}  // namespace cubesim::ascendc
