# Written by `cubesim calibrate`.
base: Ascend950PR
