# Writes OUTPUT, a source file that defines builtin_files() with the YAML files under DATA.
file(GLOB_RECURSE paths RELATIVE ${DATA} ${DATA}/*.yaml)
set(entries "")
foreach(path IN LISTS paths)
  file(READ ${DATA}/${path} text)
  string(APPEND entries "      {\"${path}\", R\"yaml(${text})yaml\"},\n")
endforeach()
list(LENGTH paths count)
file(WRITE ${OUTPUT} "#include <array>

#include \"models/input/builtin_files.h\"

std::span<const cubesim::BuiltinFile> cubesim::builtin_files() {
  static constexpr std::array<BuiltinFile, ${count}> kFiles{{
${entries}  }};
  return kFiles;
}
")
