tfx_library(Dialect FOLDERS . TF TFDevice TFExecutor TFL TFSavedModel TFType
  LINK MLIRArithDialect MLIRControlFlowDialect MLIRDialect MLIRFuncDialect MLIRFuncInlinerExtension
       MLIRIR MLIRTransformUtils)
