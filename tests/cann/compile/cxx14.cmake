# Under C++14, each public C++ header below INCLUDE or WRITTEN must give COMPILER one error, which asks for C++17.
# The C API's header must give none.
file(GLOB_RECURSE headers "${INCLUDE}/*.h" "${WRITTEN}/*.h")
list(FILTER headers EXCLUDE REGEX /lib_impl/)
foreach(header IN LISTS headers)
  execute_process(COMMAND "${COMPILER}" -std=c++14 -fsyntax-only -x c++ "-I${INCLUDE}" "-I${WRITTEN}"
    -include "${header}" /dev/null ERROR_VARIABLE output)
  string(REGEX MATCHALL "error: [^\n;]*" errors "${output}")
  set(expected "^[^;]*needs C\\+\\+17[^;]*$")
  if(header MATCHES "/c_api\\.h$")
    set(expected "^$")
  endif()
  if(NOT "${errors}" MATCHES "${expected}")
    message(SEND_ERROR "${header} gives:\n${output}")
  endif()
endforeach()
