cmake_path(GET LLVM_TOOLS_BINARY_DIR PARENT_PATH llvm_root)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# The floor for start-up time: MLIR's driver with nothing registered, linked like our tools.
add_executable(bare-mlir-opt EXCLUDE_FROM_ALL Benchmarks/bare-mlir-opt.cpp)
target_include_directories(bare-mlir-opt SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(bare-mlir-opt PRIVATE MLIROptLib)
target_link_options(bare-mlir-opt PRIVATE -no-pie LINKER:--gc-sections,--as-needed)

add_executable(cse-with-dialects Dialect/cse-with-dialects.cpp)
target_compile_options(cse-with-dialects PRIVATE ${TFX_SANITIZER_FLAGS})
target_link_libraries(cse-with-dialects PRIVATE TFXDialect MLIRParser MLIRTransforms)

if(TFX_SANITIZE)
  foreach(fuzzer syntax graphdef savedmodel)
    add_executable(fuzz-${fuzzer} Fuzz/fuzz-${fuzzer}.cpp)
    target_compile_options(fuzz-${fuzzer} PRIVATE ${TFX_SANITIZER_FLAGS})
    target_link_options(fuzz-${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
  target_link_libraries(fuzz-syntax PRIVATE TFXTools)
  target_link_libraries(fuzz-graphdef PRIVATE TFXTools)
  target_link_libraries(fuzz-savedmodel PRIVATE TFXSavedModel MLIRParser)
endif()

# Of this plugin too, only the compile commands are wanted, and the files that it includes.
add_subdirectory(Install/Inputs/outside/toy EXCLUDE_FROM_ALL)
add_custom_target(toy-headers ALL)
add_dependencies(toy-headers ToyGenerated)

# Never built; it gives clang-tidy and editors the compile commands.
file(GLOB other_sources Fuzz/*.cpp Install/Inputs/outside/*.cpp)
add_library(compile-commands OBJECT EXCLUDE_FROM_ALL ${other_sources})
target_link_libraries(compile-commands PRIVATE TFXHeaders)
