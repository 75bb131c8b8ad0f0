#!/usr/bin/env bash
# How the build chooses cards and nvcc's host compiler, with stand-ins for NVIDIA's programs.
# Usage: toolchain_test.sh CMAKE
set -euo pipefail
cmake=$1
top=$(readlink -f "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
PATH=$work:$PATH
unset CXX CUDACXX CUDAHOSTCXX NVCC_CCBIN

# Usage: stand_in NAME SCRIPT
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }

# Usage: expect CMAKE_CODE PART_OF_ITS_OUTPUT
expect() {
    local output
    printf 'cmake_minimum_required(VERSION 4.4)\nset(CMAKE_CUDA_COMPILER nvcc)\n%s\n' "$1" >script.cmake
    output=$("$cmake" -P script.cmake 2>&1 || true)
    [[ $output == *"$2"* ]] || { echo "FAILED: expected '$2' in '$output'" && exit 1; }
}

stand_in nvcc 'echo sm_70 sm_75 sm_86 sm_89 sm_120 sm_100'
cards="include($top/cmake/cards.cmake)"$'\n'
stand_in nvidia-smi 'printf "8.6\n6.1\n8.6\n13.0\n"'
expect "${cards}choose_architectures()" "Building for sm_86, sm_120, PTX for sm_86 and later, PTX for sm_120"
expect "${cards}set(CMAKE_CUDA_ARCHITECTURES every)"$'\n''read_architectures()' \
    "sm_75, sm_86, sm_89, sm_100, sm_120, PTX for sm_75 and later"
expect "${cards}set(CMAKE_CUDA_ARCHITECTURES 61)"$'\n''read_architectures()' "name 75 or later"
# A script has no compile options to add to.
cards+=$'function(add_compile_options)\nendfunction()\n'
for blind in 'exit 9' 'echo 6.1'; do
    stand_in nvidia-smi "$blind"
    expect "${cards}choose_architectures()" "building for all: sm_75, sm_86, sm_120, PTX for sm_75 and later"
done

# shellcheck disable=SC2016
host="include($top/cmake/cuda_host_compiler.cmake)"$'\n''message("<${CMAKE_CUDA_HOST_COMPILER}>")'
stand_in g++-19 ''
stand_in g++-18 ''
# shellcheck disable=SC2016
stand_in nvcc 'case $2 in */g++-18) ;; *) exit 1 ;; esac'
expect "$host" "<$work/g++-18>"
CUDAHOSTCXX=g++-19 expect "$host" "<>"
NVCC_CCBIN=g++-19 expect "$host" "<g++-19>"
stand_in nvcc 'exit 1'
expect "$host" "nvcc accepts none of the compilers here"
