# Most of a small file's time goes to MLIR's headers and to the op classes, so all libraries share one
# precompiled copy. The ops that users add stay out, so that to add one rebuilds little.

set(headers ${TFX_OP_FAMILIES} TFDevice TFExecutor TFL TFSavedModel)
list(REMOVE_ITEM headers TFAddedOps)
list(TRANSFORM headers REPLACE ".+" "<tfx/Dialect/\\0.h>")
file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "// ${LLVM_PACKAGE_VERSION} ${MLIR_INCLUDE_DIRS}\n")

# The precompiled file names its own build tree. So ccache must not hand it to another tree, and
# hashes this sum of its inputs in its place, which lets checkouts share all other results.
set(sum ${PROJECT_BINARY_DIR}/CMakeFiles/TFXPrecompiled.dir/cmake_pch.hxx.pch.sum)
file(GLOB inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/tfx/Dialect/*.h)
get_directory_property(generated DIRECTORY td DEFINITION generated)
list(FILTER generated INCLUDE REGEX "/tfx/Dialect/[^/]*[.]h[.]inc$")
list(FILTER generated EXCLUDE REGEX /TFAddedOps)
list(APPEND inputs ${generated} ${PROJECT_BINARY_DIR}/Precompiled.cpp ${CMAKE_CURRENT_LIST_FILE})
add_custom_command(OUTPUT ${sum} COMMAND ${CMAKE_COMMAND} -E cat ${inputs} > ${sum}
                   DEPENDS ${inputs} VERBATIM)

add_library(TFXPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp ${sum})
set_target_properties(TFXPrecompiled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_COMPILER_LAUNCHER "")
target_link_libraries(TFXPrecompiled PRIVATE TFXHeaders)
target_compile_options(TFXPrecompiled PRIVATE ${TFX_SANITIZER_FLAGS})
target_precompile_headers(TFXPrecompiled PRIVATE
  <mlir/Bytecode/BytecodeOpInterface.h> <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h> <mlir/IR/BuiltinOps.h> <mlir/IR/DialectImplementation.h>
  <mlir/IR/DialectResourceBlobManager.h> <mlir/IR/Matchers.h> <mlir/IR/PatternMatch.h>
  <mlir/Pass/Pass.h> <mlir/Pass/PassRegistry.h> <llvm/ADT/TypeSwitch.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <map> <set> ${headers})

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # CMake would also name the header, by a path that ccache does not make relative.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
endif()
