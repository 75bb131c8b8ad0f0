#pragma once

#include "lodeminer/device.hpp"

// The dedicated searches. Each serves one short chain, and computes no more than the comparison needs.
namespace lodeminer::cuda {

std::unique_ptr<Search> whirlpoolx_search(const Card& card);
std::unique_ptr<Search> whirlpoolx2_search(const Card& card);
std::unique_ptr<Search> skeincoin_search(const Card& card);
std::unique_ptr<Search> skein2_search(const Card& card);
std::unique_ptr<Search> keccak_search(const Card& card);
std::unique_ptr<Search> sha256d_search(const Card& card);
std::unique_ptr<Search> sha256t_search(const Card& card);

// Null on a card with less than 96 KB of shared memory for a block.
std::unique_ptr<Search> groestl_search(const Card& card);
std::unique_ptr<Search> myriad_groestl_search(const Card& card);

}  // namespace lodeminer::cuda
