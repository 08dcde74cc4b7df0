# generate(SOURCE OUTPUT FLAGS...) writes include/tfx/OUTPUT in the build tree.
macro(generate source output)
  tfx_tablegen(${CMAKE_CURRENT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/include/tfx/${output}
               ${ARGN})
  list(APPEND generated ${PROJECT_BINARY_DIR}/include/tfx/${output})
endmacro()

# generate_classes(SOURCE KIND FLAGS...) writes STEM.KIND.h.inc and STEM.KIND.cpp.inc.
macro(generate_classes source kind)
  get_filename_component(stem ${source} NAME_WE)
  generate(Dialect/${source} Dialect/${stem}.${kind}.h.inc -gen-${kind}-decls ${ARGN})
  generate(Dialect/${source} Dialect/${stem}.${kind}.cpp.inc -gen-${kind}-defs ${ARGN})
endmacro()

generate_classes(Interfaces.td op-interface)
generate_classes(TF/TFInterfaces.td op-interface)
foreach(kind dialect typedef attrdef)
  generate_classes(TFType/TFType.td ${kind})
endforeach()
generate_classes(TFType/TFType.td type-interface)
generate_classes(TF/TFBase.td dialect -dialect=tf)
generate_classes(TF/TFOps.td op)
foreach(family IN LISTS TFX_OP_FAMILIES)
  generate_classes(TF/${family}.td op)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/tfx/Dialect/${family}.h @ONLY CONTENT [[
#pragma once
#include "tfx/Dialect/TF.h"
#define GET_OP_CLASSES
#include "tfx/Dialect/@family@.op.h.inc"
]])
endforeach()
foreach(dialect TFExecutor TFDevice TFSavedModel TFL)
  generate_classes(${dialect}/${dialect}.td dialect)
  generate_classes(${dialect}/${dialect}.td op)
endforeach()
generate_classes(TFExecutor/TFExecutor.td typedef)
generate_classes(TFX/TFX.td dialect)
generate_classes(TFX/TFX.td attr-constraint)

# No op class needs the traits, so to change them rebuilds only the files that ask for one.
set(traits ${PROJECT_BINARY_DIR}/include/tfx/Dialect/TF/Traits.h.inc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/tfx/Dialect/TF)
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE flags)
add_custom_command(OUTPUT ${traits}
  COMMAND ${TFX_llvm_tblgen} -gen-searchable-tables ${flags} -o ${traits} --write-if-changed
          ${CMAKE_CURRENT_SOURCE_DIR}/Dialect/TF/Traits.td
  DEPENDS Dialect/TF/Traits.td VERBATIM)
list(APPEND generated ${traits})

set(canonicalization ${PROJECT_BINARY_DIR}/include/tfx/Dialect/Canonicalization.inc)
tfx_compile_patterns(${CMAKE_CURRENT_SOURCE_DIR}/Canonicalization.td ${canonicalization})
list(APPEND generated ${canonicalization})
generate(Passes.td Passes.h.inc -gen-pass-decls -name Declared)

add_custom_target(TFXGenerated DEPENDS ${generated})
