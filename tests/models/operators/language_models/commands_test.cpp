// What import, expand, advice and tune ask of the two families.
#include <gmock/gmock.h>

#include "models/operators/attention/operator.h"
#include "models/operators/vector/operator.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "sim/studies/advice.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Self>
typename Self::Spec recognised(const std::string& type, std::string_view inputs, std::string_view outputs) {
  constexpr std::string_view kTypes = "DT_BF16;DT_BF16;DT_BF16;DT_BF16";
  EXPECT_TRUE(Self::importer().claims(type));
  const auto launch =
      Self::importer().recognise({type, {inputs, kTypes}, {outputs, kTypes}}, builtin_platform("910B2"));
  return dynamic_cast<const Self&>(*launch.workload).spec();
}

TEST(VectorRows, GiveTheirOperatorShapesAndAxes) {
  EXPECT_THAT(recognised<VectorOperator>("mul", "12,64;", "12,64").other.value(), ElementsAre(1));
  EXPECT_THAT(recognised<VectorOperator>("reducesum", "2,3,5,7;2", "2,1,1,7").shape, ElementsAre(2, 15, 7));
  EXPECT_THAT(recognised<VectorOperator>("transpose", "4,3,10,5;4", "10,4,3,5").perm.value(), ElementsAre(2, 0, 1, 3));
  EXPECT_THAT(recognised<VectorOperator>("transpose", "2,8,8;3", "2,8,8").perm.value(), ElementsAre(0, 2, 1));
  EXPECT_THAT(recognised<VectorOperator>("layernormv3", "6,4,8;4,8;4,8", "6,4,8").shape, ElementsAre(6, 32));
  EXPECT_THROW(recognised<VectorOperator>("reducesum", "2,3,5;2", "3"), UnusableRow);
  EXPECT_FALSE(VectorOperator::importer().claims("RmsNormGrad"));
}

TEST(AttentionRows, GiveTheirHeadsAndLengthsOrAreRefused) {
  const AttentionSpec training =
      recognised<AttentionOperator>("flashattentionscore", "512,2,1024;512,2,256;512,2,256;;;;2048,2048", "2,8,512,8");
  EXPECT_EQ(AttentionOperator(training).headline(), "attention 2x512x512, 8/2 heads of 128");
  EXPECT_TRUE(training.causal);
  const AttentionSpec decode =
      recognised<AttentionOperator>("fusedinferattentionscore", "4,1,32,64;4,900,8,64;4,900,8,64", "4,1,32,64");
  EXPECT_EQ(AttentionOperator(decode).headline(), "attention 4x1x900, 32/8 heads of 64");
  EXPECT_EQ(decode.layout, AttentionLayout::kBsnd);
  EXPECT_THROW(recognised<AttentionOperator>("increflashattention", "4,32,1,64;99,8,128,64;99,8,128,64", ""),
               UnusableRow);
}

const std::array<std::string, 3> kSmallScenarios{
    "{chip: 910B2, vector: {op: layer_norm, shape: [6, 300], cores: 2}}",
    "{chip: 910B2, attention: {q_len: 64, kv_len: 300, q_heads: 2, head_dim: 64, causal: true, cores: 1}}",
    "{chip: 950PR, attention: {q_len: 1, kv_len: 1024, q_heads: 1, head_dim: 64, cores: 3}}"};

TEST(BothFamilies, ExpandToKernelsThatTakeTheSameTime) {
  for (const std::string& text : kSmallScenarios) {
    const Plan planned = plan(parse_scenario(text));
    EXPECT_EQ(simulate(expanded(planned)).duration(), simulate(planned).duration()) << text;
  }
}

TEST(BothFamilies, SearchOnlyWhatIsLeftOpenAndBeginWithTheLibrarysChoice) {
  for (const std::string& text : kSmallScenarios) {
    const Scenario scenario = parse_scenario(text);
    const auto space = scenario.workload->search_space(scenario.chip, scenario.source);
    const std::string label = plan(scenario).scenario.workload->label();
    EXPECT_EQ(space->candidate(0).value().identity, label);
    EXPECT_THAT(space->candidate(3).value().identity,
                testing::AllOf(testing::Ne(label), testing::StartsWith(label.substr(0, 8))));
  }
}

TEST(BothFamilies, AdviseWhatTheirExamplesSay) {
  for (const auto& [example, setting] : {std::pair{"attention", "attention.drain=false"}, {"rms-norm", "vector."}}) {
    ScenarioDocument document = read_documents(source_path(std::string("scenarios/") + example + ".yaml")).at(0);
    if (example == std::string("attention"))
      document = document.with("attention.q_len", "256", "--set").with("attention.cores", "4", "--set");
    const Advice advice = advise(document, simulate(document.scenario()), {.workers = 1});
    EXPECT_GT(advice.trials.at(0).gain, 0.03);
    EXPECT_THAT(advice.trials.at(0).settings, testing::Contains(HasSubstr(setting)));
  }
}

}  // namespace
}  // namespace cubesim
