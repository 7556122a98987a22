# A whole scenario: a chip and a product. The tiling is chosen, and the result shows the choice.
#
#   cubesim run scenarios/minimal.yaml
#   cubesim tune scenarios/minimal.yaml
chip: Ascend910B1
matmul: {m: 768, n: 2048, k: 6144}
