#include "models/input/yaml_parser.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <map>
#include <optional>
#include <span>
#include <sstream>
#include <utility>

#include "models/input/limits.h"
#include "models/input/slips.h"
#include "models/input/text.h"
#include "models/input/yaml_text.h"
#include "models/input/yaml_writer.h"

namespace cubesim {
namespace {

// Long text counts as many values, so that aliases cannot multiply it.
std::int64_t weight_of(const Node& node) {
  constexpr std::size_t kBytesPerValue = 256;
  auto weight = static_cast<std::int64_t>(1 + (node.text.size() + node.key.size()) / kBytesPerValue);
  for (const Node& child : node.children) weight += weight_of(child);
  return weight;
}

std::int64_t depth_of(const Node& node) {
  std::int64_t depth = 0;
  for (const Node& child : node.children) depth = std::max(depth, 1 + depth_of(child));
  return depth;
}

// Refuses duplicates, and puts the entries of each `<<` in its place. A map's own entries win, then the earlier merge.
void finish_map(Node& map) {
  std::map<std::string, const Node*> own;
  std::vector<Node> merged;
  for (Node& entry : map.children) {
    if (entry.key != "<<") {
      if (const auto [first, is_new] = own.emplace(entry.folded_key, &entry); !is_new) {
        refuse_duplicate_key(*first->second, entry);
      }
      continue;
    }
    for (Node& source : entry.kind == Node::Kind::kList ? std::span(entry.children) : std::span(&entry, 1)) {
      if (source.kind != Node::Kind::kMap) {
        throw InputError(entry.where, "<<", "only maps can be merged", "Give an alias of a map, such as *defaults");
      }
      std::ranges::move(source.children, std::back_inserter(merged));
    }
  }
  std::erase_if(map.children, [](const Node& entry) { return entry.key == "<<"; });
  for (Node& entry : merged) {
    if (own.emplace(entry.folded_key, nullptr).second) map.children.push_back(std::move(entry));
  }
}

// yaml-cpp's own tree accepts duplicate keys, knows no merge keys and has no limits, so ours is built from its events.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const Location& start) : text_(text), start_(start) {}

