#include "mining/samples.hpp"

#include <fmt/format.h>

#include <random>

namespace lodeminer::mining {
namespace {

Bytes noise(std::mt19937& random, std::size_t size) {
    Bytes bytes(size);
    for (u8& byte : bytes) byte = static_cast<u8>(random());
    return bytes;
}

std::shared_ptr<const Transactions> made_up_transactions(std::mt19937& random) {
    constexpr std::size_t count = 101;
    auto transactions = std::make_shared<Transactions>();
    for (std::size_t i = 0; i < count; ++i) transactions->push_back(noise(random, 100 + 7 * i));
    return transactions;
}

}  // namespace

std::string Sample::name() const {
    return variant.empty() ? std::string{algorithm->name} : fmt::format("{} ({})", algorithm->name, variant);
}

std::vector<Sample> samples_of(const Algorithm& algorithm) {
    constexpr u32 version = 2;
    std::mt19937 random{1};
    const Header plain = Header{noise(random, Header::plain_size)}.with_version(version);

    std::vector<Sample> samples{{&algorithm, "", {plain}}};
    if (algorithm.conventions.header_roots) {
        samples.push_back({&algorithm, "144-byte header", {Header{noise(random, Header::extended_size)}}});
    }
    if (const u32 flag = algorithm.conventions.knowledge_flag; flag != 0) {
        const Header flagged = plain.with_version(version | flag);
        samples.push_back({&algorithm, "proof of knowledge", {flagged, {}, made_up_transactions(random)}});
    }
    return samples;
}

}  // namespace lodeminer::mining
