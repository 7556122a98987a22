#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "models/operators/attention/operator.h"
#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/models/operators/language_models/drawing.h"
#include "tests/models/operators/language_models/provenance.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::HasSubstr;

Plan attention_plan(const std::string& keys, const std::string& chip = "910B2") {
  return plan(parse_scenario(fmt::format("{{chip: {}, attention: {{{}}}}}", chip, keys)));
}

const AttentionSpec& attention_spec(const Plan& planned) {
  return dynamic_cast<const AttentionOperator&>(*planned.scenario.workload).spec();
}

Plan drawn_attention(Drawing& draw) {
  std::vector<std::int64_t> q_len, kv_len;
  for (std::int64_t left = draw.up_to(2); left > 0; --left) {
    q_len.push_back(draw.one_of({1, 1, 3, 21}));
    kv_len.push_back(q_len.back() + draw.one_of({0, 30, 70}));
  }
  const std::int64_t kv_heads = draw.up_to(2);
  std::string keys = fmt::format("q_len: [{}], kv_len: [{}], kv_heads: {}, q_heads: {}", fmt::join(q_len, ", "),
                                 fmt::join(kv_len, ", "), kv_heads, kv_heads * draw.one_of({1, 3}));
  keys +=
      draw.one_of({", head_dim: 64", ", head_dim: 40, v_dim: 24", ", head_dim: 320, rope_dim: 16, shared_kv: true"});
  keys += draw.one_of({"", "", "", ", dtype: fp32", ", kv_dtype: int8"});
  keys += draw.maybe("causal", {true});
  keys += draw.maybe("layout", {"bsnd"});
  keys += draw.maybe("page_size", {16, 24});
  keys += draw.maybe("block_rows", {16});
  keys += draw.maybe("block_keys", {32, 48});
  keys += draw.maybe("stages", {1, 2, 4});
  keys += draw.maybe("drain", {false, true});
  keys += draw.maybe("dealing", {"round_robin", "runs", "split_runs"});
  keys += draw.maybe("kv_split", {1, 2});
  keys += fmt::format(", cores: {}", draw.up_to(3));
  return attention_plan(keys, draw.one_of({"910B2", "950PR", "{base: 910B2, ub_kib: 48, aivs: 24}", "950PR"}));
}

// The row of a head and a token, in a tensor whose sequence begins at `first` and lies in pages.
std::int64_t row_in(const AttentionSpec& spec, std::int64_t first, std::int64_t page, std::int64_t heads,
                    std::int64_t head, std::int64_t token) {
  if (spec.layout == AttentionLayout::kBsnd) return (first + token) * heads + head;
  return (first + token / page * page) * heads + head * page + token % page;
}

// Each row of the output comes from its query and from every key and value that it may see, and from no other head's.
void expect_right_sources(const Plan& planned) {
  const AttentionSpec& spec = attention_spec(planned);
  const std::int64_t v_dim = spec.v_dim.value_or(spec.head_dim), kv_heads = spec.kv_heads.value_or(spec.q_heads);
  const Provenance data(planned.workload, {{"q", spec.head_dim},
                                           {"k", spec.head_dim},
                                           {"v", v_dim},
                                           {"q_rope", spec.rope_dim},
                                           {"k_rope", spec.rope_dim},
                                           {"mask", 2048 * 2048}});
  ASSERT_TRUE(data.is_written_once("o"));
  const auto cached =
      those_that_hold<std::string>({{true, "k"}, {!spec.shared_kv, "v"}, {spec.rope_dim > 0, "k_rope"}});
  std::int64_t first_query = 0, first_key = 0;
  for (std::size_t sequence = 0; sequence < spec.q_len.size(); ++sequence) {
    const std::int64_t queries = spec.q_len[sequence], keys = spec.kv_len.value()[sequence];
    for (std::int64_t place = 0; place < queries * spec.q_heads; place += 1 + place / 8) {
      const std::int64_t head = place % spec.q_heads, token = place / spec.q_heads;
      const std::int64_t row = row_in(spec, first_query, queries, spec.q_heads, head, token);
      const std::int64_t element = row * v_dim + place * 37 % v_dim;
      ASSERT_TRUE(data.sources("o", element, "q")[row]);
      ASSERT_TRUE(spec.rope_dim == 0 || data.sources("o", element, "q_rope")[row]);
      for (const std::string& tensor : cached) {
        Provenance::Atoms used = data.sources("o", element, tensor);
        for (std::int64_t key = 0; key < keys; ++key) {
          const bool was_used = used.test_set(
              row_in(spec, first_key, spec.page_size.value_or(keys), kv_heads, head * kv_heads / spec.q_heads, key),
              false);
          ASSERT_TRUE(was_used || (spec.causal && key > token + keys - queries)) << tensor;
        }
        ASSERT_TRUE(used.none()) << tensor;
      }
    }
    first_query += queries;
    first_key += round_up(keys, spec.page_size.value_or(1));
  }
}

