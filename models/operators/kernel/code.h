// A kernel with every name looked up, ready to run on any of its cores.
#pragma once

#include <deque>
#include <variant>

#include "models/operators/kernel/call_forms.h"
#include "models/operators/kernel/kernel.h"

namespace cubesim::kernel {

struct Statement;

struct Block {
  std::vector<Statement> statements;
  double weight = 1;  // The statements that one pass runs at least, with those of the procedures that it calls.
};

struct Assignment {
  std::size_t slot = 0;
  Expression value;
};

struct Loop {
  std::string name;
  Spot spot;
  std::size_t slot = 0;
  Expression first, end, step;
  Block body;
};

struct Branch {
  Expression condition;
  Block body;
};

struct Conditional {
  std::vector<Branch> branches;  // The first whose condition holds is taken.
};

// It cannot call itself, so its parameters have slots of their own like any variable.
struct Procedure {
  Names parameters;
  std::size_t first_slot = 0;
  int depth = 0;  // Of the blocks in it, through the procedures that it calls.
  Block body;
};

struct Invocation {
  const Procedure* procedure = nullptr;
  Spot spot;
  std::vector<Expression> arguments;
};

struct Statement {
  std::variant<Call, Assignment, Loop, Conditional, Invocation> action;
};

inline constexpr std::array<std::string_view, 4> kCoreVariables{"core", "cores", "group", "lane"};  // The first slots.

struct CoreCode {
  Spot spot;
  int cores = 0;
  int per_group = 0;  // 0 until it is known.
  Block body;
};

// Its parts point at one another, so it stays where it was made.
struct Code {
  SourceText source;
  std::vector<GivenConstant> given;
  Names constant_names;  // Of every `const`, in the programs too.
  std::vector<Tensor> tensors;
  std::deque<Array> arrays;
  std::deque<std::vector<Integer>> tables;
  std::deque<Procedure> procedures;
  std::map<CoreKind, CoreCode> programs;
  std::size_t slots = kCoreVariables.size();
};

// Both throw TextError.
void compile_source(Code& code, const Chip& chip);
// Each statement and each round of a loop takes one from `budget`.
void run_code(const Code& code, const CoreId& core, InstructionSink& sink, std::int64_t& budget);

// What the scenario gives for a `const`, or null. Throws InputError if only one of the two is a list.
const GivenConstant* given_for(const Term& definition, Code& code);

// The top-level declarations.
void declare_tensor(const Sentence& sentence, const Chip& chip, Scope& scope, Code& code);
void declare_buffer(const Sentence& sentence, Scope& scope, Code& code);
void declare_constant(const Term& definition, Scope& scope, Code& code);
CoreCode& declare_program(const Term& heading, const Chip& chip, const Scope& scope, Code& code);

}  // namespace cubesim::kernel
