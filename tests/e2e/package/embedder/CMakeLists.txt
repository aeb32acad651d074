cmake_minimum_required(VERSION 3.22)
project(embedder LANGUAGES C)

find_package(policyguard 0.1 CONFIG REQUIRED)
add_executable(embedder embedder.c)
target_link_libraries(embedder PRIVATE policyguard::policyguard)
