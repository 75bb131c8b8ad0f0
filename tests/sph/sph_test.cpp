#include "sph/sph.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>
#include <set>
#include <string>

#include "algos/stages.hpp"
#include "lodeminer/hex.hpp"
#include "tests/support/data.hpp"

namespace lodeminer {
namespace {

using HashFunction = std::function<Bytes(ByteView)>;

HashFunction as_bytes(const Stage& stage) {
    return [stage](ByteView message) {
        const StageOutput output = stage.on_cpu(message);
        return Bytes(output.begin(), output.begin() + stage.output_bytes);
    };
}

HashFunction in_library_order(const HashFunction& function) {
    return [function](ByteView message) { return reversed(function(reversed(message))); };
}

Bytes lyra2(ByteView message) {
    const sph::Hash256 hash = sph::lyra2(message.first<32>());
    return {hash.begin(), hash.end()};
}

// By their names in primitives.json, which has Streebog in both byte orders.
const std::map<std::string, HashFunction> hashes = [] {
    std::map<std::string, HashFunction> all{{"lyra2", lyra2}};
    for (const Stage& stage : stages::all) {
        if (stage.takes_any_input) all.emplace(stage.name, as_bytes(stage));
    }
    for (const std::string name : {"streebog256", "streebog512"}) {
        all[name + "_be"] = all.at(name);
        all[name] = in_library_order(all.at(name));
    }
    return all;
}();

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
