set(plain_reads ${PROJECT_BINARY_DIR}/include/tfx/Transforms/PlainReads.inc)
tfx_tablegen(${PROJECT_SOURCE_DIR}/td/PlainReads.td ${plain_reads} -gen-rewriters)
set(dropout ${PROJECT_BINARY_DIR}/include/tfx/Transforms/Dropout.inc)
tfx_tablegen(${PROJECT_SOURCE_DIR}/td/Dropout.td ${dropout} -gen-rewriters)
# The pipelines are here, and so are the back ends that they lead to.
tfx_library(Transforms ${dropout} ${plain_reads}
  FOLDERS . Decompose Device Freeze Promote Shapes Simplify ../Conversion/TFToLinalg
  LINK TFXConversion TFXPatterns MLIRLinalgDialect MLIRMathDialect MLIRSCFDialect MLIRTensorDialect
       MLIRControlFlowDialect MLIRTransforms)
tfx_add_decompositions(TFXTransforms tfxPopulateXlaMeaning ${PROJECT_SOURCE_DIR}/td/XlaMeaning.td)

# A file of patterns in td/Lowering needs no entry here.
file(GLOB lowerings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/td/Lowering/*.td)
list(FILTER lowerings EXCLUDE REGEX "/Vocabulary.td$")
tfx_add_decompositions(TFXTransforms tfxPopulateLowerings ${lowerings})
