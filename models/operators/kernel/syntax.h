// The kernel language as it is written, before any name is looked up.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "models/isa/workload.h"

namespace cubesim::kernel {

inline constexpr int kDeepestNesting = 32;  // Of brackets, and of blocks with the procedures that they call.

struct Spot {
  int line = 0;  // In the scenario's file.
  int column = 0;
};

// Something wrong at a spot of the text. compile_kernel() turns it into an InputError or a KernelFault.
struct TextError : std::runtime_error {
  TextError(Spot where, const std::string& problem, std::string how_to_mend = {})
      : std::runtime_error(problem), spot(where), remedy(std::move(how_to_mend)) {}

  Spot spot;
  std::string remedy;
  std::string circumstances;  // The core and the loop variables, once the program runs.
};

struct BoundsError : TextError {
  using TextError::TextError;
};

struct Term {
  enum class Kind : std::uint8_t {
    kNumber,
    kName,
    kOperator,  // With one, two or three parts.
    kCall,      // text(parts)
    kIndex,     // text[parts]
    kList,      // [parts]
    kNamed,     // text = part
    kRange,     // first : end, where either may be kOmitted
    kCounted,   // first +: count
    kOmitted,
    kOpening,  // Only on the parser's stack.
  };
  Kind kind = Kind::kOmitted;
  std::string_view text;
  Spot spot;
  std::vector<Term> parts;
  int height = 0;
};

// A block comes as its heading, the sentences in it, and kEnd.
struct Sentence {
  enum class Kind : std::uint8_t {
    kConst,    // Named...
    kLet,      // Named...
    kAssign,   // Named
    kTensor,   // Name, Index, Name...
    kBuffer,   // Name, Name, Index, and perhaps an offset
    kProgram,  // Call
    kDef,      // Call
    kFor,      // Name, first, end, and perhaps a step
    kIf,       // A condition
    kElse,     // Perhaps a condition
    kEnd,
    kCall,  // Call
  };
  Kind kind = Kind::kEnd;
  Spot spot;
  std::vector<Term> terms;
};

// Hands over one sentence at a time, so a long text needs no tree. Throws TextError, and InputError for a text
// past Limit::kValues.
void parse_sentences(const SourceText& kernel, const std::function<void(const Sentence&)>& take);

}  // namespace cubesim::kernel
