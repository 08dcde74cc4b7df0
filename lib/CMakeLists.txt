tfx_library(Dialect
  Dialect/Dialects.cpp Dialect/Interfaces.cpp Dialect/OpModel.cpp
  Dialect/TF.cpp Dialect/TFFunctionUserOps.cpp Dialect/TFGeneratedOps.cpp
  Dialect/TFDevice.cpp Dialect/TFExecutor.cpp Dialect/TFExecutorSyntax.cpp Dialect/TFL.cpp
  Dialect/TFSavedModel.cpp Dialect/TFSavedModelRules.cpp Dialect/TFType.cpp
  LINK MLIRArithDialect MLIRControlFlowDialect MLIRDialect MLIRFuncDialect MLIRFuncInlinerExtension
       MLIRIR)

tfx_library(Analysis Analysis/HandleFlow.cpp Analysis/ReachableFunctions.cpp LINK TFXDialect)

# A file of patterns in td/Decompositions needs no entry here.
file(GLOB decompositions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/td/Decompositions/*.td)
list(FILTER decompositions EXCLUDE REGEX "/Vocabulary.td$")
tfx_library(Patterns Transforms/Decompose.cpp Transforms/Vocabulary.cpp
  LINK TFXAnalysis MLIRTransformUtils)
tfx_add_decompositions(TFXPatterns tfxPopulateBuiltinDecompositions ${decompositions})
tfx_add_decompositions(TFXPatterns tfxPopulateFrozenReads ${PROJECT_SOURCE_DIR}/td/FrozenReads.td)

tfx_library(Transforms
  Transforms/BoundTensors.cpp Transforms/DecomposePasses.cpp Transforms/Editing.cpp
  Transforms/FreezeAssets.cpp Transforms/FreezeBuild.cpp Transforms/FreezeCommit.cpp
  Transforms/FreezeGlobalTensors.cpp Transforms/FreezePlan.cpp Transforms/IdentityPruning.cpp
  Transforms/IdentityRemover.cpp
  Transforms/InsertCallOnce.cpp Transforms/OptimizeGlobalTensors.cpp Transforms/Statistic.cpp
  LINK TFXPatterns MLIRPass)

set(proto_source ${PROJECT_BINARY_DIR}/include/tfx/Graph/graph.pb.cc)
set_source_files_properties(${proto_source} PROPERTIES GENERATED ON)
tfx_library(Graph ${proto_source}
  Graph/ConvertAttrs.cpp Graph/ConvertTensors.cpp Graph/ConvertTypes.cpp Graph/ExportBody.cpp
  Graph/ExportEntry.cpp Graph/ExportFunction.cpp Graph/ExportModule.cpp Graph/ExportNode.cpp
  Graph/GraphOptimization.cpp Graph/ImportBody.cpp Graph/ImportEntry.cpp Graph/ImportFunction.cpp
  Graph/ImportModule.cpp Graph/ImportNode.cpp Graph/LowerOps.cpp Graph/LowerSavedModel.cpp
  Graph/ProtoFiles.cpp Graph/Runner.cpp Graph/Signatures.cpp
  LINK TFXAnalysis MLIRAsmParser MLIRPass MLIRTransformUtils protobuf::libprotobuf Threads::Threads)

tfx_library(Tools Tools/Files.cpp Tools/Nesting.cpp Tools/OptMain.cpp Tools/SharedFlags.cpp
  LINK TFXGraph TFXTransforms MLIROptLib MLIRTransforms)
target_compile_definitions(TFXTools PUBLIC
  TFX_VERSION="${PROJECT_VERSION}" TFX_TENSORFLOW_VERSION="${TFX_TENSORFLOW_VERSION}")
