name: Ascend910_9372
base: Ascend910B3
