#include "models/operators/source/record/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <csignal>
#include <cstring>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/operators/source/build/cache.h"
#include "models/operators/source/build/compile.h"
#include "models/operators/source/record/decoding.h"
#include "models/operators/source/record/implied_order.h"
#include "models/operators/source/record/listener.h"

namespace cubesim::ascendc {
namespace {

namespace fs = std::filesystem;

// The program gets copies, so that it cannot change the user's files. It finds them under input/ too.
void copy_inputs(const fs::path& from, const fs::path& to, const SourceMap& scenario) {
  try {
    std::int64_t bytes = 0;
    for (fs::recursive_directory_iterator entry(from), end; entry != end; ++entry) {
      const fs::path target = to / entry->path().lexically_relative(from);
      if (entry->is_directory() && fs::equivalent(*entry, cache_folder())) {
        entry.disable_recursion_pending();
      } else if (entry->is_directory()) {
        fs::create_directory(target);
      } else if (entry->is_regular_file()) {
        if ((bytes += static_cast<std::int64_t>(entry->file_size())) >> 20 > limit_value(Limit::kSourceMib))
          refuse_over_limit(Limit::kSourceMib, scenario.find("source.inputs"), "source.inputs",
                            "the folder is too large to copy");
        fs::copy_file(*entry, target);
      }
    }
    if (!fs::exists(to / "input")) fs::create_directory_symlink(".", to / "input");
  } catch (const fs::filesystem_error& error) {
    scenario.refuse(
        "source.inputs",
        fmt::format("cannot copy {}: {}", in_quotes(error.path1().string()), lower_case(error.code().message())),
        "Check the folder");
  }
}

std::string last_words(const Ending& ending) {
  constexpr std::size_t kMostShown = 600;
  std::string text = boost::trim_copy(ending.output);
  if (text.empty()) return "It printed nothing";
  if (text.size() > kMostShown) text = "..." + text.substr(text.size() - kMostShown);
  return "It printed:\n  " + boost::replace_all_copy(printable(text), "\n", "\n  ");
}

// Values are not computed, so after a launch the program's own check of them fails, and its status means nothing.
void judge(const Ending& ending, Heard& heard) {
  const Location& place = heard.last_call;
  const char* after = place.line > 0 ? " after this call" : "";
  if (ending.exceeded == Limit::kSourceSeconds && ending.was_hurried) {
    heard.warnings.emplace_back(
        "The program was stopped while it worked on its results, so any later launch is missing. "
        "CUBESIM_MAX_SOURCE_SECONDS gives it longer.");
    return;
  }
  if (ending.exceeded) {
    refuse_over_limit(
        *ending.exceeded, place, "",
        fmt::format("the program {}{}", ending.exceeded == Limit::kSourceMib ? "took too much memory" : "did not end",
                    after));
  }
  const bool has_launched = !heard.order.empty() && !heard.is_in_a_launch;
  if (has_launched && (ending.signal == SIGABRT || (ending.signal != 0 && ending.was_hurried))) {
    heard.warnings.emplace_back(
        "The program crashed, probably at a check of its results. Any launch after that is missing.");
  } else if (ending.signal != 0) {
    throw InputError(place, "", fmt::format("the program crashed{}: {}", after, lower_case(strsignal(ending.signal))),
                     last_words(ending));
  } else if (heard.is_in_a_launch) {
    throw InputError(place, "", "the program exited inside a kernel", last_words(ending));
  } else if (!has_launched && ending.status == Ending::kNotStarted && ending.output.empty()) {
    throw InputError({cache_folder()}, "", "cannot run a program from this folder", "Set CUBESIM_CACHE_DIR to another");
  } else if (!has_launched) {
    throw InputError(place, "", fmt::format("the program launched no kernel, and ended with status {}", ending.status),
                     "If it needs a command line or files, set source.args or source.inputs. " + last_words(ending));
  }
}

Heard run_program(const fs::path& path, const SourceSpec& spec, const Chip& chip, const wire::ChipFacts& facts,
                  LineTable& lines, const Heard* of_aics, const SourceMap& scenario) {
  const Scratch folder;
  if (spec.inputs) copy_inputs(*spec.inputs, folder.path(), scenario);
  std::vector<std::string> words = spec.args;
  words.insert(words.begin(), path);
  ChildProcess program(words, folder.path(), ChildProcess::Role::kProgram);
  Heard heard = Listener(program, chip, facts, lines, of_aics).listen();
  judge(program.finish(), heard);
  return heard;
}

// With a run for each kind of core, a launch is the pair of their drafts.
std::vector<Launch> different_launches(const std::vector<Heard>& runs) {
  const Heard& first = runs.front();
  const Heard& last = runs.back();
  expect_sound(first.order.size() == last.order.size());
  std::vector<Launch> launches;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> known;
  for (std::size_t turn = 0; turn < first.order.size(); ++turn) {
    const auto [entry, is_new] = known.try_emplace({first.order[turn], last.order[turn]}, launches.size());
    if (is_new) {
      Draft draft = first.drafts[first.order[turn]];
      const Draft& of_aivs = last.drafts[last.order[turn]];
      expect_sound(draft.launch.blocks.size() == of_aivs.launch.blocks.size());
      if (runs.size() > 1) draft.absorb(of_aivs);
      launches.push_back(std::move(draft).finished());
    }
    ++launches[entry->second].times;
  }
  return launches;
}

bool does_work(const Call& call) {
  const auto* instruction = std::get_if<Instruction>(&call.what);
  if (instruction != nullptr)
    return std::visit(
        [](const auto& op) {
          return requires { op.target; }
          || requires { op.accumulate; };
        },
        *instruction);
  return std::holds_alternative<wire::ScalarAccesses>(call.what) ||
         (call.product() != nullptr && call.product()->m > 0);
}

}  // namespace

wire::ChipFacts facts_of(const Chip& chip) {
  wire::ChipFacts facts{
      {}, chip.l2_size.count, chip.hbm_size.count, chip.aics, chip.aivs, chip.has_vector_registers ? 3510 : 2201, 1, 1};
  for (const Buffer buffer : kBuffers) facts.memory_size[static_cast<int>(buffer)] = chip.buffer_size[buffer].count;
  return facts;
}

Recording record(const SourceSpec& spec, const Chip& chip, const SourceMap& scenario) {
  Recording recording{facts_of(chip)};
  const Built built = compile(spec, recording.facts.architecture, scenario);
  recording.warnings = built.warnings;
  LineTable lines(spec.file, kit_folder());
  try {
    std::vector<Heard> runs;
    for (const fs::path& program : built.programs) {
      wire::ChipFacts facts = recording.facts;
      if (built.programs.size() > 1) (runs.empty() ? facts.records_aivs : facts.records_aics) = 0;
      runs.push_back(run_program(program, spec, chip, facts, lines, runs.empty() ? nullptr : &runs.front(), scenario));
      for (const std::string& warning : runs.back().warnings) {
        if (std::ranges::count(recording.warnings, warning) == 0) recording.warnings.push_back(warning);
      }
    }
    recording.launches = different_launches(runs);
    for (Launch& launch : recording.launches) add_implied_order(launch, lines, !chip.has_vector_registers);
  } catch (const GarbledRecord&) {
    throw InputError(
        {shown_path(spec.file)}, "", "the record of the program's calls makes no sense",
        "Look for a write past the end of an array, or a call with a position or a pipe that it cannot take");
  }
  for (const Launch& launch : recording.launches) {
    if (std::ranges::none_of(launch.calls, does_work))
      recording.warnings.push_back(
          launch.name +
          " moves and computes nothing. Check its arguments, its source.inputs, and which kind of core it is for.");
  }
  recording.source = lines.source();
  return recording;
}

}  // namespace cubesim::ascendc
