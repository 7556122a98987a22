name: Ascend910B2C
base: Ascend910B2
hbm_gib: {value: 64, origin: assumed, source: as on the 910B2; the platform file gives none}
