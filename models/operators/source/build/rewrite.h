// Turns the two things that only the vendor's compiler takes, kernels and their launches, into plain C++.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/operators/source/build/tokens.h"

namespace cubesim::ascendc {

struct KernelParameter {
  std::string name;  // Empty if it has none.
  std::vector<std::string> words;
  bool is_pack = false;
};

struct Kernel {
  std::string name;
  std::vector<KernelParameter> parameters;
};

struct Struct {
  std::string name;  // With its namespaces.
  std::vector<std::string> members;
};

// What the user's files declare.
struct Outline {
  std::vector<Kernel> kernels;
  std::vector<Struct> structs;
  bool has_main = false;
};

Outline outline_of(const Tokens& tokens);

// Every line stays where it is. `preamble` goes before the user's first token.
std::string rewritten(std::string_view preprocessed, const Tokens& tokens, const std::map<Token, std::string>& renamed,
                      const std::string& preamble);

}  // namespace cubesim::ascendc
