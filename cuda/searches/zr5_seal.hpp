#pragma once

#include "lodeminer/chain.hpp"

namespace lodeminer::cuda::zr5 {

// In the header's version: the bit that asks for proof of knowledge, and the half that is derived for each
// nonce.
constexpr u32 knowledge_flag = 0x8000;
constexpr u32 seal_mask = 0xffff0000;

const KernelKind& kernel();

// Derives the seal from the value so far, and gives the Keccak-512 of the header with that seal. The puzzle's
// header must come without one.
constexpr Stage seal_and_keccak512{
    .name = "seal_and_keccak512", .takes_any_input = false, .output_bytes = 64, .kernel = kernel};

}  // namespace lodeminer::cuda::zr5
