add_subdirectory(Decompose)

tfx_library(Transforms FOLDERS . Functional SavedModel
  LINK TFXConversion TFXPatterns MLIRTransforms)
