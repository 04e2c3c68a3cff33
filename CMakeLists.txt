cmake_minimum_required(VERSION 3.21)
project(cipherassay LANGUAGES CXX)

# The wheel carries the workflow, so that `cipherassay reproduce` needs no checkout.
if(NOT SKBUILD_STATE STREQUAL "editable")
  set(workflow cipherassay/_workflow)
  install(FILES Snakefile DESTINATION ${workflow})
  install(DIRECTORY analysis configs kernels paper reference DESTINATION ${workflow} PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY results/published DESTINATION ${workflow}/results OPTIONAL)
endif()
