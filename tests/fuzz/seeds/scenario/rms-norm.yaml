# A vector operator: RMSNorm over the rows of a hidden state. On A2 the library takes rows of this length one at a time,
# through single buffers, so copies and arithmetic take turns.
#
#   cubesim run scenarios/rms-norm.yaml --advise
#   cubesim tune scenarios/rms-norm.yaml
chip: Ascend910B2
vector:
  op: rms_norm
  shape: [1024, 4096]  # Along the last axis, unless `axis` names another.
  dtype: bf16
