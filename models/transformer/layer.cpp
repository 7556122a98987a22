#include "models/transformer/layer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "models/input/yaml_writer.h"
#include "models/scenario/chip_file.h"

namespace cubesim {
namespace {

std::string part_of(const std::string& step) { return fmt::format("{{part_of: {}}}", step); }

// Each function adds steps, and returns the name of the one that gives the result.
class LayerWriter {
 public:
  LayerWriter(const ModelConfig& model, const LayerOptions& options)
      : model_(model),
        options_(options),
        weights_(options.weights.value_or(model.dtype == DType::kFp16 ? Weights::kFp16 : Weights::kBf16)),
        dtype_(weights_ == Weights::kBf16 || weights_ == Weights::kFp16 ? word(weights_) : name_of(model.dtype)),
        rows_(options.batch * options.tokens),
        heads_(share_of(model.heads, "heads")) {}

  std::string steps() && {
    const std::string normed = norm("attn_norm", "");
    const std::string attended =
        all_reduce("attn_all_reduce", model_.latent ? latent_attention(normed, *model_.latent) : attention(normed));
    const std::string input =
        norm("mlp_norm", fmt::format("[{}, {}{}]", attended, normed, model_.has_layer_norm ? "_add" : ".sum"));
    all_reduce("mlp_all_reduce",
               model_.experts ? experts(input, *model_.experts) : feed_forward("", input, model_.width));
    return std::move(text_);
  }

  static std::string_view word(Weights weights) { return kWeightNames[static_cast<std::size_t>(weights)]; }
  [[nodiscard]] Weights weights() const { return weights_; }

 private:
  [[nodiscard]] std::int64_t share_of(std::int64_t count, std::string_view what) const {
    if (count % options_.chips == 0) return count / options_.chips;
    throw InputError({"--tp"}, "", fmt::format("{} chips cannot share {} {} evenly", options_.chips, count, what),
                     fmt::format("Use a divisor of {}", count));
  }

  void comment(std::string_view line) { text_ += fmt::format("  # {}\n", line); }

  std::string add(const std::string& name, const std::string& keys, const std::string& input) {
    text_ += fmt::format("  - {{name: {}, {}{}}}\n", name, keys, input.empty() ? "" : ", input: " + input);
    return name;
  }

  std::string vector(const std::string& name, std::string_view op, const std::vector<std::int64_t>& shape,
                     const std::string& input, std::string_view more = "") {
    return add(name,
               fmt::format("vector: {{op: {}, shape: [{}], dtype: {}{}}}", op, fmt::join(shape, ", "), dtype_, more),
               input);
  }

  // With the sum of the residual.
  std::string norm(const std::string& name, const std::string& inputs) {
    const std::vector shape{rows_, model_.hidden};
    if (!model_.has_layer_norm) return vector(name, "add_rms_norm", shape, inputs);
    return vector(name, "layer_norm", shape, vector(name + "_add", "add", shape, inputs));
  }

  std::string quantised(const std::string& name, std::int64_t rows, std::int64_t columns, const std::string& input) {
    if (weights_ != Weights::kInt8 && weights_ != Weights::kFp8) return input;
    return vector(name + "_quant", "dynamic_quant", {rows, columns}, input,
                  fmt::format(", out_dtype: {}", word(weights_)));
  }

  // A linear layer stores its weights as [n, k], and experts and int8 weights are stored as [k, n].
  [[nodiscard]] std::string operands(Weights weights, bool of_experts) const {
    const std::string_view turned = of_experts ? "" : ", transpose: true";
    switch (weights) {
      case Weights::kInt8:
        return fmt::format("a: int8, b: {{dtype: int8, format: nz}}, c: {}, scale: channel_token", dtype_);
      case Weights::kFp8:
        return fmt::format("a: fp8, b: {{dtype: fp8{}}}, c: {}, scale: channel_token", turned, dtype_);
      case Weights::kInt8Only:
        return fmt::format("a: {0}, b: {{dtype: int8{1}}}, c: {0}, scale: channel", dtype_, turned);
      case Weights::kInt4Only:
        return fmt::format("a: {0}, b: int4, c: {0}, scale: block, scale_block: [128, 1]", dtype_);
      default:
        return of_experts ? fmt::format("a: {0}, b: {0}", dtype_)
                          : fmt::format("a: {0}, b: {{dtype: {0}{1}}}", dtype_, turned);
    }
  }

  std::string product(const std::string& name, std::string_view family, const std::string& keys,
                      const std::string& input) {
    return add(name, fmt::format("{}: {{{}}}, schedule: {{template: library}}", family, keys), input);
  }

  std::string linear(const std::string& name, std::int64_t rows, std::int64_t n, std::int64_t k,
                     const std::string& input) {
    return product(name, "matmul", fmt::format("m: {}, n: {}, k: {}, {}", rows, n, k, operands(weights_, false)),
                   quantised(name, rows, k, input));
  }

