tfx_library(Dialect FOLDERS . Bytecode TF TF/Folders TFDevice TFExecutor TFL TFSavedModel TFType
  LINK MLIRArithDialect MLIRBytecodeReader MLIRControlFlowDialect MLIRDialect MLIRFuncDialect MLIRFuncInlinerExtension
       MLIRIR MLIRTransformUtils)
