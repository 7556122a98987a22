#include "models/base/errors.h"

namespace cubesim {
namespace {

std::string location_prefix(const Location& where) {
  if (where.file.empty()) return "";
  std::string text = where.file;
  if (where.line > 0) text += ":" + std::to_string(where.line);
  if (where.line > 0 && where.column > 0) text += ":" + std::to_string(where.column);
  return text + ": ";
}

std::string as_sentence(const std::string& text) { return text.ends_with('?') ? text : text + "."; }

std::string reason_text(const std::string& key, const std::string& problem, const std::string& remedy) {
  return (key.empty() ? "" : key + ": ") + as_sentence(problem) + (remedy.empty() ? "" : " " + as_sentence(remedy));
}

}  // namespace

InputError::InputError(const Location& where, const std::string& key, const std::string& problem,
                       const std::string& remedy)
    : std::runtime_error(location_prefix(where) + reason_text(key, problem, remedy)),
      reason_(reason_text(key, problem, remedy)) {}

}  // namespace cubesim
