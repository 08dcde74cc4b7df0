# The installed package, the archives that CPack makes of it, and the file that editors read.

get_property(td_dirs GLOBAL PROPERTY TFX_TABLEGEN_INCLUDE_DIRS)
get_property(td_files GLOBAL PROPERTY TFX_TABLEGEN_SOURCES)
file(GLOB_RECURSE included_td_files ${PROJECT_SOURCE_DIR}/td/*.td)
list(APPEND td_files ${included_td_files})
list(REMOVE_DUPLICATES td_files)
set(commands "")
foreach(file IN LISTS td_files)
  string(APPEND commands "--- !FileInfo:\n  filepath: \"${file}\"\n  includes: \"${td_dirs}\"\n")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/tablegen_compile_commands.yml "${commands}")

get_property(libraries GLOBAL PROPERTY TFX_LIBRARIES)
get_property(tools GLOBAL PROPERTY TFX_TOOLS)
install(TARGETS ${libraries} ${tools} EXPORT TFXTargets)
install(PROGRAMS tools/tfx-import TYPE BIN)
if(TARGET tfx-graph-runner)
  install(TARGETS tfx-graph-runner OPTIONAL)
endif()
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE
        FILES_MATCHING PATTERN "*.h" PATTERN "*.h.inc")
install(DIRECTORY td DESTINATION ${CMAKE_INSTALL_DATADIR}/tfx FILES_MATCHING PATTERN "*.td")

function(configure_scripts folder)
  set(main_module check_main)
  configure_file(tools/tfx-check ${folder}/tfx-check @ONLY)
  set(main_module plugin)
  configure_file(tools/tfx-check ${folder}/tfx-compile-patterns @ONLY)
  configure_file(tools/tfx-compare ${folder}/tfx-compare @ONLY)
endfunction()

# They run from the build tree, and from the package wherever that is unpacked.
set(check_python ${PROJECT_SOURCE_DIR}/tools)
set(check_td ${PROJECT_SOURCE_DIR}/td)
set(check_headers ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
configure_scripts(${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(RELATIVE_PATH data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tfx)
file(RELATIVE_PATH check_headers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(check_python ${data}/python)
set(check_td ${data}/td)
configure_scripts(installed)
install(PROGRAMS ${PROJECT_BINARY_DIR}/installed/tfx-check ${PROJECT_BINARY_DIR}/installed/tfx-compare
                 ${PROJECT_BINARY_DIR}/installed/tfx-compile-patterns TYPE BIN)
install(FILES lib/Dialect/TF/OpSignatures.inc DESTINATION ${CMAKE_INSTALL_DATADIR}/tfx/lib/Dialect/TF)
install(DIRECTORY tools/tfx_compare tools/tfx_patterns DESTINATION ${CMAKE_INSTALL_DATADIR}/tfx/python
        FILES_MATCHING PATTERN "*.py" PATTERN __pycache__ EXCLUDE)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/TFX)
install(EXPORT TFXTargets NAMESPACE TFX:: DESTINATION ${package_dir})
configure_package_config_file(tools/cmake/TFXConfig.cmake.in TFXConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_DATADIR)
write_basic_package_version_file(TFXConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/TFXConfig.cmake ${PROJECT_BINARY_DIR}/TFXConfigVersion.cmake
              tools/cmake/TFXDependencies.cmake tools/cmake/TFXDecompositions.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  configure_file(tools/wheel/pyproject.toml.in pyproject.toml @ONLY)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME tfx-opt)
  set(CPACK_PACKAGE_CONTACT "The tfx-opt maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6, libisal2, libleveldb1d, libzstd1, zlib1g")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, libmlir-22-dev, mlir-22-tools, llvm-22-dev, libprotobuf-dev, python3")
  include(CPack)
endif()
