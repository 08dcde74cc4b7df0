# Functions for this build and for users of the installed package.

# Runs mlir-tblgen with the remaining arguments. `output` is rewritten only if it changes.
function(tfx_tablegen source output)
  get_property(td_dirs GLOBAL PROPERTY TFX_TABLEGEN_INCLUDE_DIRS)
  cmake_path(GET source PARENT_PATH source_dir)
  cmake_path(GET output PARENT_PATH output_dir)
  list(APPEND td_dirs ${source_dir})
  list(TRANSFORM td_dirs PREPEND -I OUTPUT_VARIABLE flags)
  file(MAKE_DIRECTORY ${output_dir})
  add_custom_command(OUTPUT ${output}
    COMMAND mlir-tblgen ${ARGN} ${flags} ${source} -o ${output} -d ${output}.d --write-if-changed
    DEPENDS ${source} DEPFILE ${output}.d VERBATIM)
  set_property(GLOBAL APPEND PROPERTY TFX_TABLEGEN_SOURCES ${source})
endfunction()

# tfx_add_decompositions(TARGET FUNCTION FILE.td...)
# Compiles each file of patterns on its own, and defines `void FUNCTION(mlir::RewritePatternSet &)`
# in the global namespace to add them all.
function(tfx_add_decompositions target function)
  set(dir ${CMAKE_CURRENT_BINARY_DIR}/${function})
  set(declarations "")
  set(calls "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    string(MAKE_C_IDENTIFIER ${stem} name)
    tfx_tablegen(${source} ${dir}/${name}.inc -gen-rewriters)
    file(CONFIGURE OUTPUT ${dir}/${name}.cpp @ONLY CONTENT [[
#include "tfx/Transforms/Vocabulary.h"
namespace {
using namespace mlir;
#include "@name@.inc"
}
void @function@@name@(mlir::RewritePatternSet &patterns) { populateWithGenerated(patterns); }
]])
    target_sources(${target} PRIVATE ${dir}/${name}.cpp ${dir}/${name}.inc)
    set_source_files_properties(${dir}/${name}.cpp PROPERTIES COMPILE_OPTIONS -w)
    string(APPEND declarations "void ${function}${name}(mlir::RewritePatternSet &);\n")
    string(APPEND calls "  ${function}${name}(patterns);\n")
  endforeach()
  file(CONFIGURE OUTPUT ${dir}.cpp @ONLY CONTENT [[
namespace mlir { class RewritePatternSet; }
@declarations@void @function@(mlir::RewritePatternSet &patterns) {
@calls@}
]])
  target_sources(${target} PRIVATE ${dir}.cpp)
endfunction()
