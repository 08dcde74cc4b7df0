tfx_library(Analysis FOLDERS . ../Support LINK TFXDialect)
