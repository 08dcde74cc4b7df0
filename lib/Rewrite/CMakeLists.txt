# The patterns of td/Targets call the C++ of Decompose/Targets, and that calls Utils.
tfx_library(Patterns FOLDERS . ../Transforms/Decompose/Targets ../Transforms/Utils
  LINK TFXAnalysis MLIRPass MLIRTransformUtils)

# A file of patterns in td/Decompositions or td/Targets needs no entry here.
file(GLOB_RECURSE decompositions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/td/Decompositions/*.td
                                                   ${PROJECT_SOURCE_DIR}/td/Targets/*.td)
list(FILTER decompositions EXCLUDE REGEX "/Vocabulary.td$|/Targets/Probed/")
tfx_add_decompositions(TFXPatterns tfxPopulateBuiltinDecompositions ${decompositions})
tfx_add_decompositions(TFXPatterns tfxPopulateFrozenReads ${PROJECT_SOURCE_DIR}/td/FrozenReads.td
                                                          ${PROJECT_SOURCE_DIR}/td/PlainReads.td)
tfx_add_decompositions(TFXPatterns tfxPopulateRandomState ${PROJECT_SOURCE_DIR}/td/RandomState.td)
tfx_add_decompositions(TFXPatterns tfxPopulateCaseAsIfs ${PROJECT_SOURCE_DIR}/td/CaseAsIfs.td)
tfx_add_decompositions(TFXPatterns tfxPopulateInference ${PROJECT_SOURCE_DIR}/td/Inference.td)
tfx_add_decompositions(TFXPatterns tfxPopulateTimesOne ${PROJECT_SOURCE_DIR}/td/TimesOne.td)
