foreach(folder Dialect Analysis Rewrite Transforms Conversion Target Tools Driver)
  add_subdirectory(${folder})
endforeach()
