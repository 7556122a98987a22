chip: 950PR
matmul: {m: 16777216, n: 16, k: 16, a: int8, b: int8}
schedule: {template: catlass, swizzle: {offset: 3, direction: 1}, preload: true}
---
chip: 910B3
matmul: {m: 9000, n: 9000, k: 9000}
tiling: {baseM: 128, baseN: 256, baseK: 64, usedCoreNum: 20}
schedule: {l2_tiling: {block: [4, 5]}}
---
chip: 910B3
matmul: {m: 900, n: 900, k: 900}
schedule: {template: basic, l2_tiling: {rounds: [2, 1]}}
