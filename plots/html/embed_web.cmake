# Writes the C++ file behind web_assets.h. A report is one file, so the modules are joined into one and their imports
# dropped, and their top-level names must differ. main.js starts the page, so it comes last.
file(GLOB modules ${WEB}/*.js)
list(REMOVE_ITEM modules ${WEB}/main.js)
set(scripts "")
foreach(module IN LISTS modules ITEMS ${WEB}/main.js)
  file(READ ${module} text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(APPEND scripts "${text}\n")
endforeach()
file(READ ${WEB}/report.css style_sheet)

file(WRITE ${OUTPUT} "#include \"plots/html/web_assets.h\"
std::string_view cubesim::html::style_sheet() { return R\"web(${style_sheet})web\"; }
std::string_view cubesim::html::scripts() { return R\"web(${scripts})web\"; }
")
