# A back end with a dialect of its own, as a plugin for tfx-opt and tfx-check.

macro(generate_toy output flag)
  tfx_tablegen(${CMAKE_CURRENT_SOURCE_DIR}/ToyOps.td ${CMAKE_CURRENT_BINARY_DIR}/${output} ${flag})
  list(APPEND toy_generated ${CMAKE_CURRENT_BINARY_DIR}/${output})
endmacro()
generate_toy(ToyDialect.h.inc -gen-dialect-decls)
generate_toy(ToyDialect.cpp.inc -gen-dialect-defs)
generate_toy(ToyOps.h.inc -gen-op-decls)
generate_toy(ToyOps.cpp.inc -gen-op-defs)
add_custom_target(ToyGenerated DEPENDS ${toy_generated})

add_library(ToyPlugin MODULE Toy.cpp)
add_dependencies(ToyPlugin ToyGenerated)
target_link_libraries(ToyPlugin PRIVATE TFX::Headers)
target_include_directories(ToyPlugin PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})

tfx_add_decompositions(ToyPlugin populateToyLowerings BackEnd.td Lowerings.td)
tfx_add_decompositions(ToyPlugin populateToyMeanings Meanings.td)
