# For find_package(rsub). It defines the library rsub::rsub and the command rsub::command.
get_filename_component(_rsub_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET rsub::rsub)
  add_library(rsub::rsub SHARED IMPORTED)
  set_target_properties(rsub::rsub PROPERTIES
    IMPORTED_LOCATION "${_rsub_prefix}/lib/librsub.so"
    IMPORTED_SONAME librsub.so
    INTERFACE_INCLUDE_DIRECTORIES "${_rsub_prefix}/include/rsub")
  add_executable(rsub::command IMPORTED)
  set_target_properties(rsub::command PROPERTIES IMPORTED_LOCATION "${_rsub_prefix}/bin/rsub")
endif()
unset(_rsub_prefix)
