# Fails unless the text of the file EXCERPT occurs in the file ORIGIN.
file(READ ${EXCERPT} excerpt)
file(READ ${ORIGIN} origin)
string(FIND "${origin}" "${excerpt}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "The docs quote this, but ${ORIGIN} does not contain it:\n${excerpt}")
endif()
