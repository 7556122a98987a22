# One chip's share of a dense layer: batch 16, tokens 1, context 1024, tensor parallelism 1, bf16 weights.
# `repeat` counts the layers. The embedding, the output head and biases are left out.
name: example_dense-decode
chip: Ascend910B2
repeat: 32
steps:
  - {name: attn_norm, vector: {op: add_rms_norm, shape: [16, 4096], dtype: bf16}}
  - {name: qkv, matmul: {m: 16, n: 6144, k: 4096, a: bf16, b: {dtype: bf16, transpose: true}}, schedule: {template: library}, input: attn_norm}
  # The rotary embedding, as one product with a table.
  - {name: rope, vector: {op: mul, shape: [16, 40, 128], dtype: bf16, other: [16, 1, 128]}, input: {part_of: qkv}}
  - {name: kv_store, vector: {op: copy, shape: [16, 2048], dtype: bf16}, input: {part_of: qkv}}
  - {name: attention, attention: {batch: 16, q_len: 1, kv_len: 1024, q_heads: 32, kv_heads: 8, head_dim: 128, dtype: bf16, page_size: 128, layout: bsnd}, input: {part_of: rope}}
  - {name: out, matmul: {m: 16, n: 4096, k: 4096, a: bf16, b: {dtype: bf16, transpose: true}}, schedule: {template: library}, input: attention}
  - {name: mlp_norm, vector: {op: add_rms_norm, shape: [16, 4096], dtype: bf16}, input: [out, attn_norm.sum]}
  - {name: up, matmul: {m: 16, n: 24576, k: 4096, a: bf16, b: {dtype: bf16, transpose: true}}, schedule: {template: library}, input: mlp_norm}
  - {name: act, vector: {op: swiglu, shape: [16, 24576], dtype: bf16}, input: up}
  - {name: down, matmul: {m: 16, n: 4096, k: 12288, a: bf16, b: {dtype: bf16, transpose: true}}, schedule: {template: library}, input: act}
