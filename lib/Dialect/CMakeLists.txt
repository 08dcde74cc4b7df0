tfx_library(Dialect FOLDERS . TF TF/Folders TFDevice TFExecutor TFL TFSavedModel TFType
  LINK MLIRArithDialect MLIRControlFlowDialect MLIRDialect MLIRFuncDialect MLIRFuncInlinerExtension
       MLIRIR MLIRTransformUtils)
