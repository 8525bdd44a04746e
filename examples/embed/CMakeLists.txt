cmake_minimum_required(VERSION 3.25)
project(count_parses LANGUAGES CXX)

find_package(Earley 0.1 REQUIRED)

add_executable(count_parses count_parses.cpp)
target_link_libraries(count_parses PRIVATE Earley::engine)
