# Sets highway_include_dir to the system's Highway if that is new enough, and otherwise to a release that it fetches.
# Only the headers are used, so nothing of Highway reaches the programs that link this library.
find_path(AICPU_HIGHWAY_INCLUDE_DIR hwy/highway.h DOC "Highway's headers (Debian: libhwy-dev)")

# The version is in one of two headers, depending on the release.
set(highway_version "")
foreach(header highway.h base.h)
  if(EXISTS "${AICPU_HIGHWAY_INCLUDE_DIR}/hwy/${header}")
    file(STRINGS "${AICPU_HIGHWAY_INCLUDE_DIR}/hwy/${header}" lines REGEX "^#define HWY_(MAJOR|MINOR|PATCH) ")
    string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
    list(APPEND highway_version ${numbers})
  endif()
endforeach()
list(JOIN highway_version . highway_version)

if(highway_version VERSION_GREATER_EQUAL 1.0.3)
  set(highway_include_dir "${AICPU_HIGHWAY_INCLUDE_DIR}")
else()
  message(STATUS "Highway 1.0.3 or later was not found, so 1.4.0 is fetched. "
    "With no network, set FETCHCONTENT_SOURCE_DIR_AICPU_HIGHWAY to a folder that holds its hwy/.")
  include(FetchContent)
  FetchContent_Declare(aicpu_highway
    URL https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz
    URL_HASH SHA256=e72241ac9524bb653ae52ced768b508045d4438726a303f10181a38f764a453c
    SOURCE_SUBDIR hwy) # this has no CMakeLists.txt, so nothing of Highway is built
  FetchContent_MakeAvailable(aicpu_highway)
  set(highway_include_dir "${aicpu_highway_SOURCE_DIR}")
endif()
