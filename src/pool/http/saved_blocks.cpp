#include "pool/http/saved_blocks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <memory>
#include <system_error>
#include <thread>

#include "lodeminer/header.hpp"
#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"

namespace lodeminer::pool {
namespace {

namespace fs = std::filesystem;

// Returns once it is on the disk. Throws std::system_error, and then leaves no file.
void write_whole(const fs::path& path, const std::string& line) {
    fs::create_directories(path.parent_path());
    const fs::path draft = fs::path{path} += ".part";
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(draft.c_str(), "w"), std::fclose};
    if (!file || std::fputs(line.c_str(), file.get()) == EOF || std::fputc('\n', file.get()) == EOF ||
        std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) {
        const int cause = errno;
        std::remove(draft.c_str());
        throw std::system_error(cause, std::generic_category());
    }
    fs::rename(draft, path);
}

// Empty unless the file holds a block on this parent. One that lacks its line end was cut short.
std::string read_child_of(const Digest& parent, const fs::directory_entry& entry) {
    if (!entry.is_regular_file() || entry.file_size() > limits::template_size) return {};
    std::string hex;
    std::ifstream file{entry.path()};
    file >> hex;
    const bool is_block = !file.eof() && hex.size() > 2 * Header::plain_size &&
                          hex.find_first_not_of("0123456789abcdef") == std::string::npos;
    return is_block &&
                   hex.substr(2 * Header::previous_block_offset, 2 * sizeof parent) == to_hex(parent.bytes)
               ? hex
               : "";
}

// Throws std::system_error.
std::optional<SavedBlock> newest_child_of(const Digest& parent, const fs::path& folder, u64 height) {
    if (!fs::is_directory(folder)) return std::nullopt;
    const std::string prefix = fmt::format("{}-", height);
    std::optional<SavedBlock> newest;
    for (const fs::directory_entry& file : fs::directory_iterator{folder}) {
        if (!file.path().filename().string().starts_with(prefix) || file.path().extension() != ".hex")
            continue;
        if (newest && file.last_write_time() < fs::last_write_time(newest->path)) continue;
        if (std::string hex = read_child_of(parent, file); !hex.empty())
            newest = {file.path(), std::move(hex)};
    }
    return newest;
}

}  // namespace

void BlockFolder::check(const fs::path& folder) const {
    // Several miners may share the folder.
    const fs::path trial = folder / fmt::format("trial-{}", getpid());
    try {
        const bool is_new = !fs::exists(folder);
        write_whole(trial, std::string(2 * Header::plain_size, '0'));
        fs::remove(trial);
        if (is_new) rmdir(folder.c_str());
    } catch (const std::system_error& error) {
        log_.warning("Cannot save blocks in {} (--block-dir): {}; they will still be sent", folder.string(),
                     error.code().message());
    }
}

void BlockFolder::save(const fs::path& folder, u64 height, const Digest& digest, std::string hex) {
    const fs::path path = folder / fmt::format("{}-{}.hex", height, digest.display_hex());
    if (writes_.size() == limits::undelivered_blocks) {
        log_.error("Found block {}, but cannot save it: the disk has not finished the earlier ones", height);
        return;
    }
    std::packaged_task<void()> write{[path, hex = std::move(hex)] { write_whole(path, hex); }};
    writes_.push_back({height, path, write.get_future()});
    // Never joined, because a disk may hang for good.
    std::thread{std::move(write)}.detach();
}

void BlockFolder::report(std::chrono::seconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    writes_.remove_if([&](Write& write) {
        if (write.done.wait_until(deadline) != std::future_status::ready) return false;
        try {
            write.done.get();
            log_.notice("Found block {}, saved as {}", write.height, write.path.string());
        } catch (const std::system_error& error) {
            log_.error("Found block {}, but cannot save it as {}: {}", write.height, write.path.string(),
                       error.code().message());
        }
        return true;
    });
}

std::optional<SavedBlock> BlockFolder::find(const fs::path& folder, u64 height, const Digest& parent) const {
    try {
        return newest_child_of(parent, folder, height);
    } catch (const std::system_error& error) {
        log_.warning("Cannot look for unsent blocks in {}: {}", folder.string(), error.code().message());
        return std::nullopt;
    }
}

}  // namespace lodeminer::pool
