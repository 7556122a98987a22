#include "models/operators/kernel/expand/expand.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/input/limits.h"
#include "models/operators/kernel/expand/folding.h"
#include "models/operators/kernel/expand/formulas.h"
#include "models/operators/kernel/operator.h"
#include "models/operators/kernel/syntax.h"

namespace cubesim {
namespace kernel {
namespace {

constexpr std::int64_t kMostInstructionsToExpand = 16'000'000;

// Evenly spaced cores whose instructions differ only in their numbers.
struct Team {
  int first = 0;
  int spacing = 1;
  std::vector<PatternId> patterns;
  std::vector<Series> numbers;  // For each core.

  [[nodiscard]] int last() const { return first + spacing * (static_cast<int>(numbers.size()) - 1); }

  [[nodiscard]] std::string condition() const {
    if (first == last()) return fmt::format("core == {}", first);
    std::string text = first >= spacing ? fmt::format("core >= {} && ", first) : "";
    if (spacing > 1) text += fmt::format("core % {} == {} && ", spacing, first % spacing);
    return text + fmt::format("core <= {}", last());
  }

  [[nodiscard]] Counter counter() const {
    if (spacing == 1) return {first == 0 ? "core" : fmt::format("(core - {})", first), numbers.size()};
    return {first < spacing ? fmt::format("(core / {})", spacing) : fmt::format("((core - {}) / {})", first, spacing),
            numbers.size()};
  }
};

void join_team(std::vector<Team>& teams, int core, Listing listing) {
  for (Team& team : teams) {
    if ((team.numbers.size() > 1 && core != team.last() + team.spacing) || team.patterns != listing.patterns) continue;
    team.spacing = core - team.last();
    team.numbers.push_back(std::move(listing.numbers));
    return;
  }
  teams.push_back({core, 1, std::move(listing.patterns), {std::move(listing.numbers)}});
}

class ProgramWriter {
 public:
  explicit ProgramWriter(const Workload& workload) : workload_(workload), book_(workload.tensors) {}

  std::string text() {
    write_program(CoreKind::kAic);
    write_program(CoreKind::kAiv);
    return declarations() + programs_;
  }

 private:
  [[nodiscard]] std::string declarations() const {
    std::string text;
    for (const Tensor& tensor : workload_.tensors) {
      text += fmt::format("tensor {}: {}[{}, {}]{}\n", tensor.name, name_of(tensor.dtype), tensor.rows, tensor.cols,
                          tensor.bypasses_l2 ? " bypass_l2" : "");
    }
    for (const Buffer buffer : kBuffers) {
      if (book_.used(buffer) == 0_B) continue;
      text +=
          fmt::format("buffer {}: {} byte[{}]\n", buffer_variable(buffer), name_of(buffer), book_.used(buffer).count);
    }
    return text + formulas_.list_declarations();
  }

  void write_program(CoreKind kind) {
    std::vector<Team> teams;
    int cores = 0;
    int lanes = 1;
    for (const auto& [core, program] : workload_.programs) {
      if (core.kind != kind) continue;
      join_team(teams, cores++, book_.list(program));
      lanes = std::max(lanes, core.lane + 1);
    }
    if (teams.empty()) return;
    programs_ += fmt::format("\n{}({}{}) {{\n", name_of(kind), cores,
                             kind == CoreKind::kAiv ? fmt::format(", per_aic={}", lanes) : "");
    depth_ = teams.size() > 1 ? 2 : 1;
    for (const Team& team : teams) {
      if (teams.size() > 1)
        programs_ += fmt::format("  {}if {} {{\n", team.first > 0 ? "} else " : "", team.condition());
      team_ = &team;
      counters_ = {team.counter()};
      write_pieces(folder_.fold(team.patterns), {0});
    }
    programs_ += teams.size() > 1 ? "  }\n}\n" : "}\n";
  }

