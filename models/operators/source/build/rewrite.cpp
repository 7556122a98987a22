#include "models/operators/source/build/rewrite.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "models/input/spelling.h"

namespace cubesim::ascendc {
namespace {

bool is_among(Token token, const Names& words) { return std::ranges::count(words, token) > 0; }

bool ends_declaration(Token token) { return token == ";" || token == "{" || token == "}"; }

// Where the parts of a __global__ function are, among the tokens.
struct Declaration {
  std::size_t start = 0;
  std::size_t name = 0;
  std::size_t parameters = 0;  // Their opening bracket.
  std::size_t end = 0;         // The body's brace, or the semicolon.
  std::string kind = "::cubesim::wire::Kind::kUnknown";
};

std::size_t name_before(const Tokens& tokens, std::size_t bracket) {
  std::size_t at = bracket - 1;
  for (int depth = 0; at > 0 && (depth > 0 || tokens[at] == ">"); --at)
    depth += tokens[at] == ">" ? 1 : tokens[at] == "<" ? -1 : 0;
  return at;
}

Declaration declaration_around(const Tokens& tokens, std::size_t global) {
  Declaration found;
  std::size_t at = global;
  while (at > 0 && !ends_declaration(tokens[at - 1])) --at;
  for (found.start = at; at < tokens.size() && !ends_declaration(tokens[at]); ++at) {
    if (tokens[at] == "__cube__") found.kind = "::cubesim::wire::Kind::kCube";
    if (tokens[at] == "__vector__") found.kind = "::cubesim::wire::Kind::kVector";
    if (tokens[at] != "(") continue;
    const std::size_t close = tokens.closing(at);
    if (tokens[at - 1] == "__mix__") {
      found.kind = "::cubesim::recorder::mixed" + tokens.text(at, close + 1);
    } else if (at > global && !is_among(tokens[at - 1], {"__attribute__", "noexcept"})) {
      found.name = name_before(tokens, at);
      found.parameters = at;
    }
    at = close;
  }
  found.end = at;
  return found;
}

KernelParameter parameter_of(std::vector<std::string> words) {
  const Names kQualifiers{"const", "volatile", "struct", "__restrict", "__restrict__"};
  const Names kTypes{"int", "long", "short", "char", "unsigned", "double"};
  words.erase(std::ranges::find_if(words, [](const std::string& word) { return word == "=" || word == "["; }),
              words.end());
  std::erase_if(words, [&](const std::string& word) { return is_among(word, kQualifiers); });
  const bool is_named =
      words.size() > 1 && is_identifier(words.back()) && !is_among(words.back(), kTypes) && words.end()[-2] != ":";
  return {is_named ? words.back() : "", words, std::ranges::count(words, ".") == 3};
}

std::vector<KernelParameter> parameters_of(const Tokens& tokens, std::size_t open) {
  std::vector<KernelParameter> parameters;
  std::vector<std::string> words;
  const std::size_t close = tokens.closing(open);
  int depth = 0;
  for (std::size_t at = open + 1; at <= close; ++at) {
    const Token token = tokens[at];
    if (at < close && (token != "," || depth > 0)) {
      depth += is_among(token, {"<", "(", "{"}) ? 1 : is_among(token, {">", ")", "}"}) ? -1 : 0;
      if (token != "[" || !words.empty()) words.emplace_back(token);
    } else if (!words.empty() && words != std::vector<std::string>{"void"}) {
      parameters.push_back(parameter_of(std::exchange(words, {})));
    }
  }
  return parameters;
}

// A member's name is a word that a declaration ends with, or that its value or its size follows.
Struct struct_at(const Tokens& tokens, std::string name, std::size_t open) {
  Struct found{std::move(name)};
  for (std::size_t at = open + 1, close = tokens.closing(open); at < close; ++at) {
    if (is_identifier(tokens[at]) && tokens[at - 1] != ")" && is_among(tokens[at + 1], {";", ",", "=", "[", "{"}))
      found.members.emplace_back(tokens[at]);
    if (tokens[at] == "{" || tokens[at] == "(") at = tokens.closing(at);
  }
  return found;
}

class Rewriter {
 public:
  explicit Rewriter(const Tokens& tokens) : tokens_(tokens) {}

  void replace(std::size_t token, std::string text) { replacements_[token] = std::move(text); }

  void visit(std::size_t at) {
    const Token token = tokens_[at];
    if (token == "__global__") wrap_kernel(declaration_around(tokens_, at));
    if (is_among(token, {"__global__", "__cube__", "__vector__"})) blank(at, at + 1);
    if (token == "__mix__") blank(at, tokens_.closing(at + 1) + 1);
    if (token == "[" && is_among(tokens_[at + 1], {"host", "aicore"})) {
      const std::size_t close = tokens_.closing(at);
      if (tokens_[at + 1] == "aicore" || tokens_[close - 1] == "aicore") blank(at, close + 1);
    }
    if (is_triple(at, "<") && tokens_[at - 1] != "operator") rewrite_launch(at);
  }

