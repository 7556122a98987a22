description: A kernel without a main. Run it with --allow-source.
chip: Ascend910B2
source:
  file: add_kernel.cpp
  entry: add
  blocks: 48
  arguments:
    - {shape: [48, 65536], dtype: fp16}
    - {shape: [48, 65536], dtype: fp16}
    - {shape: [48, 65536], dtype: fp16}
    - {length: 65536, tile: 2048}
