base: Ascend910B1
name: wide
aics: 32
clock_ghz: 2.0
l1_kib: 256
l0a_kib: 32
l0b_kib: 16
l0c_kib: 64
bias_table_kib: 1
hbm_efficiency: {value: 0.8, origin: fitted, range: [0.7, 0.9], source: a fit}