  std::vector<Node> take_documents() { return std::move(documents_); }
  [[nodiscard]] Location place(const YAML::Mark& mark) const {
    return {start_.file, start_.line > 0 ? mark.line + 1 : 0};
  }
  [[nodiscard]] ParserProgress progress() const {
    const auto bracket =
        std::find_if(open_.rbegin(), open_.rend(), [&](const OpenNode& open) { return open.in_brackets; });
    return {static_cast<std::size_t>(last_mark_.pos), bracket == open_.rend() ? nullptr : &bracket->node};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a token that it cannot place, yaml-cpp starts empty documents for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "a stray comma or bracket");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(make(Node::Kind::kNull, mark), anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = make(Node::Kind::kScalar, mark);
    const std::string bytes = boost::erase_all_copy(value, kPadding);
    node.text = repaired_utf8(bytes);
    if (start_.line > 0) locate_text(node, mark);
    if (node.text != bytes) node.warning = encoding_warning(node.where);
    // Without one ASCII colon, a whole file is one long word.
    if (open_.empty() && start_.line > 0)
      refuse_lookalike(text_, start_, static_cast<std::size_t>(mark.pos), text_.size());
    if (!open_.empty() && may_group_thousands(text_, static_cast<std::size_t>(mark.pos)))
      open_.back().has_thousands = true;
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw InputError(place(mark), "", "this alias is inside its own anchor", "Remove it");
    count(weight_of(found->second), mark);
    check_nesting(depth_of(found->second), mark);
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Node::Kind::kList, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Node::Kind::kMap, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct OpenNode {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    bool in_brackets = false;
    bool has_thousands = false;
    std::optional<Node> key;  // Of the entry whose value comes next.
  };

  void count(std::int64_t values, const YAML::Mark& mark) {
    last_mark_ = mark;
    values_ += values;
    if (values_ > most_values_) refuse_over_limit(Limit::kValues, place(mark), "", "the file holds too many values");
  }

  void check_nesting(std::int64_t more, const YAML::Mark& mark) const {
    if (std::ssize(open_) + more <= most_nesting_) return;
    refuse_over_limit(Limit::kNesting, place(mark), "", "lists and maps are nested too deeply");
  }

  Node make(Node::Kind kind, const YAML::Mark& mark) {
    count(1, mark);
    return {.kind = kind, .where = place(mark)};
  }

  void locate_text(Node& node, const YAML::Mark& mark) const {
    const std::string_view rest = text_.substr(std::min(text_.size(), static_cast<std::size_t>(mark.pos)));
    node.text_line = mark.line + 1;
    node.text_column = mark.column + (rest.starts_with('"') || rest.starts_with('\'') ? 2 : 1);
    if (!rest.starts_with('|') && !rest.starts_with('>')) return;
    const std::size_t first = rest.find_first_not_of(" \n", rest.find('\n'));
    if (first == std::string_view::npos) return;
    ++node.text_line;
    node.text_column = static_cast<int>(first - rest.rfind('\n', first));
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    check_nesting(1, mark);
    open_.push_back({make(kind, mark), anchor, style == YAML::EmitterStyle::Flow});
  }

  void close() {
    OpenNode closed = std::move(open_.back());
    open_.pop_back();
    if (closed.node.kind == Node::Kind::kMap) finish_map(closed.node);
    if (closed.has_thousands) closed.node.warning = thousands_warning(closed.node.where, yaml_line(closed.node));
    add(std::move(closed.node), closed.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count(weight_of(node), last_mark_);
      anchors_[anchor] = node;
      node.anchored = true;
    }
    if (open_.empty()) {
      if (node.kind != Node::Kind::kNull) documents_.push_back(std::move(node));
    } else if (OpenNode& parent = open_.back(); parent.node.kind == Node::Kind::kList) {
      parent.node.children.push_back(std::move(node));
    } else if (parent.key) {
      node.where = parent.key->where;
      parent.node.add(parent.key->text, std::move(node));
      parent.key.reset();
    } else if (node.kind == Node::Kind::kScalar) {
      parent.key = std::move(node);
    } else {
      throw InputError(node.where, "", "a key is missing, or is not a name", "Write each entry as key: value");
    }
  }

  std::string_view text_;
  const Location& start_;
  std::int64_t most_values_ = limit_value(Limit::kValues);
  std::int64_t most_nesting_ = limit_value(Limit::kNesting);
  std::int64_t values_ = 0;
  int document_start_ = -1;
  YAML::Mark last_mark_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::vector<Node> documents_;
};

// yaml-cpp scans a whole list or map in brackets before its first event, at some hundred bytes of memory for each byte.
// So a long text is parsed in ever longer parts, and meets the limits while that is cheap.
std::vector<Node> parse_trees(std::string_view bytes, const Location& start) {
  const std::string text = mended_yaml(decode_text(bytes, start.file));
  for (std::size_t size = 1 << 18;; size *= 2) {
    const std::size_t cut = text.find_first_of(",[{", size);
    const bool is_whole = cut == std::string::npos;
    TreeBuilder builder(text, start);
    try {
      std::istringstream stream(is_whole ? text : text.substr(0, cut + 1));
      for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
      }
      if (is_whole) return builder.take_documents();
    } catch (const YAML::Exception& error) {
      const auto at = static_cast<std::size_t>(error.mark.pos);
      if (is_whole || at < cut / 2) refuse_yaml(text, start, error.msg, at, builder.progress());
    }
  }
}

}  // namespace

std::vector<Node> parse_yaml(std::string_view bytes, const std::string& file_name) {
  return parse_trees(bytes, {file_name, 1});
}

Node parse_yaml_value(std::string_view text, const std::string& flag) {
  std::vector<Node> values = parse_trees(text, {flag});
  if (values.size() > 1) throw InputError({flag}, "", in_quotes(text) + " is more than one value", "Put it in quotes");
  return values.empty() ? Node{.where = {flag}} : std::move(values.front());
}

void refuse_duplicate_key(const Node& first, const Node& second) {
  std::string problem = "duplicate key " + in_quotes(second.key);
  if (first.key != second.key) problem += ", which means the same as " + in_quotes(first.key);
  if (first.where.line != second.where.line) problem += "; the first is on line " + std::to_string(first.where.line);
  throw InputError(second.where, "", problem, "Keep one of them, or put a line with --- between two scenarios");
}

}  // namespace cubesim
