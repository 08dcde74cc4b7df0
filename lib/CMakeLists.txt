foreach(folder Dialect Analysis Rewrite Transforms Conversion Target Tools)
  add_subdirectory(${folder})
endforeach()
