tfx_library(Conversion FOLDERS . LINK TFXAnalysis MLIRPass MLIRTransformUtils)
