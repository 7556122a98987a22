// Checking that bad input is refused, and in what words.
#pragma once

#include <string>

#include "models/base/errors.h"

namespace cubesim {

// The message of the InputError that `action` throws.
template <typename Action>
std::string input_error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(it was accepted)";
}

}  // namespace cubesim
