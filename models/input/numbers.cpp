#include "models/input/numbers.h"

#include <cctype>
#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <string>

#include "models/input/spelling.h"

namespace cubesim {
namespace {

// GCC 10 has no from_chars() for these, and the program that links cubesim may have set a locale with a decimal comma.
template <typename Real>
std::optional<Real> read_whole_text(const std::string& text, Real (*read)(const char*, char**, locale_t)) {
  static const locale_t kPlainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  if (text.empty() || std::isspace(static_cast<unsigned char>(text.front())) != 0) return std::nullopt;
  char* stop = nullptr;
  errno = 0;
  const Real value = read(text.c_str(), &stop, kPlainLocale);
  const bool underflows = errno == ERANGE && value == 0;
  return stop == text.data() + text.size() && !underflows ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<double> parse_c_number(std::string_view text) { return read_whole_text(std::string(text), strtod_l); }

std::optional<long double> parse_long_decimal(std::string_view text) {
  if (text.find_first_not_of("-.0123456789") != std::string_view::npos) return std::nullopt;
  const std::optional<long double> value = read_whole_text(std::string(text), strtold_l);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos || text[first] == '_') return std::nullopt;
  std::string digits = lower_case(text.substr(first, text.find_last_not_of(" \t") + 1 - first));
  std::erase(digits, '_');
  if (digits.starts_with("-0x") || digits.starts_with("+0x")) return std::nullopt;
  const std::optional<double> value = parse_c_number(digits);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  return *value + 0.0;  // Turns -0 into 0.
}

}  // namespace cubesim
