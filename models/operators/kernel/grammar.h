// The grammar of the kernel language. Only parser.cpp includes it.
#pragma once

#include <algorithm>
#include <tao/pegtl.hpp>

#include "models/operators/kernel/syntax.h"

namespace cubesim::kernel::grammar {

// NOLINTNEXTLINE(google-build-using-namespace): a grammar is unreadable with every combinator qualified.
using namespace tao::pegtl;

template <std::size_t Size>
struct Words {
  constexpr Words(const char (&text)[Size]) { std::copy_n(text, Size, letters.begin()); }  // NOLINT(*-c-arrays)
  std::array<char, Size> letters{};
};

// Rules that match nothing, and are there for their actions.
template <Words What>
struct Missing : success {};
struct Enter : success {};
struct Leave : success {};
struct Omitted : success {};

template <typename Rule, Words What>
struct Expect : sor<Rule, Missing<What>> {};

struct Blanks : star<blank> {};
struct Comment : seq<sor<one<'#'>, two<'/'>>, star<not_one<'\n'>>> {};
struct Gaps : star<sor<space, Comment>> {};
template <typename... Rules>
struct Token : seq<Rules..., Blanks> {};
template <char Letter>
struct Sign : Token<one<Letter>> {};
template <char... Letters>
struct Keyword : Token<keyword<Letters...>> {};
struct Comma : seq<one<','>, Gaps> {};  // A line may break after it.
struct Equals : Token<one<'='>, not_at<one<'='>>> {};

struct Exponent : seq<one<'e', 'E'>, one<'+', '-'>, plus<digit>> {};
struct Digits : seq<digit, star<not_at<Exponent>, identifier_other>> {};
struct Number : seq<Digits, opt<one<'.'>, Digits>, opt<Exponent>> {};
struct Identifier : identifier {};
struct Name : Token<Identifier> {};
struct NeedName : Expect<Name, "a name"> {};

struct Expression;
struct NeedExpression : Expect<Expression, "a number, a name or '('"> {};
template <char Letter>
struct Opening : seq<one<Letter>, Gaps> {};
template <char Letter, typename Item, Words Closing>
struct Bracketed : seq<Opening<Letter>, Enter, Item, opt<Gaps, at<one<')', ']'>>>,
                       Expect<Sign<Letter == '(' ? ')' : ']'>, Closing>, Leave> {};

struct AtNamed : at<identifier, Blanks, Equals> {};
struct Named : seq<AtNamed, Name, Equals, NeedExpression> {};
struct Argument : sor<Named, Expression> {};
struct Arguments : opt<Argument, star<Comma, Expect<Argument, "an argument">>> {};
struct Call : seq<at<identifier, Blanks, one<'('>>, Name, Bracketed<'(', Arguments, "',' or ')'">> {};

struct Counted : seq<Token<string<'+', ':'>>, NeedExpression> {};
struct Range : seq<Sign<':'>, sor<Expression, Omitted>> {};
struct Subscript : sor<seq<at<one<':'>>, Omitted, Range>, seq<NeedExpression, opt<sor<Counted, Range>>>> {};
struct Index : seq<at<identifier, Blanks, one<'['>>, Name, Bracketed<'[', list<Subscript, Comma>, "',' or ']'">> {};
struct List : Bracketed<'[', list<NeedExpression, Comma>, "',' or ']'"> {};

struct Parenthesised : seq<Sign<'('>, Enter, NeedExpression, Expect<Sign<')'>, "an operator or ')'">, Leave> {};
struct Primary : sor<Token<Number>, Parenthesised, Call, Index, List, Name> {};

template <typename... Spellings>
struct Operator : sor<Spellings...> {};
template <typename Symbol, typename Operand>
struct Prefixed : seq<Symbol, Blanks, Enter, Expect<Operand, "a number, a name or '('">, Leave> {};
template <typename Symbol, typename Operand>
struct Infix : seq<Symbol, Blanks, Expect<Operand, "a number, a name or '('">> {};
template <typename Operand, typename... Spellings>
struct Level : seq<Operand, star<Infix<Operator<Spellings...>, Operand>>> {};
template <char Letter, char Unless>
struct Lone : seq<one<Letter>, not_at<one<Unless>>> {};

struct Unary : sor<Prefixed<Operator<one<'-', '!'>>, Unary>, Primary> {};
struct Product : Level<Unary, one<'*', '%'>, Lone<'/', '/'>> {};
struct Sum : Level<Product, Lone<'+', ':'>, one<'-'>> {};
struct Shift : Level<Sum, two<'<'>, two<'>'>> {};
struct BitAnd : Level<Shift, Lone<'&', '&'>> {};
struct BitXor : Level<BitAnd, one<'^'>> {};
struct BitOr : Level<BitXor, Lone<'|', '|'>> {};
struct Comparison : Level<BitOr, seq<one<'=', '!', '<', '>'>, one<'='>>, one<'<', '>'>> {};
struct Conjunction : Level<Comparison, two<'&'>> {};
struct Disjunction : Level<Conjunction, two<'|'>> {};
struct Choice
    : seq<Operator<one<'?'>>, Blanks, Enter, NeedExpression, Expect<Sign<':'>, "':'">, NeedExpression, Leave> {};
struct Expression : seq<Disjunction, opt<Choice>> {};

struct LineEnd : Expect<at<sor<one<'\n', '\r', ';', '}'>, Comment, eof>>, "the end of the line"> {};
struct Brace : Expect<Sign<'{'>, "'{'"> {};
struct Definitions : list<Expect<Named, "NAME = VALUE">, Comma> {};
struct Declared : seq<NeedName, Expect<Sign<':'>, "':'">> {};
struct Shape : Expect<Index, "a type and a shape, such as fp16[128, 64]"> {};
struct IfWord : Keyword<'i', 'f'> {};

template <Sentence::Kind Kind, typename... Rules>
struct Says : seq<Rules...> {};
using Kind = Sentence::Kind;
struct AnySentence
    : sor<Says<Kind::kConst, Keyword<'c', 'o', 'n', 's', 't'>, Definitions, LineEnd>,
          Says<Kind::kLet, Keyword<'l', 'e', 't'>, Definitions, LineEnd>,
          Says<Kind::kTensor, Keyword<'t', 'e', 'n', 's', 'o', 'r'>, Declared, Shape, star<Name>, LineEnd>,
          Says<Kind::kBuffer, Keyword<'b', 'u', 'f', 'f', 'e', 'r'>, Declared,
               Expect<Name, "L1, L0A, L0B, L0C, BT or UB">, Shape, opt<Keyword<'a', 't'>, NeedExpression>, LineEnd>,
          Says<Kind::kProgram, at<sor<keyword<'a', 'i', 'c'>, keyword<'a', 'i', 'v'>>>,
               Expect<Call, "a number of cores in brackets, such as aic(24)">, Brace>,
          Says<Kind::kDef, Keyword<'d', 'e', 'f'>, Expect<Call, "NAME(PARAMETERS)">, Brace>,
          Says<Kind::kFor, Keyword<'f', 'o', 'r'>, NeedName, Expect<Keyword<'i', 'n'>, "'in'">, NeedExpression,
               Expect<Token<two<'.'>>, "'..'">, NeedExpression, opt<Keyword<'s', 't', 'e', 'p'>, NeedExpression>,
               Brace>,
          Says<Kind::kIf, IfWord, NeedExpression, Brace>,
          Says<Kind::kElse, Keyword<'e', 'l', 's', 'e'>, opt<IfWord, NeedExpression>, Brace>,
          Says<Kind::kEnd, Sign<'}'>>, Says<Kind::kAssign, Named, LineEnd>, Says<Kind::kCall, Call, LineEnd>,
          seq<Name, Missing<"'(' or '='">>> {};

struct Separators : star<sor<space, one<';'>, Comment>> {};
struct Text : seq<Separators, until<eof, Expect<AnySentence, "a declaration or an instruction">, Separators>> {};

}  // namespace cubesim::kernel::grammar
