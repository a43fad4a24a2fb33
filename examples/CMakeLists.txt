add_subdirectory(tutorial)
add_subdirectory(benchmarks)
