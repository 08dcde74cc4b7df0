add_subdirectory(Decompose)

set(plain_reads ${PROJECT_BINARY_DIR}/include/tfx/Transforms/PlainReads.inc)
tfx_tablegen(${PROJECT_SOURCE_DIR}/td/PlainReads.td ${plain_reads} -gen-rewriters)
tfx_library(Transforms ${plain_reads} FOLDERS . Device Freeze Promote Shapes Simplify
  LINK TFXConversion TFXPatterns MLIRTransforms)