  std::string activation(const std::string& name, std::int64_t rows, std::int64_t columns, const std::string& input) {
    return vector(name, model_.is_gated ? "swiglu" : "gelu", {rows, columns}, input);
  }

  std::string rope(std::int64_t heads, std::int64_t columns, const std::string& input) {
    comment("The rotary embedding, as one product with a table.");
    return vector("rope", "mul", {rows_, heads, columns}, input, fmt::format(", other: [{}, 1, {}]", rows_, columns));
  }

  [[nodiscard]] bool reads_a_cache() const { return options_.context > options_.tokens; }

  std::string attend(const std::string& heads, bool is_paged, const std::string& input) {
    const std::int64_t context =
        std::min(options_.context, std::max(options_.tokens, model_.window.value_or(options_.context)));
    if (context < options_.context) comment("The sliding window shortens the context.");
    return add(
        "attention",
        fmt::format("attention: {{batch: {}, q_len: {}, kv_len: {}, q_heads: {}, {}, dtype: {}{}{}, layout: bsnd}}",
                    options_.batch, options_.tokens, context, heads_, heads, dtype_,
                    options_.tokens > 1 ? ", causal: true" : "", is_paged ? ", page_size: 128" : ""),
        input);
  }

  std::string attention(const std::string& input) {
    const std::int64_t dim = model_.head_dim;
    const bool is_copied = options_.chips > model_.kv_heads && options_.chips % model_.kv_heads == 0;
    const std::int64_t kv_heads = is_copied ? 1 : share_of(model_.kv_heads, "KV heads");
    const std::string qkv = linear("qkv", rows_, (heads_ + 2 * kv_heads) * dim, model_.hidden, input);
    std::string q = qkv;
    if (model_.norms_heads) q = vector("qk_norm", "rms_norm", {rows_, heads_ + kv_heads, dim}, part_of(qkv));
    if (model_.has_rope) q = rope(heads_ + kv_heads, dim, q == qkv ? part_of(q) : q);
    const std::string stored = vector("kv_store", "copy", {rows_, 2 * kv_heads * dim}, part_of(qkv));
    const std::string inputs =
        reads_a_cache() ? part_of(q) : fmt::format("[{}, {}, {}]", part_of(q), part_of(qkv), part_of(stored));
    return linear("out", rows_, model_.hidden, heads_ * dim,
                  attend(fmt::format("kv_heads: {}, head_dim: {}", kv_heads, dim), reads_a_cache(), inputs));
  }

  std::string latent_attention(const std::string& input, const LatentAttention& latent) {
    constexpr std::int64_t kMostTokensAbsorbed = 16;
    const std::int64_t cached = latent.kv_rank + latent.rope_dim;
    const std::int64_t dim = latent.plain_dim + latent.rope_dim;
    const std::string down = linear("qkv_down", rows_, latent.q_rank + cached, model_.hidden, input);
    const std::string q = latent.q_rank == 0
                              ? linear("q", rows_, heads_ * dim, model_.hidden, input)
                              : linear("q_up", rows_, heads_ * dim, latent.q_rank,
                                       vector("q_norm", "rms_norm", {rows_, latent.q_rank}, part_of(down)));
    const std::string kv = vector("kv_norm", "rms_norm", {rows_, latent.kv_rank}, part_of(down));
    rope(heads_, latent.rope_dim, part_of(q));
    vector("kv_store", "copy", {rows_, cached}, part_of(down));
    std::string result;
    if (reads_a_cache() && options_.tokens <= kMostTokensAbsorbed) {
      comment("Decoding folds the up-projections of K and V into Q and the result, and attends to the cache as it is.");
      const auto by_head = [&](const std::string& name, std::int64_t n, std::int64_t k, const std::string& from) {
        return product(name, "matmul",
                       fmt::format("batch: {}, m: {}, n: {}, k: {}, a: {}", heads_, rows_, n, k, dtype_), from);
      };
      result = attend(
          fmt::format("kv_heads: 1, head_dim: {}, rope_dim: {}, shared_kv: true", latent.kv_rank, latent.rope_dim),
          true, by_head("k_up", latent.kv_rank, latent.plain_dim, part_of(q)));
      result = by_head("v_up", latent.v_dim, latent.kv_rank, result);
    } else {
      const std::string up =
          linear("kv_up", options_.batch * options_.context, heads_ * (latent.plain_dim + latent.v_dim), latent.kv_rank,
                 reads_a_cache() ? "" : kv);
      result = attend(fmt::format("head_dim: {}, v_dim: {}", dim, latent.v_dim), false,
                      fmt::format("[{}, null, {}]", q, part_of(up)));
    }
    return linear("out", rows_, model_.hidden, heads_ * latent.v_dim, result);
  }

  [[nodiscard]] std::int64_t with_gate(std::int64_t width) const { return model_.is_gated ? 2 * width : width; }

