# For find_package(rsub). It defines the library rsub::rsub, the command rsub::command and rsub_link_package.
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

# rsub_link_package(TARGET PACKAGE...) links in packages from `rsub install --static`, each by its folder or its name.
function(rsub_link_package target)
  get_target_property(command rsub::command IMPORTED_LOCATION)
  foreach(package IN LISTS ARGN)
    execute_process(COMMAND "${command}" config --link "${package}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      OUTPUT_VARIABLE flags ERROR_VARIABLE failure RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR "cannot link ${package}: ${failure}")
    endif()
    separate_arguments(flags UNIX_COMMAND "${flags}")
    target_link_libraries(${target} PRIVATE ${flags})
  endforeach()
  target_link_libraries(${target} PRIVATE rsub::rsub)
endfunction()