TEST(AttentionData, EachRowComesFromItsQueryAndTheKeysOfItsHead) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Drawing draw(seed);
    SCOPED_TRACE(seed);
    const Plan planned = drawn_attention(draw);
    expect_sound(planned);
    expect_right_sources(planned);
  }
}

TEST(AttentionData, TheLibrarysBlocksAreSoundToo) {
  for (const std::string chip : {"910B2", "950PR"}) {
    for (const std::string keys :
         {"q_len: 200, kv_len: 700, q_heads: 1, head_dim: 128, causal: true, cores: 1",
          "q_len: 1, kv_len: 600, q_heads: 1, head_dim: 256, kv_split: 2, block_keys: 32",
          "q_len: 2, kv_len: 600, q_heads: 128, kv_heads: 1, head_dim: 512, rope_dim: 64, cores: 2"}) {
      SCOPED_TRACE(fmt::format("{} on {}", keys, chip));
      const Plan planned = attention_plan(keys, chip);
      expect_sound(planned);
      expect_right_sources(planned);
    }
  }
}

Cycles cube_work_of(const Result& result) {
  Cycles work;
  for (const CoreCounters& core : result.counters.cores) work += core.cube_work;
  return work;
}

TEST(Attention, ABlockOnA2MovesWhatTheVendorsKernelDoes) {
  const Result block = simulate(attention_plan("q_len: 128, kv_len: 512, q_heads: 1, head_dim: 128"));
  EXPECT_EQ(cube_work_of(block), Cycles{4096});
  EXPECT_EQ(block.summary["gm_to_l1_bytes"], (32 + 128 + 128 + 128) * 1024);  // Q, K, V and P.
  EXPECT_EQ(block.summary["gm_to_ub_bytes"], (256 + 64) * 1024);              // S and the partial O.
}

TEST(Attention, OnThe950OnlyTheInputsAndTheOutputTouchGm) {
  const Result block = simulate(attention_plan("q_len: 128, kv_len: 512, q_heads: 1, head_dim: 128", "950PR"));
  Bytes read, written;
  for (const CoreCounters& core : block.counters.cores) {
    read += core.gm_read;
    written += core.gm_written;
  }
  EXPECT_EQ(read, 32_KiB + 128_KiB * 2);
  EXPECT_EQ(written, 32_KiB);
}

TEST(Attention, CausalSkipsWhatIsAboveTheDiagonalAndGroupedHeadsReadTheirKeysOnce) {
  EXPECT_EQ(cube_work_of(simulate(attention_plan("q_len: 512, q_heads: 1, head_dim: 128, causal: true"))),
            Cycles{(1 + 2 + 3 + 4) * 1024});
  EXPECT_EQ(simulate(attention_plan("q_len: 1, kv_len: 512, q_heads: 8, kv_heads: 1, head_dim: 128", "950PR"))
                .summary["gm_to_l1_bytes"],
            (8 + 2 * 512) * 256);
}

TEST(Attention, FewTasksSplitTheirKeysAndGainByIt) {
  const std::string decode = "q_len: 1, kv_len: 32768, q_heads: 8, kv_heads: 2, head_dim: 128, page_size: 128";
  EXPECT_EQ(attention_spec(attention_plan(decode)).kv_split, 24 / 2);
  EXPECT_EQ(attention_spec(attention_plan(decode + ", batch: 5")).kv_split, 1);
  EXPECT_LT(simulate(attention_plan(decode)).duration() * 2,
            simulate(attention_plan(decode + ", kv_split: 1")).duration());
}

TEST(Attention, BadInputIsRefusedWithItsCause) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"kv_heads: 3", "attention.kv_heads: 3 heads of K and V do not divide 8"},
           {"batch: 3, kv_len: [5, 6]", "2 lengths for 3 sequences"},
           {"kv_len: 8, causal: true", "would see none"},
           {"shared_kv: true, v_dim: 256", "V is a part of K"},
           {"kv_dtype: fp32", "does not go with a Q of fp16"},
           {"kv_dtype: fp8", "does not take fp8"},
           {"on_chip: true", "no paths"},
           {"block_keys: 100", "Use 112"},
           {"block_rows: 64, block_keys: 8192", "of L1"},
           {"stages: 5", "from 1 to 4"},
           {"kv_len: 16000000, batch: 2000", "HBM"},
           {"kv_len: []", "empty"}}) {
    EXPECT_THAT(input_error_of([&given = keys] { attention_plan("q_len: 64, q_heads: 8, head_dim: 128, " + given); }),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace cubesim
