#include "app/commands/transactions_file.hpp"

#include <fmt/format.h>

#include <sstream>

#include "app/options/text.hpp"
#include "app/options/values.hpp"

namespace lodeminer::app {
namespace {

// Sixteen times what a full block takes in hex.
constexpr std::size_t max_megabytes = 32;
// The proof of knowledge reads four bytes of a transaction.
constexpr std::size_t smallest_transaction = 4;

Bytes parse_transaction(std::string_view line) {
    Bytes transaction = parse_hex(line);
    if (transaction.size() < smallest_transaction) throw std::invalid_argument("too short for a transaction");
    return transaction;
}

}  // namespace

Transactions read_transactions(const std::string& path) {
    std::istringstream lines{read_text_file(path, max_megabytes)};
    Transactions transactions;
    std::size_t number = 1;
    try {
        for (std::string line; std::getline(lines, line); ++number) {
            if (!trimmed(line).empty()) transactions.push_back(parse_transaction(trimmed(line)));
        }
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(fmt::format("{}, line {}: {}", path, number, error.what()));
    }
    if (transactions.empty()) throw std::invalid_argument(fmt::format("{} holds no transaction", path));
    return transactions;
}

}  // namespace lodeminer::app
