# A project outside tfx-opt's tree. It uses the installed package, or builds TFX_GIT_URL.
cmake_minimum_required(VERSION 3.25)
project(Outside LANGUAGES C CXX)

if(TFX_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(TFX GIT_REPOSITORY ${TFX_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(TFX)
else()
  find_package(TFX REQUIRED)
endif()

add_subdirectory(toy)

add_library(extensions OBJECT Extensions.cpp)
tfx_add_decompositions(extensions populateOutsideDecompositions Square.td)
target_link_libraries(extensions PUBLIC TFX::Headers)
set_target_properties(extensions PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(outside-opt outside-opt.cpp)
target_link_libraries(outside-opt PRIVATE extensions TFX::Tools TFX::Transforms)

add_library(OutsidePlugin MODULE Plugin.cpp)
target_link_libraries(OutsidePlugin PRIVATE extensions)

add_executable(outside-freeze outside-freeze.cpp)
target_link_libraries(outside-freeze PRIVATE TFX::Driver)
