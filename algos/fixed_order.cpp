// Chains that run the same hashes in the same order for every nonce, and have no other rule.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain nist5{blake512, groestl512, jh512, keccak512, skein512};
constexpr Chain skunk{skein512, cubehash512, fugue512, streebog512};
constexpr Chain tribus{jh512, keccak512, echo512};
constexpr Chain whirlcoin{whirlpool_t, whirlpool_t, whirlpool_t, whirlpool_t};

constexpr KnownAnswer whirlcoin_answer{
    "020000003eb15c6da9316a7234ffef8d9a4d941288e51a26e1e55062735440efab3025bb09c0032a"
    "cfa5123b4c724f79d9b7faadd249f6320d6ac894ccbd9e1588dd8e47cb5fb85a40bf0e1a95789acb",
    "a94b3a4819f1a779e360188e3a9da4283fc3f4f0ced38e2f2c61f7761e565446"};

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "nist5",
     .coins = "Bulwark's proof of work has an end; GlobalToken may no longer run",
     .scanhash = scanhash_chain<nist5>,
     .check = sph_check<nist5>,
     .conventions = pools(),
     .known_answer = {"0200000013d595484887b2b7dad2f18a8684d371e1efc75cf2261627310931af1498d5c8109abb70"
                      "cdf30b104b9c099fbc1d3d462c3723af6533b8fcef7540b3e5ff1ffb0e77665f2fb4441bc7d9e751",
                      "e01802c174465b3d8525dc84eec158e6d433fedeb294c57a5fc41858252af168"}},
    {.name = "skunk",
     .aliases = {"skunkhash"},
     .coins = "Signatum's proof of work has an end; GlobalToken may no longer run",
     .scanhash = scanhash_chain<skunk>,
     .check = sph_check<skunk>,
     .conventions = pools(),
     .known_answer = {"000000200fcec5cf0dfd2d7a3a8a4bf707d82f93f916f6a92dbf4058409a9f3b9933b5e14f41fe4e"
                      "d1e899f50b91484c30500c23d1d073e06da916e77f0fe01297e15f32d06b025e8e1d141b384aa82d",
                      "d4b8d077dd6039a341d6417feb5b4af95fcf35a0b623bf05d3498a5d8b3e6422"}},
    {.name = "tribus",
     .coins = "Denarius, GlobalToken; either may no longer run",
     .scanhash = scanhash_chain<tribus>,
     .check = sph_check<tribus>,
     .conventions = pools(),
     .known_answer = {"70000000f02eab0cb3219f70cbe3573ea587d9d1bc37f27c0b9508f59d7e12ec1f63c5b6fe9ede7d"
                      "3a53932edec4751b5d94584fea3aaa61e3464b9ff7f7a6d35c7409db93798a666230131d7074f5e8",
                      "ab51964591a2b6d58c1c88930f4be02bde5134adff5115be7db1e7e0ff7235f5"}},
    {.name = "whirlpool",
     .aliases = {"whirl"},
     .coins = "Pools that want whirlcoin with Bitcoin's coinbase hash",
     .scanhash = scanhash_chain<whirlcoin>,
     .check = sph_check<whirlcoin>,
     .conventions = pools(),
     .known_answer = whirlcoin_answer},
    {.name = "whirlcoin",
     .coins = "Whirlcoin, last heard of in 2014",
     .scanhash = scanhash_chain<whirlcoin>,
     .check = sph_check<whirlcoin>,
     .conventions = pools({}, sha256_once),
     .known_answer = whirlcoin_answer},
});

}  // namespace

constinit const Family fixed_order_family{entries};

}  // namespace lodeminer
