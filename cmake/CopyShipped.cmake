# Makes the folder TO hold exactly the files named in the file LIST, with runtime/ as include/.
file(REMOVE_RECURSE ${TO})
file(STRINGS ${LIST} files)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^runtime/" "include/" copy ${file})
  get_filename_component(folder ${TO}/${copy} DIRECTORY)
  file(COPY ${file} DESTINATION ${folder})
endforeach()
