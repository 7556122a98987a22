# Written by `cubesim calibrate`.
base: Ascend910B1
