# Installs the library, moves it elsewhere, and builds and runs the installed example against it.
set(scratch ${BUILD}/installed_example)
file(REMOVE_RECURSE ${scratch})
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --component library --prefix ${scratch}/first)
file(RENAME ${scratch}/first ${scratch}/prefix)
run(${CMAKE_COMMAND} -S ${scratch}/prefix/share/cubesim/examples/cost_model -B ${scratch}/build -G ${GENERATOR}
    -DCMAKE_PREFIX_PATH=${scratch}/prefix -DCMAKE_CXX_COMPILER=${COMPILER})
run(${CMAKE_COMMAND} --build ${scratch}/build)
execute_process(COMMAND ${scratch}/build/cost_model OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(NOT output MATCHES "base 128x256x64: [0-9.]+ us.*2 slots: [0-9.]+ us.*race: ")
  message(FATAL_ERROR "The example printed:\n${output}")
endif()
file(REMOVE_RECURSE ${scratch})
