#include "sim/studies/sweep/journal.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "models/scenario/writer.h"
#include "sim/studies/batch.h"

namespace cubesim {
namespace {

constexpr std::string_view kJournalTitle = "# An unfinished cubesim sweep. The same command resumes it.";

std::string program_stamp() {
  constexpr const char* kProgram = "/proc/self/exe";
  std::error_code ignored;
  return fmt::format("{} {}", std::filesystem::file_size(kProgram, ignored),
                     std::filesystem::last_write_time(kProgram, ignored).time_since_epoch().count());
}

}  // namespace

std::string point_fingerprint(const Scenario& scenario) {
  std::string text = program_stamp() + to_yaml(scenario) + (scenario.context ? scenario.name : "");
  for (const Parameter& parameter : scenario.chip.all_parameters()) text += fmt::format(" {}", parameter.value);
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

SweepJournal::SweepJournal(std::string path) : path_(std::move(path)) {
  std::ifstream earlier(path_);
  std::string line;
  const bool resumed = static_cast<bool>(std::getline(earlier, line));
  if (resumed && line != kJournalTitle) {
    throw InputError({path_}, "", "this file is in the way, and is not an unfinished sweep", "Move it or delete it");
  }
  while (std::getline(earlier, line)) {
    const std::size_t space = line.find(' ');
    if (space != std::string::npos && decode_outline(line.substr(space + 1))) {
      earlier_[line.substr(0, space)] = line.substr(space + 1);
    }
  }
  file_.open(path_, std::ios::app);
  write_line(resumed ? "" : std::string(kJournalTitle));  // The empty line ends one that was cut short.
}

const std::string* SweepJournal::find(const std::string& fingerprint) const {
  const auto found = earlier_.find(fingerprint);
  return found == earlier_.end() ? nullptr : &found->second;
}

void SweepJournal::add(const std::string& fingerprint, const std::string& encoded) {
  write_line(fingerprint + ' ' + encoded);
}

void SweepJournal::write_line(const std::string& line) {
  if (!(file_ << line << '\n' << std::flush)) {
    throw InputError({path_}, "", fmt::format("cannot write the finished points: {}", std::strerror(errno)),
                     "Make room, or choose another path");
  }
}

}  // namespace cubesim
