# Under C++14, each public header below INCLUDE must give COMPILER one error, which asks for C++17.
file(GLOB_RECURSE headers "${INCLUDE}/*.h")
list(FILTER headers EXCLUDE REGEX /lib_impl/)
foreach(header IN LISTS headers)
  execute_process(COMMAND "${COMPILER}" -std=c++14 -fsyntax-only -x c++ "-I${INCLUDE}" -include "${header}" /dev/null
    ERROR_VARIABLE output)
  string(REGEX MATCHALL "error: [^\n;]*" errors "${output}")
  if(NOT errors MATCHES "^[^;]*needs C\\+\\+17[^;]*$")
    message(SEND_ERROR "${header} gives:\n${output}")
  endif()
endforeach()
