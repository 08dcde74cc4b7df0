# Finds MLIR and protobuf, for this build and for users of the installed package.

find_package(MLIR REQUIRED CONFIG HINTS $ENV{TFX_LLVM_ROOT} /usr/lib/llvm-22/lib/cmake/mlir
                                    PATHS $ENV{CONDA_PREFIX})
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "TFX needs MLIR 22, found ${LLVM_PACKAGE_VERSION}. Set MLIR_DIR.")
endif()

# From version 22 protobuf needs abseil, which only its own package knows. Debian's has no package.
find_package(Protobuf CONFIG QUIET)
if(Protobuf_FOUND)
  get_target_property(Protobuf_INCLUDE_DIRS protobuf::libprotobuf INTERFACE_INCLUDE_DIRECTORIES)
else()
  set(Protobuf_USE_STATIC_LIBS ON)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(Threads REQUIRED)

# Packaged MLIR archives ask for libLLVM.so, which takes 16 ms to load. Give them the few LLVM
# archives that they use. LLVMSupport names Z3, which nothing here calls.
function(tfx_link_llvm_statically)
  foreach(target IN LISTS MLIR_EXPORTED_TARGETS ITEMS LLVMSupport)
    get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
    if(libraries)
      list(TRANSFORM libraries REPLACE "^LLVM$" "LLVMRemarks;LLVMSupport")
      list(FILTER libraries EXCLUDE REGEX "libz3")
      set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
    endif()
  endforeach()
endfunction()
tfx_link_llvm_statically()
