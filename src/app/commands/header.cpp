#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/transactions_file.hpp"
#include "app/logging.hpp"
#include "lodeminer/hex.hpp"
#include "mining/range_scan.hpp"
#include "support/json.hpp"

namespace lodeminer::app {
namespace {

std::shared_ptr<const Transactions> transactions_for(const Settings& settings) {
    const HeaderSettings& block = settings.block;
    const bool needed = settings.algorithm->conventions.proof_of_knowledge &&
                        (block.header.version() & proof_of_knowledge_flag) != 0;
    const bool given = !block.transactions_file.empty();
    if (needed && !given) {
        throw std::invalid_argument(
            "this header has the proof-of-knowledge flag set: give the block's transactions with --txs FILE");
    }
    if (given && !needed)
        tell_user("--txs is ignored: only zr5 with the proof-of-knowledge flag set needs it");
    return needed ? std::make_shared<Transactions>(read_transactions(block.transactions_file)) : nullptr;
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
    mining::scan_range(choose_devices(settings.devices, driver), *settings.algorithm, puzzle,
                       block.nonces.value_or(NonceRange::all()), print_line);
}

}  // namespace lodeminer::app
