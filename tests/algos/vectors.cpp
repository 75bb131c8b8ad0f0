#include "tests/algos/vectors.hpp"

#include "lodeminer/hex.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

// Algorithms that differ only towards a pool share their vectors.
bool serves(const Json& entry, const Algorithm& algorithm) {
    return find_algorithm(entry["algo"].string())->check == algorithm.check;
}

Puzzle puzzle_of(const Json& entry, const Json& file) {
    Puzzle puzzle{.header = Header{bytes_of(entry["header"])}};
    if (entry.has("target")) puzzle.target = {Digest::from_bytes(bytes_of(entry["target"]))};
    if (entry["pok"].is_true())
        puzzle.transactions = transactions_of(file["tx_sets"][entry["tx_set"].string()]);
    return puzzle;
}

u32 word_of(const Json& number) { return static_cast<u32>(number.integer()); }

}  // namespace

Bytes bytes_of(const Json& hex) { return from_hex(hex.string()); }

std::shared_ptr<const Transactions> transactions_of(const Json& list) {
    auto transactions = std::make_shared<Transactions>();
    for (const Json& hex : list.items()) transactions->push_back(bytes_of(hex));
    return transactions;
}

std::vector<DigestVector> digest_vectors(const Algorithm& algorithm) {
    static const Json file = read_data("algorithms.json");
    const Header known{from_hex(algorithm.known_answer.header)};
    std::vector<DigestVector> vectors{
        {{known}, {known, Digest::from_display_hex(algorithm.known_answer.digest)}}};
    for (const Json& entry : file["vectors"].items()) {
        if (!serves(entry, algorithm)) continue;
        const Puzzle puzzle = puzzle_of(entry, file);
        vectors.push_back({puzzle, {puzzle.header, Digest::from_bytes(bytes_of(entry["digest"]))}});
    }
    return vectors;
}

std::vector<ScanVector> scan_vectors(const Algorithm& algorithm) {
    static const Json file = read_data("scans.json");
    std::vector<ScanVector> vectors;
    for (const Json& entry : file["scans"].items()) {
        if (!serves(entry, algorithm)) continue;
        ScanVector scan{
            .puzzle = puzzle_of(entry, file),
            .nonces = {word_of(entry["first_nonce"]), u64{word_of(entry["last_nonce"])} + 1},
            .borderline_nonce = word_of(entry[entry.has("equal_nonce") ? "equal_nonce" : "near_miss_nonce"])};
        for (std::size_t i = 0; i < entry["nonces"].items().size(); ++i) {
            Header header = scan.puzzle.header.with_nonce(word_of(entry["nonces"][i]));
            if (entry.has("versions")) header = header.with_version(word_of(entry["versions"][i]));
            scan.solutions.push_back({header, Digest::from_bytes(bytes_of(entry["digests"][i]))});
        }
        vectors.push_back(scan);
    }
    return vectors;
}

std::vector<Solution> solutions_of(const Algorithm& algorithm, Scanner& scanner, const Puzzle& puzzle,
                                   NonceRange nonces, std::optional<unsigned> tuning) {
    std::vector<Solution> found;
    const ScanResult result = algorithm.scanhash(
        scanner, {.puzzle = puzzle,
                  .nonces = nonces,
                  .on_solution = [&](const Solution& solution) { found.push_back(solution); },
                  .tuning = tuning});
    if (result.wrong_results > 0)
        throw std::runtime_error(std::to_string(result.wrong_results) + " wrong results");
    if (result.hashes != nonces.size()) throw std::runtime_error("the scan ended early");
    return found;
}

std::vector<Solution> reference_solutions(const Algorithm& algorithm, const Puzzle& puzzle,
                                          NonceRange nonces) {
    std::vector<Solution> found;
    for (u64 nonce = nonces.begin; nonce < nonces.end; ++nonce) {
        const Solution solution = check_nonce(algorithm.check, puzzle, nonce);
        if (puzzle.target.met_by(solution.digest)) found.push_back(solution);
    }
    return found;
}

}  // namespace lodeminer::test
