# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where cltile is installed> && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(outer LANGUAGES CXX)

find_package(cltile 0.2 REQUIRED)
add_executable(outer main.cpp)
target_link_libraries(outer PRIVATE cltile::cltile)
cltile_add_bundle(outer programs OPERATIONS rank1 TYPES float)
