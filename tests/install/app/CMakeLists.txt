cmake_minimum_required(VERSION 3.16)
project(app CXX)

# The package must raise this standard by itself.
set(CMAKE_CXX_STANDARD 11)
if(CLSTAT_SOURCE)
  include(FetchContent)
  FetchContent_Declare(clstat SOURCE_DIR "${CLSTAT_SOURCE}")
  FetchContent_MakeAvailable(clstat)
else()
  # A second search must do no harm.
  find_package(clstat 0.1 REQUIRED)
  find_package(clstat REQUIRED)
endif()

add_executable(app main.cpp)
target_link_libraries(app PRIVATE clstat::clstat)

add_executable(static_app main.cpp)
target_link_libraries(static_app PRIVATE clstat::static)
