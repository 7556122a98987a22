#include "plots/text/advice_text.h"

#include <string_view>

#include "plots/units_text.h"

namespace cubesim {

std::string pasteable_flags(const std::vector<std::string>& settings) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,=+-/:";
  std::string flags;
  for (const std::string& setting : settings) {
    std::string quoted = "'";
    for (const char letter : setting) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    flags += flags.empty() ? "--set " : " --set ";
    flags += setting.find_first_not_of(kPlain) == std::string::npos ? setting : quoted + '\'';
  }
  return flags;
}

bool shows_a_gain(const ToggleTrial& trial) { return trial.gain > 0 && change_text(trial.gain) != change_text(0); }

}  // namespace cubesim
