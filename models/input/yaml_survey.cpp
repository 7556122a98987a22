#include "models/input/yaml_survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "models/input/limits.h"

namespace cubesim {
namespace {

class YamlSurvey {
 public:
  explicit YamlSurvey(const Location& start) : start_(start) {}

  void take_line(std::span<char> letters) {
    ++line_;
    std::string_view line(letters.data(), letters.size());
    const std::size_t first = line.find_first_not_of(" \t");
    const std::size_t indent = line.find_first_not_of(' ');
    if (block_parent_indent_ && indent > *block_parent_indent_) return;
    if (!quote_) std::fill_n(letters.begin(), std::min(first, letters.size()), ' ');
    if (first == std::string_view::npos) return;
    block_parent_indent_.reset();
    // A Markdown fence that was pasted with the text, or a comment as editors allow in JSON.
    if (!quote_ && (line.starts_with("```") || line.substr(first).starts_with("//"))) letters[first] = '#';
    if (!quote_ && brackets_.empty()) {
      if (indent < first && line[first] != '#' && line[first] != '{' && line[first] != '[') {
        throw InputError(place(line_), "", "this line is indented with a tab, which YAML forbids",
                         "Indent with spaces");
      }
      at_value_ = true;
    }
    if (line.starts_with("---") || line.starts_with("...")) {
      line.remove_prefix(3);
      count_value();
    }
    for (std::size_t at = 0; at < line.size();) at = quote_ ? skip_quoted(line, at) : take_token(line, at, indent);
  }

  void finish() const {
    if (!quote_ && brackets_.empty()) return;
    const Opening& open = quote_ ? *quote_ : brackets_.back();
    throw InputError(place(open.line), "", fmt::format("the {} that opens here is never closed", open.mark),
                     quote_ ? "Add the closing quote" : "Add the closing bracket");
  }

 private:
  struct Opening {
    char mark;
    int line;
  };

  [[nodiscard]] Location place(int line) const { return {start_.file, start_.line > 0 ? line : 0}; }

  void count_value() {
    if (++values_ > most_values_) refuse_over_limit(Limit::kValues, place(line_), "", "the file holds too many values");
  }

  std::size_t skip_quoted(std::string_view line, std::size_t at) {
    const char mark = quote_->mark;
    if (mark == '"' ? line[at] == '\\' : line.substr(at).starts_with("''")) return at + 2;
    if (line[at] == mark) quote_.reset();
    return at + 1;
  }

  // Returns where the next token may start.
  std::size_t take_token(std::string_view line, std::size_t at, std::size_t indent) {
    const char mark = line[at];
    if (mark == ' ' || mark == '\t') return at + 1;
    if (mark == '#' && (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t')) return line.size();
    if (at_value_ && (mark == '&' || mark == '!')) {
      count_value();
      return std::min(line.size(), line.find_first_of(" ,]}", at));
    }
    if (at_value_ && brackets_.empty() && (mark == '|' || mark == '>')) {
      block_parent_indent_ = indent;
      return line.size();
    }
    if (at_value_ && (mark == '"' || mark == '\'')) quote_ = {mark, line_};
    at_value_ = take_bracket(mark) || is_separator(line, at);
    if (at_value_) count_value();
    return at + 1;
  }

  // True if `mark` opens a list or a map.
  bool take_bracket(char mark) {
    if ((mark == ']' || mark == '}') && !brackets_.empty()) brackets_.pop_back();
    if ((mark != '[' && mark != '{') || (!at_value_ && brackets_.empty())) return false;
    brackets_.push_back({mark, line_});
    if (std::ssize(brackets_) > most_nesting_) {
      refuse_over_limit(Limit::kNesting, place(line_), "", "lists and maps are nested too deeply");
    }
    return true;
  }

  [[nodiscard]] bool is_separator(std::string_view line, std::size_t at) const {
    const char mark = line[at];
    const bool space_follows = at + 1 == line.size() || line[at + 1] == ' ' || line[at + 1] == '\t';
    if (brackets_.empty()) return space_follows && (mark == ':' || (at_value_ && (mark == '-' || mark == '?')));
    return mark == ',' || (mark == ':' && (space_follows || (at > 0 && line[at - 1] == '"')));
  }

  const Location& start_;
  std::int64_t most_values_ = limit_value(Limit::kValues);
  std::int64_t most_nesting_ = limit_value(Limit::kNesting);
  std::int64_t values_ = 0;
  int line_ = 0;
  bool at_value_ = true;  // Quotes, brackets and block marks mean something only where a value starts.
  std::optional<Opening> quote_;
  std::vector<Opening> brackets_;
  std::optional<std::size_t> block_parent_indent_;
};

}  // namespace

void survey_yaml(std::string& text, const Location& start) {
  YamlSurvey survey(start);
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.size(), text.find('\n', at));
    survey.take_line(std::span(text).subspan(at, end - at));
    at = end + 1;
  }
  survey.finish();
}

}  // namespace cubesim
