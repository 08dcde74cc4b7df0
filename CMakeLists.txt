cmake_minimum_required(VERSION 3.25)
project(TFX VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "MLIR tools for TensorFlow programs")

option(TFX_SANITIZE "Build with ASan, UBSan and assertions, and add the fuzzers" OFF)
set(TFX_TENSORFLOW_DIR "" CACHE PATH "The wheel's tensorflow folder; enables tfx-graph-runner")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(GNUInstallDirs)
include(tools/cmake/TFXDependencies.cmake)
include(tools/cmake/TFXDecompositions.cmake)
include(tools/cmake/Targets.cmake)

file(STRINGS tools/requirements.txt pin REGEX "^tensorflow-cpu==")
string(REPLACE "tensorflow-cpu==" "" TFX_TENSORFLOW_VERSION ${pin})

# A file of ops needs no entry anywhere.
file(GLOB TFX_OP_FAMILIES CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/td/Dialect/TF
     td/Dialect/TF/TF?*Ops.td)
list(TRANSFORM TFX_OP_FAMILIES REPLACE "[.]td$" "")

add_subdirectory(td)
include(tools/cmake/PrecompiledHeaders.cmake)
add_subdirectory(lib)
add_subdirectory(tools)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(test)
endif()
include(tools/cmake/Install.cmake)
