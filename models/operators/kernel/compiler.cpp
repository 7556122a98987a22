// Turns sentences into blocks of statements.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/input/text.h"
#include "models/operators/kernel/code.h"

namespace cubesim::kernel {
namespace {

class BlockCompiler {
 public:
  BlockCompiler(Code& code, const Chip& chip) : code_(code), chip_(chip) {
    const std::map<std::string_view, Integer> built_in{
        {"true", 1}, {"false", 0}, {"AICS", chip.aics}, {"AIVS", chip.aivs}};
    for (const auto& [name, value] : built_in) scope_.define({Term::Kind::kName, name}, value);
    for (const CallForm& form : call_forms()) instruction_names_.push_back(form.name);
  }

  void take(const Sentence& sentence) {
    const bool follows_branch = std::exchange(after_branch_, false);
    if (sentence.kind == Sentence::Kind::kElse && !follows_branch)
      throw TextError(sentence.spot, "this else follows no if");
    if (open_.empty()) {
      take_declaration(sentence);
    } else {
      take_statement(sentence);
    }
  }

  void finish() const {
    if (!open_.empty()) throw TextError(open_.back().spot, "expected a '}' that closes this block");
  }

 private:
  struct OpenBlock {
    Block* block = nullptr;
    Spot spot;
    bool may_have_else = false;
    Procedure* procedure = nullptr;
    int depth = 0;  // Of the blocks seen in it so far.
  };

  void take_declaration(const Sentence& sentence) {
    switch (sentence.kind) {
      case Sentence::Kind::kConst:
        for (const Term& definition : sentence.terms) declare_constant(definition, scope_, code_);
        return;
      case Sentence::Kind::kTensor:
        return declare_tensor(sentence, chip_, scope_, code_);
      case Sentence::Kind::kBuffer:
        return declare_buffer(sentence, scope_, code_);
      case Sentence::Kind::kProgram:
        return open_program(sentence);
      case Sentence::Kind::kEnd:
        throw TextError(sentence.spot, "this '}' closes no block");
      default:
        throw TextError(sentence.spot, "expected const, tensor, buffer, aic or aiv",
                        "Put statements in a program, such as aic(24) { ... }");
    }
  }

  void take_statement(const Sentence& sentence) {
    switch (sentence.kind) {
      case Sentence::Kind::kConst:
      case Sentence::Kind::kLet:
        return define_variables(sentence);
      case Sentence::Kind::kAssign:
        return assign(sentence.terms.front());
      case Sentence::Kind::kCall:
        return call(sentence.terms.front());
      case Sentence::Kind::kFor:
        return open_loop(sentence);
      case Sentence::Kind::kIf:
      case Sentence::Kind::kElse:
        return open_branch(sentence);
      case Sentence::Kind::kDef:
        return open_procedure(sentence.terms.front());
      case Sentence::Kind::kEnd:
        return close();
      default:
        throw TextError(sentence.spot, "this belongs outside the programs",
                        fmt::format("Move it, or close the block of line {} with '}}'", open_.back().spot.line));
    }
  }

  void open_program(const Sentence& sentence) {
    open({&declare_program(sentence.terms.front(), chip_, scope_, code_).body, sentence.spot});
    for (std::size_t slot = 0; slot < kCoreVariables.size(); ++slot) {
      scope_.define({Term::Kind::kName, kCoreVariables.at(slot), sentence.spot}, Variable{slot});
    }
  }

  void define_variables(const Sentence& sentence) {
    for (const Term& definition : sentence.terms) {
      if (definition.parts.front().kind == Term::Kind::kList) {
        throw TextError(definition.spot, "a list is defined outside the programs, with const");
      }
      const GivenConstant* given = sentence.kind == Sentence::Kind::kConst ? given_for(definition, code_) : nullptr;
      add(Assignment{code_.slots,
                     given != nullptr ? constant(given->values.front()) : scope_.expression(definition.parts.front())});
      scope_.define(definition, Variable{code_.slots++, sentence.kind == Sentence::Kind::kLet});
    }
  }

  void assign(const Term& named) {
    const auto* variable = std::get_if<Variable>(&scope_.meaning(named));
    if (variable == nullptr || !variable->assignable) {
      throw TextError(named.spot, in_quotes(named.text) + " cannot change", "Only a name defined with let can");
    }
    add(Assignment{variable->slot, scope_.expression(named.parts.front())});
  }

