# Joins the C++ blocks of GUIDE into OUTPUT.
file(READ ${GUIDE} rest)
set(code "")
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
    string(APPEND code "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
endwhile()
file(WRITE ${OUTPUT} "${code}")