  [[nodiscard]] std::string apply(std::string_view text, const std::string& preamble) const {
    const char* next = tokens_.all.empty() ? text.end() : tokens_[0].begin();
    std::string result = std::string(text.begin(), next) + preamble;
    for (const auto& [index, replacement] : replacements_) {
      if (index >= tokens_.size()) break;  // A bracket is not closed, as the compiler will say.
      result.append(next, tokens_[index].begin()).append(replacement);
      next = tokens_[index].end();
    }
    return result.append(next, text.end());
  }

 private:
  [[nodiscard]] bool is_triple(std::size_t at, Token letter) const {
    return tokens_[at] == letter && tokens_[at + 1] == letter && tokens_[at + 2] == letter;
  }

  void blank(std::size_t first, std::size_t end) {
    for (; first < end; ++first) replace(first, " ");
  }

  void wrap_kernel(const Declaration& kernel) {
    // Operators have names such as div and tanh, which with C's linkage would clash with the host's library.
    if (tokens_[kernel.start] == "extern" && tokens_[kernel.start + 1] == "\"C\"")
      blank(kernel.start, kernel.start + 2);
    if (tokens_[kernel.end] != "{" || kernel.parameters == 0) return;
    std::string arguments;
    for (const auto& [name, words, is_pack] : parameters_of(tokens_, kernel.parameters)) {
      if (!name.empty())
        arguments += fmt::format(", ::cubesim::recorder::argument(\"{0}\", {0}){1}", name, is_pack ? "..." : "");
    }
    replace(kernel.end, fmt::format("{{ ::cubesim::recorder::kernel(\"{}\", {}, [=]() mutable {{", tokens_[kernel.name],
                                    kernel.kind));
    replace(tokens_.closing(kernel.end), "}" + arguments + "); }");
  }

  // The call comes first, as it only leaves the kernel's body for the launch.
  void rewrite_launch(std::size_t first) {
    std::size_t last = first;
    for (; !is_triple(last, ">") || tokens_[last + 3] != "("; ++last) {
      if (last >= tokens_.size() || tokens_[last] == ";") return;
      if (tokens_[last] == "(") last = tokens_.closing(last);
    }
    blank(first, last + 3);
    replace(tokens_.closing(last + 3), fmt::format("), ::cubesim::recorder::launch(::cubesim::recorder::Site(), {})",
                                                   tokens_.text(first + 3, last)));
  }

  const Tokens& tokens_;
  std::map<std::size_t, std::string> replacements_;
};

}  // namespace

Outline outline_of(const Tokens& tokens) {
  Outline outline;
  std::vector<std::pair<std::string, std::size_t>> scopes{{"", tokens.size()}};  // Each one's prefix and end.
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (at > scopes.back().second) scopes.pop_back();
    const std::string& prefix = scopes.back().first;
    const Token token = tokens[at];
    std::size_t brace = at;
    if (is_among(token, {"namespace", "struct", "class"})) {
      while (brace < tokens.size() && !is_among(tokens[brace], {"{", ";", ">", ",", ")", "="})) ++brace;
    }
    if (token == "namespace" && tokens[brace] == "{") {
      scopes.emplace_back(brace == at + 1 ? prefix : prefix + tokens.text(at + 1, brace) + "::", tokens.closing(brace));
    } else if (brace > at && tokens[brace] == "{") {
      const std::size_t name = tokens[at + 1] == "{"   ? tokens.closing(brace) + 1
                               : tokens[at + 2] == "(" ? tokens.closing(at + 2) + 1
                                                       : at + 1;
      outline.structs.push_back(struct_at(tokens, prefix + std::string(tokens[name]), brace));
    } else if (token == "__global__") {
      const Declaration kernel = declaration_around(tokens, at);
      if (tokens[kernel.end] == "{" && kernel.parameters > 0)
        outline.kernels.push_back(
            {prefix + std::string(tokens[kernel.name]), parameters_of(tokens, kernel.parameters)});
    }
    outline.has_main |= token == "main" && tokens[at + 1] == "(" && prefix.empty();
  }
  return outline;
}

std::string rewritten(std::string_view preprocessed, const Tokens& tokens, const std::map<Token, std::string>& renamed,
                      const std::string& preamble) {
  Rewriter rewriter(tokens);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (const auto name = renamed.find(tokens[at]); name != renamed.end()) rewriter.replace(at, name->second);
    rewriter.visit(at);
  }
  return rewriter.apply(preprocessed, preamble);
}

}  // namespace cubesim::ascendc
