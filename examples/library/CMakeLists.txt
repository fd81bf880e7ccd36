cmake_minimum_required(VERSION 3.22)
project(judge LANGUAGES CXX)

find_package(holdform 0.1 REQUIRED)

add_executable(judge judge.cpp)
target_link_libraries(judge PRIVATE holdform::holdform)
