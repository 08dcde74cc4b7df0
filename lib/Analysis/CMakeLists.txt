tfx_library(Analysis FOLDERS . LINK TFXDialect)
