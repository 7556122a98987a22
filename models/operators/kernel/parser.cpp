// Builds sentences on a stack as the grammar's rules match. No rule fails after it has pushed, so nothing is undone.
#include <fmt/format.h>

#include <utility>

#include "models/input/limits.h"
#include "models/input/text.h"
#include "models/operators/kernel/grammar.h"

namespace cubesim::kernel {
namespace {

constexpr int kTallestExpression = 128;
constexpr std::int64_t kTermsInAValue = 10;  // A statement, or this many terms, counts as one value of the file.

struct ParseState {
  Spot origin;
  const std::string& file;
  std::string_view text;
  const std::function<void(const Sentence&)>& take;
  std::vector<Term> stack;
  int depth = 0;
  std::int64_t terms_left = kTermsInAValue * limit_value(Limit::kValues);

  void spend(std::int64_t terms, Spot where) {
    terms_left -= terms;
    if (terms_left < 0)
      refuse_over_limit(Limit::kValues, {file, where.line}, "kernel", "the text has too many statements");
  }

  template <typename Input>
  [[nodiscard]] Spot spot(const Input& input) const {
    return {origin.line + static_cast<int>(input.iterator().line) - 1,
            origin.column + static_cast<int>(input.iterator().column) - 1};
  }

  // Moves the terms from `first` up to the top into one that stands in their place.
  void gather(Term term, std::size_t first) {
    const auto begin = stack.begin() + static_cast<std::ptrdiff_t>(first);
    term.parts.assign(std::make_move_iterator(begin), std::make_move_iterator(stack.end()));
    stack.erase(begin, stack.end());
    for (const Term& part : term.parts) term.height = std::max(term.height, part.height + 1);
    if (term.height > kTallestExpression) throw TextError(term.spot, "the expression is too long", "Split it with let");
    stack.push_back(std::move(term));
  }

  // The same, where the term at `head` says what they make.
  void gather_around(std::size_t head, Term::Kind kind, std::size_t first) {
    Term term = std::move(stack[head]);
    stack.erase(stack.begin() + static_cast<std::ptrdiff_t>(head));
    term.kind = kind;
    gather(std::move(term), first);
  }

  [[nodiscard]] std::size_t opening() const {
    std::size_t at = stack.size() - 1;
    while (stack[at].kind != Term::Kind::kOpening) --at;
    return at;
  }

  [[nodiscard]] std::string found_at(const char* position) const {
    const std::string_view rest = text.substr(static_cast<std::size_t>(position - text.data()));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n"));
    return word.empty() ? "the end of the line" : in_quotes(word);
  }
};

template <Term::Kind Kind>
struct PushTerm {
  static void apply(const auto& input, ParseState& state) {
    state.spend(1, state.spot(input));
    state.stack.push_back({Kind, input.string_view(), state.spot(input)});
  }
};

// A head with `Before` parts before it and `After` parts after it.
template <Term::Kind Kind, std::size_t Before, std::size_t After>
struct GatherAround {
  static void apply0(ParseState& state) {
    const std::size_t head = state.stack.size() - After - 1;
    state.gather_around(head, Kind, head - Before);
  }
};

template <Term::Kind Kind>
struct GatherAfterName {
  static void apply0(ParseState& state) {
    const std::size_t opening = state.opening();
    state.stack.erase(state.stack.begin() + static_cast<std::ptrdiff_t>(opening));
    state.gather_around(opening - 1, Kind, opening - 1);
  }
};

template <Term::Kind Kind>
struct GatherPair {
  static void apply0(ParseState& state) {
    const std::size_t first = state.stack.size() - 2;
    state.gather({Kind, ":", state.stack[first].spot}, first);
  }
};

template <typename Rule>
struct Build : tao::pegtl::nothing<Rule> {};
template <>
struct Build<grammar::Number> : PushTerm<Term::Kind::kNumber> {};
template <>
struct Build<grammar::Identifier> : PushTerm<Term::Kind::kName> {};
template <>
struct Build<grammar::Omitted> : PushTerm<Term::Kind::kOmitted> {};
template <char Letter>
struct Build<grammar::Opening<Letter>> : PushTerm<Term::Kind::kOpening> {};
template <typename... Spellings>
struct Build<grammar::Operator<Spellings...>> : PushTerm<Term::Kind::kOperator> {};
template <typename Symbol, typename Operand>
struct Build<grammar::Prefixed<Symbol, Operand>> : GatherAround<Term::Kind::kOperator, 0, 1> {};
template <typename Symbol, typename Operand>
struct Build<grammar::Infix<Symbol, Operand>> : GatherAround<Term::Kind::kOperator, 1, 1> {};
template <>
struct Build<grammar::Choice> : GatherAround<Term::Kind::kOperator, 1, 2> {};
template <>
struct Build<grammar::Named> : GatherAround<Term::Kind::kNamed, 0, 1> {};
template <>
struct Build<grammar::Call> : GatherAfterName<Term::Kind::kCall> {};
template <>
struct Build<grammar::Index> : GatherAfterName<Term::Kind::kIndex> {};
template <>
struct Build<grammar::Range> : GatherPair<Term::Kind::kRange> {};
template <>
struct Build<grammar::Counted> : GatherPair<Term::Kind::kCounted> {};

template <>
struct Build<grammar::List> {
  static void apply0(ParseState& state) { state.gather_around(state.opening(), Term::Kind::kList, state.opening()); }
};

template <>
struct Build<grammar::Enter> {
  static void apply(const auto& input, ParseState& state) {
    if (++state.depth <= kDeepestNesting) return;
    throw TextError(state.spot(input), fmt::format("the expression is nested more than {} deep", kDeepestNesting),
                    "Split it with let");
  }
};

template <>
struct Build<grammar::Leave> {
  static void apply0(ParseState& state) { --state.depth; }
};

template <grammar::Words What>
struct Build<grammar::Missing<What>> {
  static void apply(const auto& input, ParseState& state) {
    throw TextError(state.spot(input),
                    fmt::format("expected {}, but found {}", What.letters.data(), state.found_at(input.begin())));
  }
};

template <Sentence::Kind Kind, typename... Rules>
struct Build<grammar::Says<Kind, Rules...>> {
  static void apply(const auto& input, ParseState& state) {
    state.spend(kTermsInAValue, state.spot(input));
    state.take({Kind, state.spot(input), std::exchange(state.stack, {})});
  }
};

}  // namespace

void parse_sentences(const SourceText& kernel, const std::function<void(const Sentence&)>& take) {
  ParseState state{
      {std::max(kernel.start.line, 1), std::max(kernel.start.column, 1)}, kernel.start.file, kernel.text, take};
  tao::pegtl::memory_input input(kernel.text, "");
  tao::pegtl::parse<grammar::Text, Build>(input, state);
}

}  // namespace cubesim::kernel