  void call(const Term& term) {
    const Meaning* meaning = scope_.find(term.text);
    if (const auto* procedure = std::get_if<const Procedure*>(meaning)) return invoke(**procedure, term);
    Names names = instruction_names_;
    if (std::find(names.begin(), names.end(), term.text) == names.end()) {
      for (const std::string_view name : scope_.procedure_names()) names.push_back(name);
    }
    const std::size_t index = word_index({Term::Kind::kName, term.text, term.spot}, names, "instruction");
    if (index >= call_forms().size()) {
      throw TextError(term.spot, in_quotes(term.text) + " is not defined",
                      fmt::format("Did you mean {}?", names[index]));
    }
    add(compile_call(call_forms()[index], term, scope_));
  }

  void invoke(const Procedure& procedure, const Term& term) {
    if (std::any_of(open_.begin(), open_.end(),
                    [&](const OpenBlock& block) { return block.procedure == &procedure; })) {
      throw TextError(term.spot, "a procedure cannot call itself", "Use a loop");
    }
    reach(procedure.depth, term.spot);
    Invocation invocation{&procedure, term.spot};
    for (const Term* argument : bind_arguments(term, procedure.parameters, procedure.parameters.size())) {
      invocation.arguments.push_back(scope_.expression(*argument));
    }
    add(std::move(invocation));
    open_.back().block->weight += procedure.body.weight;
  }

  void open_loop(const Sentence& sentence) {
    const std::vector<Term>& terms = sentence.terms;
    Loop& loop = add(Loop{std::string(terms[0].text), sentence.spot, code_.slots++, scope_.expression(terms[1]),
                          scope_.expression(terms[2]), terms.size() > 3 ? scope_.expression(terms[3]) : constant(1)});
    open({&loop.body, sentence.spot});
    scope_.define(terms[0], Variable{loop.slot});
  }

  void open_branch(const Sentence& sentence) {
    if (sentence.kind == Sentence::Kind::kIf) add(Conditional{});
    auto& conditional = std::get<Conditional>(open_.back().block->statements.back().action);
    const bool has_condition = !sentence.terms.empty();
    conditional.branches.push_back({has_condition ? scope_.expression(sentence.terms.front()) : constant(1)});
    open({&conditional.branches.back().body, sentence.spot, has_condition});
  }

  void open_procedure(const Term& heading) {
    Procedure& procedure = code_.procedures.emplace_back(Procedure{.first_slot = code_.slots});
    scope_.define(heading, &procedure);
    open({.block = &procedure.body, .spot = heading.spot, .procedure = &procedure});
    for (const Term& parameter : heading.parts) {
      if (parameter.kind != Term::Kind::kName) throw TextError(parameter.spot, "expected the name of a parameter");
      procedure.parameters.push_back(parameter.text);
      scope_.define(parameter, Variable{code_.slots++});
    }
  }

  void open(const OpenBlock& block) {
    open_.push_back(block);
    reach(0, block.spot);
    scope_.open();
  }

  void reach(int depth, Spot spot) {
    open_.back().depth = std::max(open_.back().depth, depth);
    if (std::ssize(open_) + depth <= kDeepestNesting) return;
    throw TextError(spot, fmt::format("blocks and procedures are nested more than {} deep", kDeepestNesting));
  }

  void close() {
    const OpenBlock closed = open_.back();
    open_.pop_back();
    scope_.close();
    after_branch_ = closed.may_have_else;
    if (closed.procedure != nullptr) {
      closed.procedure->depth = closed.depth + 1;
    } else if (!open_.empty()) {
      reach(closed.depth + 1, closed.spot);
    }
  }

  // Only the innermost open block grows, so the pointers to the open ones stay valid.
  template <typename Action>
  Action& add(Action action) {
    Block& block = *open_.back().block;
    block.weight += 1;
    block.statements.push_back({std::move(action)});
    return std::get<Action>(block.statements.back().action);
  }

  Code& code_;
  const Chip& chip_;
  Scope scope_;
  Names instruction_names_;
  std::vector<OpenBlock> open_;
  bool after_branch_ = false;
};

}  // namespace

void compile_source(Code& code, const Chip& chip) {
  BlockCompiler compiler(code, chip);
  parse_sentences(code.source, [&](const Sentence& sentence) { compiler.take(sentence); });
  compiler.finish();
  for (const GivenConstant& given : code.given) {
    if (std::ranges::count(code.constant_names, given.name) > 0) continue;
    throw InputError(
        given.where, "constants", "the kernel has no const " + in_quotes(given.name),
        code.constant_names.empty() ? "Define it there first" : spelling_remedy(given.name, code.constant_names));
  }
}

}  // namespace cubesim::kernel
