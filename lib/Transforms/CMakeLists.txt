# The pipelines are here, and so are the back ends that they lead to.
tfx_library(Transforms
  FOLDERS . Decompose Device Freeze Promote Shapes Simplify ../Conversion/TFToLinalg
  LINK TFXConversion TFXPatterns MLIRLinalgDialect MLIRMathDialect MLIRSCFDialect MLIRTensorDialect
       MLIRControlFlowDialect MLIRTransforms)
tfx_add_decompositions(TFXTransforms tfxPopulateDropout ${PROJECT_SOURCE_DIR}/td/Dropout.td)
tfx_add_decompositions(TFXTransforms tfxPopulateListsAsRows ${PROJECT_SOURCE_DIR}/td/ListsAsRows.td)
tfx_add_decompositions(TFXTransforms tfxPopulateXlaMeaning ${PROJECT_SOURCE_DIR}/td/XlaMeaning.td)

# A file of patterns in td/Lowering needs no entry here.
file(GLOB lowerings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/td/Lowering/*.td)
list(FILTER lowerings EXCLUDE REGEX "/Vocabulary.td$")
tfx_add_decompositions(TFXTransforms tfxPopulateLowerings ${lowerings})
