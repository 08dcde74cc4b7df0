foreach(folder Dialect Analysis Transforms Conversion Target Tools)
  add_subdirectory(${folder})
endforeach()
