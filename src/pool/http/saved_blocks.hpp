#pragma once

#include <filesystem>
#include <future>
#include <list>
#include <optional>
#include <string>

#include "lodeminer/digest.hpp"
#include "support/log.hpp"

namespace lodeminer::pool {

struct SavedBlock {
    std::filesystem::path path;
    std::string hex;
};

// The folder of found blocks: each in hex, on one line, in a file HEIGHT-DIGEST.hex. What goes wrong is only
// logged, as no fault of the disk may keep a block from the network.
class BlockFolder {
public:
    explicit BlockFolder(const Log& log) : log_(log) {}

    // Warns now, and not months later, if a block could not be saved there.
    void check(const std::filesystem::path& folder) const;
    // Writes the file, whole or not at all, on a thread of its own.
    void save(const std::filesystem::path& folder, u64 height, const Digest& digest, std::string hex);
    // Logs how the writes that end within this time went.
    void report(std::chrono::seconds patience = {});

    // The block of this height on this parent that was saved last.
    std::optional<SavedBlock> find(const std::filesystem::path& folder, u64 height,
                                   const Digest& parent) const;

private:
    struct Write {
        u64 height;
        std::filesystem::path path;
        std::future<void> done;
    };

    const Log& log_;
    std::list<Write> writes_;
};

}  // namespace lodeminer::pool
