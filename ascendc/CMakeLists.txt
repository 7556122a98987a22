# The headers and the runtime that users' Ascend C is built with. Both go into the program, which unpacks them into its
# cache, so that every way of installing cubesim has them.

# The vendor's other header names, each with the one of ours that stands for it.
set(aliases
    kernel_operator.h=kernel_operator_intf.h,kernel_basic_intf.h,kernel_vec_intf.h,kernel_cube_intf.h,kernel_tensor.h
    kernel_operator.h=kernel_operator_list_tensor_intf.h,kernel_tpipe.h,kernel_type.h,kernel_utils.h,kernel_log.h
    kernel_operator.h=basic_api/kernel_basic_intf.h,basic_api/kernel_operator_intf.h
    kernel_operator.h=utils/debug/asc_printf.h,utils/debug/asc_dump.h,utils/debug/asc_assert.h,kernel_macros.h
    kernel_operator.h=kernel_common.h,kernel_event.h
    cubesim/matmul_interface.h=lib/matmul_intf.h,lib/matmul/matmul_intf.h,adv_api/matmul_intf.h
    cubesim/matmul_interface.h=adv_api/matmul/matmul_intf.h,lib/matmul/matmul.h,adv_api/matmul/matmul.h
    cubesim/matmul_interface.h=lib/matrix/matmul/matmul.h
    cubesim/tiling_data.h=kernel_tiling/kernel_tiling.h,register/tilingdata_base.h,lib/matrix/matmul/tiling.h
    cubesim/tiling_data.h=lib/matmul/tiling.h
    cubesim/host_tiler.h=tiling/tiling_api.h,adv_api/tiling_api.h
    cubesim/platform.h=tiling/platform/platform_ascendc.h,platform/platform_ascendc.h
    cubesim/acl.h=acl/acl.h,acl/acl_rt.h,acl/acl_base.h,runtime/rt_ffts.h,opdev/fp16_t.h,opdev/bfloat16.h)
set(kit ${CMAKE_CURRENT_BINARY_DIR}/kit)
set(kit_files "")
foreach(entry IN LISTS aliases)
  string(REGEX REPLACE "[=,]" ";" names ${entry})
  list(POP_FRONT names ours)
  foreach(name IN LISTS names)
    file(CONFIGURE OUTPUT ${kit}/include/${name} CONTENT
         "#include \"cubesim/hide_macros.h\"\n#include \"${ours}\"\n#include \"cubesim/restore_macros.h\"\n")
    list(APPEND kit_files include/${name}=${kit}/include/${name})
  endforeach()
endforeach()
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*.h)
foreach(header IN LISTS headers)
  list(APPEND kit_files ${header}=${CMAKE_CURRENT_SOURCE_DIR}/${header})
endforeach()

# It is linked into users' programs, so it has none of the build's instrumentation.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(ascendc_runtime STATIC ${runtime_sources})
target_include_directories(ascendc_runtime PRIVATE include)
target_compile_definitions(ascendc_runtime PRIVATE __NPU_ARCH__=2201)
target_compile_options(ascendc_runtime PRIVATE -O2 -g0 -fno-lto -fno-sanitize=all)
set_target_properties(ascendc_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${kit})
list(APPEND kit_files runtime.a=${kit}/libascendc_runtime.a)

# Each file is its name, a zero, its size in 64 bits, and its bytes. An empty name ends the list.
set(directives "")
foreach(entry IN LISTS kit_files)
  string(REGEX MATCH "^([^=]*)=(.*)$" unused "${entry}")
  string(APPEND directives ".asciz \"${CMAKE_MATCH_1}\"\n.quad 2f - 1f\n1: .incbin \"${CMAKE_MATCH_2}\"\n2:\n")
  list(APPEND kit_paths ${CMAKE_MATCH_2})
endforeach()
file(CONFIGURE OUTPUT kit.cpp CONTENT "asm(R\"kit(.pushsection .rodata
.global cubesim_ascendc_kit\n.hidden cubesim_ascendc_kit\ncubesim_ascendc_kit:\n${directives}.byte 0\n.popsection)kit\");\n" @ONLY)
add_library(ascendc_kit OBJECT ${CMAKE_CURRENT_BINARY_DIR}/kit.cpp)
add_dependencies(ascendc_kit ascendc_runtime)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/kit.cpp PROPERTIES OBJECT_DEPENDS "${kit_paths}")
set_target_properties(ascendc_kit PROPERTIES UNITY_BUILD OFF CXX_COMPILER_LAUNCHER "")  # A cache would miss the files.

# For editors.
include(GNUInstallDirs)
install(DIRECTORY include ${kit}/include DESTINATION ${CMAKE_INSTALL_DATADIR}/cubesim/ascendc)
