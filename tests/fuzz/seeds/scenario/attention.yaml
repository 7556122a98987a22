# Causal prefill with grouped heads. On A2 the scores go from the cube to the AIVs and back through GM. On the 950 they
# stay on chip.
#
#   cubesim run scenarios/attention.yaml --advise
#   cubesim compare scenarios/attention.yaml --toggle attention.block_keys=256,512,1024
#   cubesim run scenarios/attention.yaml --set attention.q_len=1 --set attention.kv_len=8192  # Decode, with a KV split.
chip: Ascend910B2
attention:
  q_len: 1024  # Or a list, with one length for each sequence.
  q_heads: 16
  kv_heads: 4  # Four heads of Q share each head of K and V.
  head_dim: 128
  dtype: bf16
  causal: true  # Blocks above the diagonal are skipped.
  layout: bsnd
