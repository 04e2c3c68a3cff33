cmake_minimum_required(VERSION 3.21)
project(cipherassay LANGUAGES CXX)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
add_subdirectory(kernels/cpu)
nanobind_add_module(_native ${binding_sources})
target_link_libraries(_native PRIVATE kernels)
install(TARGETS _native LIBRARY DESTINATION cipherassay)

# The wheel carries the workflow, so that `cipherassay reproduce` needs no checkout.
if(NOT SKBUILD_STATE STREQUAL "editable")
  set(workflow cipherassay/_workflow)
  install(FILES Snakefile DESTINATION ${workflow})
  install(DIRECTORY analysis configs kernels paper reference DESTINATION ${workflow} PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY results/published DESTINATION ${workflow}/results)
endif()
