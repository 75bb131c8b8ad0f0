# Makes from cuda/hashes/stages.cmake the header algos/stages.hpp, which has a constant for each stage, and the
# sources that compile each stage's plain kernel, which it lists in `plain_kernel_sources`.

set(LODEMINER_GENERATED ${PROJECT_BINARY_DIR}/generated)

macro(stage name header type)
  list(LENGTH stage_names index)
  list(APPEND stage_names ${name})
  string(APPEND stage_types "struct ${type};\n")
  string(APPEND stage_constants "inline constexpr Stage ${name} = stage_of<sph::${name}, cuda::${type}>(\"${name}\");\n")

  # nvcc spends seconds on any file, so several kernels share one.
  math(EXPR part "${index} / 5")
  list(APPEND parts ${part})
  string(APPEND plain_${part} "#include \"cuda/hashes/${header}\"\n"
    "template const lodeminer::cuda::KernelKind& lodeminer::cuda::plain_kernel<lodeminer::cuda::${type}>();\n")
endmacro()

block(PROPAGATE plain_kernel_sources)
  include(${PROJECT_SOURCE_DIR}/cuda/hashes/stages.cmake)
  list(JOIN stage_names ", " all_stages)
  configure_file(${PROJECT_SOURCE_DIR}/algos/common/stages.hpp.in ${LODEMINER_GENERATED}/algos/stages.hpp @ONLY)

  list(REMOVE_DUPLICATES parts)
  foreach(part IN LISTS parts)
    set(source ${LODEMINER_GENERATED}/plain_kernels_${part}.cu)
    file(CONFIGURE OUTPUT ${source} CONTENT "#include \"cuda/chain/plain_kernel.cuh\"\n${plain_${part}}" @ONLY)
    list(APPEND plain_kernel_sources ${source})
  endforeach()
endblock()
