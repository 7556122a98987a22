name: Ascend910_9381
base: Ascend910B2
