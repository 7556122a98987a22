name: Ascend910_9363
base: Ascend910B4
clock_ghz: {value: 1.5, origin: documented, source: CANN platform files}
l2_mib: {value: 168, origin: documented, source: CANN platform files}
