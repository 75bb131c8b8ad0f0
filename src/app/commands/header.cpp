#include <fmt/format.h>

#include "app/commands/commands.hpp"
#include "app/commands/transactions_file.hpp"
#include "app/logging.hpp"
#include "lodeminer/hex.hpp"
#include "mining/range_scan.hpp"
#include "pool/http/block_template.hpp"
#include "support/json.hpp"

namespace lodeminer::app {
namespace {

bool match_merkle_root(const Transactions& transactions, const Header& header,
                       const Conventions& conventions) {
    std::vector<Digest> leaves;
    for (const Bytes& transaction : std::span{transactions}.subspan(1)) {
        leaves.push_back(conventions.coinbase_hash(transaction));
    }
    Digest root = conventions.coinbase_hash(transactions.front());
    for (const Digest& branch : pool::merkle_branches(std::move(leaves), conventions)) {
        root = conventions.merkle_parent(root, branch);
    }
    return root == Digest::from_bytes(header.bytes().subspan(Header::merkle_root_offset, sizeof root));
}

std::shared_ptr<const Transactions> transactions_for(const Settings& settings) {
    const HeaderSettings& block = settings.block;
    const bool needed = settings.algorithm->conventions.needs_transactions(block.header.version());
    const bool given = !block.transactions_file.empty();
    if (needed && !given) {
        throw std::invalid_argument(
            "this header has the proof-of-knowledge flag set: give the block's transactions with --txs FILE");
    }
    if (given && !needed)
        tell_user("--txs is ignored: only a header with the proof-of-knowledge flag set needs it");
    if (!needed) return nullptr;
    auto transactions = std::make_shared<Transactions>(read_transactions(block.transactions_file));
    if (!match_merkle_root(*transactions, block.header, settings.algorithm->conventions)) {
        tell_user(fmt::format("warning: the {} transactions in {} do not give the header's merkle root",
                              transactions->size(), block.transactions_file));
    }
    return transactions;
}

Target target_for(const HeaderSettings& block) {
    try {
        return block.target ? *block.target : Target::from_compact(block.header.bits());
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(fmt::format("--scan: {}; give a --target", error.what()));
    }
}

}  // namespace

void print_digest(const Settings& settings) {
    const Solution solution =
        settings.algorithm->hash(settings.block.header, transactions_for(settings).get());
    print(solution.digest.display_hex() + '\n');
}

void print_solutions(const Settings& settings, const GpuDriver& driver) {
    const HeaderSettings& block = settings.block;
    const Puzzle puzzle{block.header, target_for(block), transactions_for(settings)};
    // Throws for a header that the algorithm cannot take, before any card is opened.
    settings.algorithm->hash(puzzle.header, puzzle.transactions.get());

    const auto print_line = [](const Solution& solution) {
        const Json line = Json::object({{"nonce", solution.header.nonce()},
                                        {"header", to_hex(solution.header.bytes())},
                                        {"digest", solution.digest.display_hex()}});
        print(line.dump() + '\n');
    };
    mining::scan_range(choose_watched_devices(settings.devices, driver), *settings.algorithm, puzzle,
                       block.nonces.value_or(NonceRange::all()), print_line);
}

}  // namespace lodeminer::app
