# A user's project around the repository that op_repository.sh writes. routes.sh copies it out of the checkout.
cmake_minimum_required(VERSION 3.22)
project(op_folders LANGUAGES CXX)

if(AICPU_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(aicpu GIT_REPOSITORY ${AICPU_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(aicpu)
else()
  find_package(aicpu REQUIRED)
endif()

add_compile_options(-Wall -Werror -Werror=unused-variable)
add_link_options(LINKER:--as-needed,--gc-sections)
set(CMAKE_UNITY_BUILD ON)

find_library(MATH_LIBRARY m REQUIRED)
aicpu_add_op(total "${REPOSITORY}/math/total" DEPENDS sum ${MATH_LIBRARY})
enable_testing()
aicpu_add_op(sum "${REPOSITORY}/math/sum"
  SOURCES "${REPOSITORY}/common/src/ten.cpp" INCLUDE_DIRECTORIES "${REPOSITORY}/third_party")
if(BAD_ARGUMENTS)
  aicpu_add_op(bad ${BAD_ARGUMENTS})
endif()

# However an op reaches a program, and by however many paths, it is registered once.
add_library(app_object OBJECT app.cc)
target_link_libraries(app_object PRIVATE aicpu::aicpu)
file(CONFIGURE OUTPUT nothing.cc CONTENT "")
add_library(archive STATIC ${PROJECT_BINARY_DIR}/nothing.cc)
target_link_libraries(archive PRIVATE total)
add_library(shared SHARED ${PROJECT_BINARY_DIR}/nothing.cc)
target_link_libraries(shared PUBLIC total)
foreach(libraries total archive shared "sum;archive;total")
  string(MAKE_C_IDENTIFIER "app_${libraries}" app)
  add_executable(${app})
  target_link_libraries(${app} PRIVATE app_object ${libraries})
  add_test(NAME ${app} COMMAND ${app})
endforeach()
