# cmake -S . -B build -DCLTILE_REPOSITORY=<git URL> -DCLTILE_REVISION=<tag> && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(product LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(cltile GIT_REPOSITORY ${CLTILE_REPOSITORY} GIT_TAG ${CLTILE_REVISION})
FetchContent_MakeAvailable(cltile)

add_executable(product main.cpp)
target_link_libraries(product PRIVATE cltile::cltile)
