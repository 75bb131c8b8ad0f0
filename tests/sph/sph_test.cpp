#include "sph/sph.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>
#include <set>
#include <string>

#include "lodeminer/hex.hpp"
#include "tests/support/data.hpp"

namespace lodeminer {
namespace {

using HashFunction = std::function<Bytes(ByteView)>;

template <typename Hash>
HashFunction as_bytes(Hash (*function)(sph::Message)) {
    return [function](ByteView message) {
        const Hash hash = function(message);
        return Bytes(hash.begin(), hash.end());
    };
}

HashFunction in_library_order(const HashFunction& function) {
    return [function](ByteView message) { return reversed(function(reversed(message))); };
}

sph::Hash256 lyra2(sph::Message message) { return sph::lyra2(message.first<32>()); }

// By their names in primitives.json.
const std::map<std::string, HashFunction> hashes{
    {"blake512", as_bytes(sph::blake512)},
    {"bmw512", as_bytes(sph::bmw512)},
    {"cubehash512", as_bytes(sph::cubehash512)},
    {"echo512", as_bytes(sph::echo512)},
    {"fugue512", as_bytes(sph::fugue512)},
    {"groestl512", as_bytes(sph::groestl512)},
    {"jh512", as_bytes(sph::jh512)},
    {"keccak256", as_bytes(sph::keccak256)},
    {"keccak512", as_bytes(sph::keccak512)},
    {"lyra2", as_bytes(lyra2)},
    {"sha256", as_bytes(sph::sha256)},
    {"skein512", as_bytes(sph::skein512)},
    {"streebog256", in_library_order(as_bytes(sph::streebog256))},
    {"streebog256_be", as_bytes(sph::streebog256)},
    {"streebog512", in_library_order(as_bytes(sph::streebog512))},
    {"streebog512_be", as_bytes(sph::streebog512)},
    {"whirlpool", as_bytes(sph::whirlpool)},
    {"whirlpool_t", as_bytes(sph::whirlpool_t)},
};

TEST(Sph, GivesEveryKnownAnswer) {
    std::set<std::string> checked;
    for (const Json& vector : test::read_data("primitives.json")["vectors"].items()) {
        const std::string name = vector["hash"].string();
        const Bytes input = from_hex(vector["input"].string());
        EXPECT_EQ(to_hex(hashes.at(name)(input)), vector["digest"].string())
            << name << " of " << input.size() << " bytes";
        checked.insert(name);
    }
    EXPECT_EQ(checked.size(), hashes.size());
}

// Padding that overwrote or dropped a byte at some length between the known answers would collide here.
TEST(Sph, TellsApartMessagesThatDifferInLengthOrOneBit) {
    constexpr std::size_t longest = 300;
    std::mt19937 random{1};
    for (const auto& [name, hash] : hashes) {
        if (name == "lyra2") continue;
        std::set<Bytes> digests;
        for (std::size_t length = 1; length <= longest; ++length) {
            Bytes message(length);
            digests.insert(hash(message));
            message.back() ^= 1;
            digests.insert(hash(message));
            message[random() % length] ^= 0x80;
            digests.insert(hash(message));
        }
        EXPECT_EQ(digests.size(), 3 * longest) << name;
    }
}

}  // namespace
}  // namespace lodeminer
