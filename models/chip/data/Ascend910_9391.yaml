name: Ascend910_9391
base: Ascend910_9392
