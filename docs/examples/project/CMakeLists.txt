# A small project to try `pest mutate --build` on. Its test misses something on purpose.
cmake_minimum_required(VERSION 3.16)
project(calendar C)

add_executable(calendar_test calendar.c calendar_test.c)
enable_testing()
add_test(NAME calendar COMMAND calendar_test)
