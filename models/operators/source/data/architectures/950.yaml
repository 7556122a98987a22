# What users' Ascend C costs the scalar unit on 950.
source_call_cycles: {value: 14, origin: derived, source: scalar time of asc-devkit's matmul_basic_api_high_performance}
source_vector_call_cycles: {value: 4, origin: assumed, source: scalar time of asc-devkit's add_high_performance on A2}
source_value_cycles: {value: 11, origin: assumed, source: asc-devkit's add_high_performance without vector calls on A2}
