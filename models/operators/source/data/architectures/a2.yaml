# What users' Ascend C costs the scalar unit on A2.
source_call_cycles: {value: 7, origin: derived, source: scalar time of asc-devkit's matmul_basic_api_high_performance}
source_vector_call_cycles: {value: 4, origin: derived, source: scalar time of asc-devkit's add_high_performance}
source_value_cycles: {value: 11, origin: derived, source: asc-devkit's add_high_performance without vector calls}
