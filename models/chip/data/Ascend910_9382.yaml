name: Ascend910_9382
base: Ascend910B2
