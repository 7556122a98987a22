// Runs the commands that the manual shows: in each page's ```sh blocks, the lines that start with "cubesim ". A command
// that is meant to fail ends in a comment such as "# exit status 1".
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>

#include "cli/command.h"
#include "models/input/text.h"
#include "tests/support/paths.h"
#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

std::vector<std::string> commands_shown_in(const std::string& page) {
  std::istringstream lines(read_file(source_path(page)));
  std::vector<std::string> shown;
  bool in_block = false;
  bool continued = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) in_block = line == "```sh";
    if (continued) {
      shown.back() += "\n" + line;
    } else if (in_block && line.starts_with("cubesim ")) {
      shown.push_back(line);
    } else {
      continue;
    }
    continued = line.ends_with('\\') || line.ends_with('|');
  }
  return shown;
}

std::vector<std::string> pages_with_commands() {
  std::vector<std::string> pages;
  for (const char* folder : {"", "docs/"}) {
    for (const auto& entry : std::filesystem::directory_iterator(source_path(folder))) {
      const std::string page = folder + entry.path().filename().string();
      if (page.ends_with(".md") && !commands_shown_in(page).empty()) pages.push_back(page);
    }
  }
  std::ranges::sort(pages);
  return pages;
}

int promised_status(const std::string& command) {
  constexpr std::string_view kMark = "exit status ";
  const std::size_t at = command.find(kMark, command.find('#'));
  return at == std::string::npos ? 0 : std::stoi(command.substr(at + kMark.size()));
}

class ManualSlow : public testing::TestWithParam<std::string> {};

TEST_P(ManualSlow, CommandsDoWhatThePageSays) {
  const ScratchFolder folder;
  for (const char* copied : {"scenarios", "examples"})
    std::filesystem::copy(source_path(copied), folder.path(copied), std::filesystem::copy_options::recursive);
  std::filesystem::create_directories(folder.path("docs/pictures"));
  for (const std::string& command : commands_shown_in(GetParam())) {
    const ShellOutcome outcome = folder.run(command);
    EXPECT_EQ(outcome.status, promised_status(command)) << command << "\n" << outcome.err;
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, ManualSlow, testing::ValuesIn(pages_with_commands()), [](const auto& page) {
  std::string name = std::filesystem::path(page.param).stem();
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
});

TEST(Manual, ListsEveryCommand) {
  const std::string page = read_file(source_path("docs/commands.md"));
  for (const Command& command : commands()) {
    EXPECT_NE(page.find("`" + std::string(command.name) + " "), std::string::npos) << command.name;
  }
}

}  // namespace
}  // namespace cubesim
