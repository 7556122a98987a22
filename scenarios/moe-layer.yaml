# One chip's share of a mixture-of-experts layer: batch 32, tokens 1, context 2048, tensor parallelism 2, int8 weights.
# `repeat` counts the layers. The embedding, the output head and biases are left out.
name: example_moe-decode
chip: Ascend910B2
repeat: 24
steps:
  - {name: attn_norm, vector: {op: add_rms_norm, shape: [32, 2048], dtype: bf16}}
  - {name: qkv_quant, vector: {op: dynamic_quant, shape: [32, 2048], dtype: bf16, out_dtype: int8}, input: attn_norm}
  - {name: qkv, matmul: {m: 32, n: 1536, k: 2048, a: int8, b: {dtype: int8, format: nz}, c: bf16, scale: channel_token}, schedule: {template: library}, input: qkv_quant}
  # The rotary embedding, as one product with a table.
  - {name: rope, vector: {op: mul, shape: [32, 10, 128], dtype: bf16, other: [32, 1, 128]}, input: {part_of: qkv}}
  - {name: kv_store, vector: {op: copy, shape: [32, 512], dtype: bf16}, input: {part_of: qkv}}
  - {name: attention, attention: {batch: 32, q_len: 1, kv_len: 2048, q_heads: 8, kv_heads: 2, head_dim: 128, dtype: bf16, page_size: 128, layout: bsnd}, input: {part_of: rope}}
  - {name: out_quant, vector: {op: dynamic_quant, shape: [32, 1024], dtype: bf16, out_dtype: int8}, input: attention}
  - {name: out, matmul: {m: 32, n: 2048, k: 1024, a: int8, b: {dtype: int8, format: nz}, c: bf16, scale: channel_token}, schedule: {template: library}, input: out_quant}
  # NOT SIMULATED: a guess for 131072 B, at 15 us and 100 GB/s. Put in your own time.
  - {name: attn_all_reduce, description: all-reduce (not simulated), fixed_us: 16, input: out}
  - {name: mlp_norm, vector: {op: add_rms_norm, shape: [32, 2048], dtype: bf16}, input: [attn_all_reduce, attn_norm.sum]}
  - {name: router, matmul: {m: 32, n: 64, k: 2048, a: bf16, b: {dtype: bf16, transpose: true}}, schedule: {template: library}, input: mlp_norm}
  # Choosing the experts, sorting the rows and summing them again, each as the nearest plain operator.
  - {name: gate, vector: {op: softmax, shape: [32, 64], dtype: bf16}, input: router}
  - {name: dispatch, vector: {op: copy, shape: [128, 2048], dtype: bf16}}
  # Routed at random, the tokens reach 56 of this chip's 64 experts on average. They share the rows evenly.
  - {name: experts_up_quant, vector: {op: dynamic_quant, shape: [128, 2048], dtype: bf16, out_dtype: int8}, input: dispatch}
  - {name: experts_up, grouped_matmul: {rows: {groups: 56, total: 128}, n: 1024, k: 2048, a: int8, b: {dtype: int8, format: nz}, c: bf16, scale: channel_token}, schedule: {template: library}, input: experts_up_quant}
  - {name: experts_act, vector: {op: swiglu, shape: [128, 1024], dtype: bf16}, input: experts_up}
  - {name: experts_down_quant, vector: {op: dynamic_quant, shape: [128, 512], dtype: bf16, out_dtype: int8}, input: experts_act}
  - {name: experts_down, grouped_matmul: {rows: {groups: 56, total: 128}, n: 2048, k: 512, a: int8, b: {dtype: int8, format: nz}, c: bf16, scale: channel_token}, schedule: {template: library}, input: experts_down_quant}
  - {name: combine, vector: {op: reduce_sum, shape: [32, 4, 2048], dtype: bf16, axis: 1}, input: experts_down}
  - {name: shared_up_quant, vector: {op: dynamic_quant, shape: [32, 2048], dtype: bf16, out_dtype: int8}, input: mlp_norm}
  - {name: shared_up, matmul: {m: 32, n: 2048, k: 2048, a: int8, b: {dtype: int8, format: nz}, c: bf16, scale: channel_token}, schedule: {template: library}, input: shared_up_quant}
  - {name: shared_act, vector: {op: swiglu, shape: [32, 2048], dtype: bf16}, input: shared_up}
  - {name: shared_down_quant, vector: {op: dynamic_quant, shape: [32, 1024], dtype: bf16, out_dtype: int8}, input: shared_act}
  - {name: shared_down, matmul: {m: 32, n: 2048, k: 1024, a: int8, b: {dtype: int8, format: nz}, c: bf16, scale: channel_token}, schedule: {template: library}, input: shared_down_quant}
  - {name: shared_add, vector: {op: add, shape: [32, 2048], dtype: bf16}, input: [shared_down, combine]}
  # NOT SIMULATED: a guess for 131072 B, at 15 us and 100 GB/s. Put in your own time.
  - {name: mlp_all_reduce, description: all-reduce (not simulated), fixed_us: 16, input: shared_add}
