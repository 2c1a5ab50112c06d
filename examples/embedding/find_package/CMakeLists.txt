# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where cltile is installed> && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(gram LANGUAGES CXX)

find_package(cltile 0.2 REQUIRED)
add_executable(gram main.cpp)
target_link_libraries(gram PRIVATE cltile::cltile)
