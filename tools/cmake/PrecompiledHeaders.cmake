# Most of a small file's time goes to MLIR's headers, so all libraries share one precompiled copy.

file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(TFXPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_include_directories(TFXPrecompiled SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_compile_options(TFXPrecompiled PRIVATE ${TFX_SANITIZER_FLAGS})
target_precompile_headers(TFXPrecompiled PRIVATE
  <mlir/Bytecode/BytecodeOpInterface.h> <mlir/Dialect/Func/IR/FuncOps.h> <mlir/IR/BuiltinOps.h>
  <mlir/IR/DialectImplementation.h> <mlir/IR/Matchers.h> <mlir/IR/PatternMatch.h>
  <mlir/Interfaces/ControlFlowInterfaces.h> <mlir/Interfaces/InferTypeOpInterface.h>
  <mlir/Interfaces/SideEffectInterfaces.h> <mlir/Pass/Pass.h> <mlir/Pass/PassRegistry.h>
  <llvm/ADT/TypeSwitch.h> <llvm/Support/FormatVariadic.h>)

# The precompiled file names its own build tree. So ccache must not hand it to another tree, and
# hashes this sum in its place, which lets checkouts share all other results.
set_target_properties(TFXPrecompiled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_COMPILER_LAUNCHER "")
file(WRITE ${PROJECT_BINARY_DIR}/CMakeFiles/TFXPrecompiled.dir/cmake_pch.hxx.pch.sum
     "${LLVM_PACKAGE_VERSION} ${MLIR_INCLUDE_DIRS}")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # CMake would also name the header, by a path that ccache does not make relative.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
endif()
