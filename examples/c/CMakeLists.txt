cmake_minimum_required(VERSION 3.22)
project(judge LANGUAGES C)

find_package(holdform REQUIRED)
add_executable(judge judge.c)
target_link_libraries(judge PRIVATE holdform::c)
