#include "pool/http/saved_blocks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <memory>
#include <system_error>

#include "lodeminer/header.hpp"
#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"

namespace lodeminer::pool {
namespace {

// Empty unless the file holds a block on this parent.
std::string read_child_of(const Digest& parent, const std::filesystem::directory_entry& file) {
    if (!file.is_regular_file() || file.file_size() > limits::template_size) return {};
    std::string hex;
    std::ifstream{file.path()} >> hex;
    const bool is_block =
        hex.size() > 2 * Header::plain_size && hex.find_first_not_of("0123456789abcdef") == std::string::npos;
    return is_block &&
                   hex.substr(2 * Header::previous_block_offset, 2 * sizeof parent) == to_hex(parent.bytes)
               ? hex
               : "";
}

}  // namespace

std::filesystem::path block_path(const std::filesystem::path& folder, u64 height, const Digest& digest) {
    return folder / fmt::format("{}-{}.hex", height, digest.display_hex());
}

void save_block(const std::filesystem::path& path, std::string_view hex) {
    std::filesystem::create_directories(path.parent_path());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "w"), std::fclose};
    if (!file || std::fwrite(hex.data(), 1, hex.size(), file.get()) != hex.size() ||
        std::fputc('\n', file.get()) == EOF || std::fflush(file.get()) != 0 ||
        fsync(fileno(file.get())) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
}

std::optional<SavedBlock> find_saved_block(const std::filesystem::path& folder, u64 height,
                                           const Digest& parent) {
    if (!std::filesystem::is_directory(folder)) return std::nullopt;
    const std::string prefix = fmt::format("{}-", height);
    std::optional<SavedBlock> newest;
    for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator{folder}) {
        if (!file.path().filename().string().starts_with(prefix) || file.path().extension() != ".hex")
            continue;
        if (newest && file.last_write_time() < std::filesystem::last_write_time(newest->path)) continue;
        if (std::string hex = read_child_of(parent, file); !hex.empty())
            newest = {file.path(), std::move(hex)};
    }
    return newest;
}

}  // namespace lodeminer::pool
