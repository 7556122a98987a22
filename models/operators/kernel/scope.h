// What each name means, and terms turned into expressions and places with that.
#pragma once

#include <map>
#include <variant>

#include "models/input/spelling.h"
#include "models/operators/kernel/arrays.h"

namespace cubesim::kernel {

struct Procedure;

struct Variable {
  std::size_t slot = 0;
  bool assignable = false;
};

using Meaning = std::variant<Integer, Variable, const std::vector<Integer>*, const Array*, const Procedure*>;

// Everything here throws TextError.
class Scope {
 public:
  void open() { blocks_.emplace_back(); }
  void close();
  void define(const Term& name, Meaning meaning);  // No name may hide another.

  [[nodiscard]] const Meaning* find(std::string_view name) const;
  [[nodiscard]] const Meaning& meaning(const Term& name) const;
  [[nodiscard]] Names procedure_names() const;

  [[nodiscard]] Expression expression(const Term& term) const;
  [[nodiscard]] Place place(const Term& term) const;

 private:
  [[nodiscard]] Expression operation(const Term& term) const;
  [[nodiscard]] Expression named_value(const Term& term) const;
  [[nodiscard]] Subscript subscript(const Term& term, Integer extent) const;
  [[nodiscard]] Place byte_region(const Term& call) const;

  struct Definition {
    Meaning meaning;
    Spot spot;
  };
  std::map<std::string_view, Definition> definitions_;
  std::vector<std::vector<std::string_view>> blocks_{1};
};

// The position of a name among `words`, in any letter case. `what` is such as "pipe".
std::size_t word_index(const Term& term, const Names& words, std::string_view what);

// A call's arguments in the order of `parameters`, null where left out. The first `required` must be there.
std::vector<const Term*> bind_arguments(const Term& call, const Names& parameters, std::size_t required,
                                        const Names& switches = {});

}  // namespace cubesim::kernel
