set(proto ${PROJECT_BINARY_DIR}/include/tfx/Graph/graph.pb)
add_custom_command(OUTPUT ${proto}.h ${proto}.cc
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/include
  COMMAND protobuf::protoc -Itfx/Graph=${PROJECT_SOURCE_DIR}/lib/Target/Proto
          --cpp_out=${PROJECT_BINARY_DIR}/include tfx/Graph/graph.proto
  DEPENDS ${PROJECT_SOURCE_DIR}/lib/Target/Proto/graph.proto VERBATIM)

add_custom_target(TFXProto DEPENDS ${proto}.h)
add_dependencies(TFXHeaders TFXProto)

tfx_library(Graph ${proto}.cc FOLDERS GraphDef Proto
  LINK TFXConversion MLIRAsmParser protobuf::libprotobuf Threads::Threads)