  std::string feed_forward(const std::string& prefix, const std::string& input, std::int64_t whole_width) {
    const std::int64_t width = share_of(whole_width, "feed-forward columns");
    const std::string up = linear(prefix + "up", rows_, with_gate(width), model_.hidden, input);
    return linear(prefix + "down", rows_, model_.hidden, width,
                  activation(prefix + "act", rows_, with_gate(width), up));
  }

  std::string experts(const std::string& input, const Experts& all) {
    const bool splits = options_.splits_experts;
    const std::int64_t here = splits ? share_of(all.count, "experts") : all.count;
    const std::int64_t width = splits ? all.width : share_of(all.width, "columns of an expert");
    const std::int64_t rows = ceil_div(rows_ * all.per_token, all.count / here);
    const double passed_over = std::pow(1 - static_cast<double>(all.per_token) / static_cast<double>(all.count), rows_);
    const auto busy = std::clamp<std::int64_t>(std::llround(static_cast<double>(here) * (1 - passed_over)), 1, rows);
    const auto grouped = [&](const std::string& name, std::int64_t n, std::int64_t k, const std::string& from) {
      return product(
          name, "grouped_matmul",
          fmt::format("rows: {{groups: {}, total: {}}}, n: {}, k: {}, {}", busy, rows, n, k, operands(weights_, true)),
          quantised(name, rows, k, from));
    };
    const std::string router = product(
        "router", "matmul",
        fmt::format("m: {}, n: {}, k: {}, {}", rows_, all.count, model_.hidden, operands(Weights::kBf16, false)),
        input);
    comment("Choosing the experts, sorting the rows and summing them again, each as the nearest plain operator.");
    vector("gate", "softmax", {rows_, all.count}, router);
    const std::string sorted = vector("dispatch", "copy", {rows, model_.hidden}, "");
    comment(fmt::format(
        "Routed at random, the tokens reach {} of this chip's {} experts on average. They share the rows evenly.", busy,
        here));
    const std::string up = grouped("experts_up", with_gate(width), model_.hidden, sorted);
    const std::string down =
        grouped("experts_down", model_.hidden, width, activation("experts_act", rows, with_gate(width), up));
    const std::int64_t each = std::max<std::int64_t>(1, rows / rows_);
    const std::string summed = vector("combine", "reduce_sum", {std::min(rows, rows_), each, model_.hidden},
                                      rows % rows_ == 0 || rows < rows_ ? down : part_of(down), ", axis: 1");
    std::string routed = rows < rows_ ? "null" : summed;  // Not every token has an expert here.
    if (all.shared_width == 0) return routed;
    const std::string shared = feed_forward("shared_", input, all.shared_width);
    return vector("shared_add", "add", {rows_, model_.hidden}, fmt::format("[{}, {}]", shared, routed));
  }

  // The guess is a ring, in which each chip sends all but its own share twice.
  std::string all_reduce(const std::string& name, const std::string& input) {
    constexpr double kLatencyUs = 15;
    constexpr double kBytesPerUs = 100e3;
    if (options_.chips == 1) return input;
    const auto chips = static_cast<double>(options_.chips);
    const double bytes = 2 * static_cast<double>(rows_) * static_cast<double>(model_.hidden);
    const double guess = kLatencyUs + 2 * (chips - 1) / chips * bytes / kBytesPerUs;
    comment(options_.collective
                ? "NOT SIMULATED: the time is from --collective-us."
                : fmt::format("NOT SIMULATED: a guess for {:.0f} B, at {:g} us and {:g} GB/s. Put in your own time.",
                              bytes, kLatencyUs, kBytesPerUs / 1e3));
    return add(name,
               fmt::format("description: all-reduce (not simulated), fixed_us: {:.6g}",
                           options_.collective ? options_.collective->count : std::round(guess)),
               input);
  }

  const ModelConfig& model_;
  const LayerOptions& options_;
  Weights weights_;
  std::string_view dtype_;  // Of the activations.
  std::int64_t rows_;
  std::int64_t heads_;
  std::string text_;
};

}  // namespace

std::string layer_scenario(const ModelConfig& model, const LayerOptions& options, const Platform& chip) {
  LayerWriter writer(model, options);
  std::string text = fmt::format(
      "# One chip's share of a {} layer: batch {}, tokens {}, context {}, tensor parallelism {}, {} weights.\n"
      "# `repeat` counts the layers. The embedding, the output head and biases are left out.\n",
      model.experts ? "mixture-of-experts" : "dense", options.batch, options.tokens, options.context, options.chips,
      LayerWriter::word(writer.weights()));
  for (const std::string& note : model.notes) text += fmt::format("# {}\n", note);
  Node head = map_node();
  head.add("name", text_node(fmt::format("{}-{}", model.name, options.tokens > 1 ? "prefill" : "decode")));
  head.add("chip", chip_node(chip));
  head.add("repeat", integer_node(options.layers.value_or(model.layers)));
  return fmt::format("{}{}steps:\n{}", text, yaml_document(head), std::move(writer).steps());
}

}  // namespace cubesim
