// Whatever keys a scenario combines, it runs or is refused.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <string>

#include "models/operators/family.h"
#include "models/scenario/document.h"
#include "models/scenario/keys.h"
#include "models/scenario/plan.h"
#include "models/scenario/writer.h"
#include "tests/support/scratch_folder.h"

namespace cubesim {
namespace {

// Draws from the table of keys, so that a new key or family is tried without a word here.
class KeyDice {
 public:
  KeyDice(std::uint64_t seed, int largest) : engine_(seed), largest_(largest) {}

  std::string scenario() {
    const Family& family = *families()[one_in(4) ? below(families().size()) : 0];
    rarity_ = pick({3, 6, 12});
    nlohmann::json document{{"chip", pick({"910B1", "910B4", "950PR"})}, {"measured", {{"task_duration_us", 20}}}};
    for (const Key& key : all_keys()) {
      const bool is_own = std::ranges::count(family.keys, key.path, &Key::path) > 0;
      const bool is_common = key.path == "l2" || key.path.starts_with("measured.");
      if (!is_own && !(is_common && one_in(3))) continue;
      const bool is_section = !keys_at(key.path).empty() && key.binding.form.words.empty();
      if (is_section || (!key.is_required() && key.path != family.name && !one_in(rarity_ * (key.stage == 0 ? 2 : 1))))
        continue;
      nlohmann::json* place = &document;
      for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
        end = key.path.find('.', begin);
        if (!place->is_object()) *place = nlohmann::json::object();
        place = &(*place)[key.path.substr(begin, end - begin)];
      }
      *place = value(key);
    }
    return document.dump();
  }

 private:
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool one_in(int chances) { return below(static_cast<std::size_t>(chances)) == 0; }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return std::data(values)[below(values.size())];
  }
  int size() {
    const auto up_to = [&](int most) { return 1 + static_cast<int>(below(static_cast<std::size_t>(most))); };
    return pick({up_to(largest_), 16 * up_to(4), 32 << up_to(3), 32 * up_to(largest_ / 32)});
  }

  nlohmann::json value(const Key& key) {
    const Form& form = key.binding.form;
    if (!form.words.empty()) return std::string(form.words[below(form.words.size())]);
    if (form.type == "string") return "aic(1) { scalar(10) }";
    if (form.type == "object") return nlohmann::json::object();
    if (form.axes.empty()) return key.is_required() || one_in(12) ? size() : pick({1, 2, 2, 3, 4, 4, 6, 8, 16});
    nlohmann::json sizes;
    for (std::size_t axis = 0; axis < form.axes.size(); ++axis) sizes.push_back(one_in(12) ? pick({1, 2, 3}) : size());
    return sizes;
  }

  std::mt19937_64 engine_;
  int largest_;
  int rarity_ = 1;
};

// Empty if the scenario is refused.
std::optional<Plan> plan_if_accepted(const std::string& text) {
  try {
    return plan(parse_scenario(text));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

TEST(RandomKeys, ArePlannedOrRefusedAndWhatIsChosenStaysChosen) {
  int accepted = 0;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    const std::string text = KeyDice(seed, 8192).scenario();
    SCOPED_TRACE(text);
    const std::optional<Plan> planned = plan_if_accepted(text);
    if (!planned) continue;
    const std::string resolved = to_yaml(planned->scenario);
    ASSERT_EQ(to_yaml(plan(parse_scenario(resolved)).scenario), resolved);
    ++accepted;
  }
  EXPECT_GT(accepted, 400);
}

TEST(RandomKeysSlow, GoThroughEveryCommandOrAreRefusedByEach) {
  constexpr int kAccepted = 24;
  constexpr int kRefused = 4;
  constexpr std::int64_t kMostInstructions = 2'000'000;  // Longer kernels take minutes, and `expand` has a limit.
  const ScratchFolder folder;
  int accepted = 0;
  int refused = 0;
  for (std::uint64_t seed = 0; accepted < kAccepted; ++seed) {
    const std::string text = KeyDice(seed, 320).scenario();
    const std::optional<Plan> planned = plan_if_accepted(text);
    const bool runs = planned.has_value();
    if (planned ? planned->workload.estimated_instructions > kMostInstructions : refused == kRefused) continue;
    ++(runs ? accepted : refused);
    SCOPED_TRACE(text);
    folder.write("s.yaml", text);
    const auto output = [&](const std::string& command, bool may_refuse = false) {
      const ShellOutcome outcome = folder.run("cubesim " + command);
      EXPECT_TRUE(outcome.status == (runs ? 0 : 2) || (may_refuse && outcome.status == 2))
          << command << " ends with " << outcome.status << "\n"
          << outcome.err;
      return nlohmann::json::parse(outcome.out, nullptr, false);
    };
    const bool is_matmul = text.find("\"matmul\"") != std::string::npos;
    const nlohmann::json result = output("run s.yaml --advise --jobs 1 --json - --html r.html --trace t.json");
    output("expand s.yaml --out e.yaml");
    const nlohmann::json best =
        output("tune s.yaml --trials 4 --jobs 1 --json - --out b.yaml --html t.html", !is_matmul);
    output("compare s.yaml s.yaml");
    output("sweep s.yaml --vary l2=cold,warm --jobs 1", !runs);
    output("validate s.yaml --jobs 1");
    if (!runs) continue;
    EXPECT_EQ(output("run e.yaml --json -").at("summary"), result.at("summary"));
    if (is_matmul) {
      EXPECT_EQ(output("run b.yaml --json -").at("summary"), best.at(0).at("summary"));
    }
  }
}

}  // namespace
}  // namespace cubesim
