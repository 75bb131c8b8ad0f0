#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "lodeminer/digest.hpp"

// The folder of found blocks: each in hex, on one line, in a file HEIGHT-DIGEST.hex.
namespace lodeminer::pool {

struct SavedBlock {
    std::filesystem::path path;
    std::string hex;
};

std::filesystem::path block_path(const std::filesystem::path& folder, u64 height, const Digest& digest);

// Returns once it is on the disk. Throws std::system_error.
void save_block(const std::filesystem::path& path, std::string_view hex);

// The block of this height on this parent that was saved last. Throws std::system_error.
std::optional<SavedBlock> find_saved_block(const std::filesystem::path& folder, u64 height,
                                           const Digest& parent);

}  // namespace lodeminer::pool