  // `starts` has, for each round of the enclosing loops, where these pieces' numbers begin.
  void write_pieces(const std::vector<Piece>& pieces, const std::vector<std::size_t>& starts) {
    std::size_t offset = 0;
    for (const Piece piece : pieces) {
      programs_.append(2 * depth_, ' ');
      if (piece < 0) {
        write_loop(folder_[piece], starts, offset);
      } else {
        write_line(book_[piece], starts, offset);
      }
      offset += holes(piece);
    }
  }

  void write_loop(const Repeat& repeat, const std::vector<std::size_t>& starts, std::size_t offset) {
    constexpr std::string_view kLetters = "ijpqrs";
    const std::size_t level = counters_.size() - 1;
    const auto rounds = static_cast<std::size_t>(repeat.rounds);
    std::string name = level < kLetters.size() ? std::string(1, kLetters[level]) : fmt::format("i{}", level);
    while (std::ranges::count(workload_.tensors, name, &Tensor::name) > 0) name += '_';
    counters_.push_back({name, rounds});
    programs_ += fmt::format("for {} in 0..{} {{\n", counters_.back().name, rounds);
    const std::size_t stride = holes(repeat.body);
    std::vector<std::size_t> inner;
    for (const std::size_t start : starts) {
      for (std::size_t round = 0; round < rounds; ++round) inner.push_back(start + offset + round * stride);
    }
    ++depth_;
    write_pieces(repeat.body, inner);
    programs_.append(2 * --depth_, ' ').append("}\n");
    counters_.pop_back();
  }

  void write_line(const std::string& pattern, const std::vector<std::size_t>& starts, std::size_t offset) {
    for (const char letter : pattern) {
      if (letter != kHole) {
        programs_ += letter;
        continue;
      }
      Series values;
      for (const Series& numbers : team_->numbers) {
        for (const std::size_t start : starts) values.push_back(numbers[start + offset]);
      }
      programs_ += formulas_.find(counters_, values);
      ++offset;
    }
    programs_ += '\n';
  }

  [[nodiscard]] std::size_t holes(Piece piece) const {
    if (piece < 0) return static_cast<std::size_t>(folder_[piece].rounds) * holes(folder_[piece].body);
    return static_cast<std::size_t>(std::count(book_[piece].begin(), book_[piece].end(), kHole));
  }

  [[nodiscard]] std::size_t holes(const std::vector<Piece>& pieces) const {
    std::size_t count = 0;
    for (const Piece piece : pieces) count += holes(piece);
    return count;
  }

  const Workload& workload_;
  PatternBook book_;
  Folder folder_;
  FormulaFinder formulas_;
  std::string programs_;
  const Team* team_ = nullptr;
  std::vector<Counter> counters_;  // The core, then the open loops.
  std::size_t depth_ = 1;
};

}  // namespace
}  // namespace kernel

std::string kernel_text(const Workload& workload) { return kernel::ProgramWriter(workload).text(); }

OperatorPtr written_out(const Workload& workload, const Location& where) {
  const std::int64_t instructions = workload.estimated_instructions;
  if (instructions > kernel::kMostInstructionsToExpand) {
    throw InputError(where, "",
                     fmt::format("the kernel has about {} instructions, and expand takes up to {}", instructions,
                                 kernel::kMostInstructionsToExpand),
                     "Expand a smaller shape with the same tiling, and lengthen its loops");
  }
  std::string text = kernel_text(workload);
  const auto indentation = 2 * std::count(text.begin(), text.end(), '\n');
  if (std::ssize(text) + indentation >= limit_value(Limit::kFileMib) << 20) {
    refuse_over_limit(Limit::kFileMib, where, "", "the kernel's text would be too large to read back");
  }
  SourceText source{std::move(text)};
  kernel::parse_sentences(source,
                          [](const kernel::Sentence& /*sentence*/) {});  // Refuses what is too long to read back.
  return std::make_shared<const KernelOperator>(KernelSpec{std::move(source)});
}

}  // namespace cubesim
