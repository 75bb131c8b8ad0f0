// Every algorithm: what it hashes, and how its pools behave.

#include <array>

#include "algos/algorithm.hpp"
#include "algos/merkle_hashes.hpp"

namespace lodeminer {
namespace {

using enum Stage;

constexpr Chain skein{skein512, sha256};
constexpr Chain whirlpoolx{whirlpool, fold16};
constexpr Step zr5_shuffle = in_any_order({blake512, groestl512, jh512, skein512});
constexpr Chain zr5{keccak512, zr5_shuffle, zr5_seal, keccak512, zr5_shuffle};
constexpr Chain phi{skein512, jh512, cubehash512, fugue512, streebog512, echo512};
constexpr Chain phi2{cubehash512, lyra2, jh512, if_bit(0, {streebog512}, {echo512, echo512}),
                     skein512,    fold32};

constexpr Chain whirlpoolx2{whirlpool, fold32};
constexpr Chain skein2{skein512, skein512};
constexpr Chain gostd{streebog512, streebog256, reverse};
constexpr Chain groestl{groestl512, groestl512};
constexpr Chain myr_gr{groestl512, sha256};
constexpr Chain sha256d{sha256, sha256};
constexpr Chain sha256t{sha256, sha256, sha256};
constexpr Chain keccak{keccak256};
constexpr Chain nist5{blake512, groestl512, jh512, keccak512, skein512};
constexpr Chain skunk{skein512, cubehash512, fugue512, streebog512};
constexpr Chain tribus{jh512, keccak512, echo512};
constexpr Chain whirlcoin{whirlpool_t, whirlpool_t, whirlpool_t, whirlpool_t};
constexpr Chain quark{blake512,   bmw512,   if_bit(3, {groestl512}, {skein512}),
                      groestl512, jh512,    if_bit(3, {blake512}, {bmw512}),
                      keccak512,  skein512, if_bit(3, {keccak512}, {jh512})};
constexpr Step jha_first = if_bit(0, {groestl512}, {skein512});
constexpr Step jha_second = if_bit(0, {blake512}, {jh512});
constexpr Chain jha{keccak512, jha_first, jha_second, jha_first, jha_second, jha_first, jha_second};

template <const Chain& Hashes>
ScanResult scanhash(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(Hashes, request);
}

// Bitcoin's merkle hashes, unless others are named.
constexpr Conventions pools(Conventions given = {}, Digest (*coinbase_hash)(ByteView) = sha256_twice,
                            Digest (*merkle_parent)(const Digest&, const Digest&) = sha256_parent) {
    given.coinbase_hash = coinbase_hash;
    given.merkle_parent = merkle_parent;
    return given;
}

// The known answers were computed with other projects' code: see tests/data/README.md.
constexpr KnownAnswer gostd_answer{
    "04000000212aa4d495af73599c7bad07ab1220f97ee68a801c7d67444caf9417abbe56ecb348fb44"
    "7dbc794a17d6ee9423029a847fc31885f3073fd4dd8e093a3932a8ab69b72b6bc88c6d1e65d8951d",
    "5f0e2b781bfc77891bf1cfd0a4d06805acb20bad395f2589f899252e09275c5c"};
constexpr KnownAnswer groestl_answer{
    "04000000b2f8998dc256148d8962b19f81feb40d3f7a762134f30ab444396f167f07e93df941c3db"
    "527ccec6c4f3fe6ac8b49d275fa30bb201dd693917c807d84b6f45ff208d4d58248e221a9a649284",
    "a27dfad7ec9304c04916d4b318b3570d8b018d7adbdf5921cecec4d9c1a989e5"};
constexpr KnownAnswer keccak_answer{
    "02000000b9b99eb5d0f3bd739158f93c6f85ba51044beb2181d4c902e563019540bef697001f7ffa"
    "bb3fbb621fb38c3ed5c05cbe9ed23aa08358d823be30b19dcfac530e2670cd54d5a53f1ccfffa7db",
    "0739b63e6c010eb0cfb0115e7086b141c71d4ea275581328b8180b3bcd46e2ec"};
constexpr KnownAnswer whirlcoin_answer{
    "020000003eb15c6da9316a7234ffef8d9a4d941288e51a26e1e55062735440efab3025bb09c0032a"
    "cfa5123b4c724f79d9b7faadd249f6320d6ac894ccbd9e1588dd8e47cb5fb85a40bf0e1a95789acb",
    "a94b3a4819f1a779e360188e3a9da4283fc3f4f0ced38e2f2c61f7761e565446"};

constexpr auto table = std::to_array<Algorithm>({
    {.name = "skein",
     .aliases = {"skeincoin"},
     .coins = "DigiByte, Auroracoin",
     .chain = skein,
     .scanhash = scanhash_skeincoin,
     .conventions = pools({.digibyte = {{"skein", 0x0600}}}),
     .known_answer = {"04000000dbdc43de20caa9a0cced335e8f5c547bfa2d5cf0272e925f9f104e1d6643de16d34229d6"
                      "fb47b9df02a2c31165e27127ecebc659b7fdf10abcb1806aa16cf4c080b92a64b7ae191e83f85708",
                      "deb6ebe7d3a9bb546ad61e936ef2686cc45330c41394965dfc86d6183b98b9e7"}},
    {.name = "whirlpoolx",
     .coins = "Vcash has left it; no chain is known to accept it",
     .chain = whirlpoolx,
     .scanhash = scanhash_whirlx,
     .conventions = pools(),
     .known_answer = {"02000000fdf1126fb210f24ae9a0a82e1f643bdec7bc220dd291fdaf179c67591dd45b6c6ba70231"
                      "24c42782de3c701d609ef12e2182a3eac9db6b4d41307917ac6f262f342e9359388d061e1d341713",
                      "fbc2677e6e9893f9fcb76e2a01e10b26895907b19a6775327bee63f1b65f3328"}},
    {.name = "zr5",
     .aliases = {"ziftr"},
     .coins = "ZiftrCOIN, which shows no sign of life",
     .chain = zr5,
     .scanhash = scanhash_zr5,
     .conventions = pools({.proof_of_knowledge = true}),
     .known_answer = {"01005f06fe4cb29d4c537f2b22d8334be077e9d9cb9783ea860013abd54eb60b01053c063563ddef"
                      "d4d2f12be3f52d91a71814fa6c7d22bf42666212788bee709c236fe92559c5533f3f4f1c9767412d",
                      "41fbb5baf91e535e37e5a0ad90ae95fb3dd434d94f97ea8a450d9713d3dae808"}},
    {.name = "phi",
     .aliases = {"phi1612"},
     .coins = "LUX has left it; Folm and GlobalToken may no longer run",
     .chain = phi,
     .scanhash = scanhash_phi,
     .conventions = pools(),
     .known_answer = {"020000002981f76ae7d6132f926fd2ea44ac2b04b37c916754cddec0d72846f03707a02793bcfb18"
                      "651c4d2d2ce4ff59a2ea13ea7af046e4fb687ecee49190ed37c9f5232e0c4061d4220f1b60b0f5f3",
                      "1c75d31283997d83ba27ffa84e570c9d5e48cac87886ab6819d9e8e382d4ccd4"}},
    {.name = "phi2",
     .coins = "LUX has left it; Argoneum, Gexan and GlobalToken may no longer run",
     .chain = phi2,
     .scanhash = scanhash_phi2,
     .conventions = pools({.difficulty_factor = 256, .header_roots = true}),
     .known_answer = {"00000020bfc164db8931a8b8ce190f1dfee02d871e9f58aa8028192c42423c4411e72c9c24785408"
                      "33d7ee571c9d6dfbcb075d73916329ec5f8e72cfb9ff57d006b863aed7e7735ef44c061ce72cc33b",
                      "a5a01cdc4f6c816c5919efb9f68552cef1a24ce103347bd2631030dd18cc871f"}},
    {.name = "whirlpoolx2",
     .coins = "CapStash",
     .chain = whirlpoolx2,
     .scanhash = scanhash<whirlpoolx2>,
     .conventions = pools(),
     .known_answer = {"0298076c22cca317358242aa09ec03c6ec1c2604b409a82807348929c49053c332a9bee34a5b4ff5"
                      "07268e02cb2f787f85fc306c4c4a96a24080a45a5149f7792970ad4010671a75b9c5ebc007a41294",
                      "834527b4c7588436dc6b832b37aab9d6aefd2bc22d8f1eac483521f33969ee81"}},
    {.name = "skein2",
     .aliases = {"woodcoin"},
     .coins = "Woodcoin",
     .chain = skein2,
     .scanhash = scanhash<skein2>,
     .conventions = pools(),
     .known_answer = {"000000207180a44a302423aa25ab41eb330173f3e409d660833c2cb038099723b870d8a0163fca11"
                      "d792f73a5460193c9204fbab7868ac4a9bb8517ba536247503c34123f6a2b960a62c451c611a2226",
                      "90f7de1182307012c23ddf41e1e1ec2aae9529c1d4228c6730cfbae24aeae14c"}},
    {.name = "gostd",
     .aliases = {"gost"},
     .coins = "Pools with Bitcoin's merkle rule; GOSTcoin itself needs gostcoin",
     .chain = gostd,
     .scanhash = scanhash<gostd>,
     .conventions = pools(),
     .known_answer = gostd_answer},
    {.name = "gostcoin",
     .coins = "GOSTcoin",
     .chain = gostd,
     .scanhash = scanhash<gostd>,
     .conventions = pools({}, streebog_twice, gostcoin_parent),
     .known_answer = gostd_answer},
    {.name = "groestl",
     .aliases = {"groestlcoin"},
     .coins = "Groestlcoin",
     .chain = groestl,
     .scanhash = scanhash<groestl>,
     .conventions = pools({.difficulty_factor = 256, .other_factors = {4096}}, sha256_once),
     .known_answer = groestl_answer},
    {.name = "dmd-gr",
     .aliases = {"diamond", "diamondgroestl"},
     .coins = "Pools that want groestl with Bitcoin's coinbase hash",
     .chain = groestl,
     .scanhash = scanhash<groestl>,
     .conventions = pools({.difficulty_factor = 256}),
     .known_answer = groestl_answer},
    {.name = "myr-gr",
     .aliases = {"myriad", "myriadgroestl", "myriadcoingroestl", "mgroestl"},
     .coins = "Myriad, Verge, Auroracoin; DigiByte has left it",
     .chain = myr_gr,
     .scanhash = scanhash<myr_gr>,
     .conventions = pools({.other_factors = {256, 4096}, .digibyte = {{"groestl", 0x0400}}}),
     .known_answer = {"0200000099b4d9a9b07695c9846b886c1bbf276639289112eb821fd2325c16f5fcad7ba907e54791"
                      "82154ed78de14e4d5741c1d7b27a026fce711295ea27fdb85676f386e1554264ac1b481a3806b6d7",
                      "a68628414c3f1033d16962ee5479261df52a3fa465ebd27821d96adf2308474e"}},
    {.name = "sha256d",
     .aliases = {"sha256", "bitcoin"},
     .coins = "Bitcoin and many more; ruled by ASICs, so a GPU earns nothing",
     .chain = sha256d,
     .scanhash = scanhash<sha256d>,
     .conventions = pools({.digibyte = {{"sha256d", 0x0200}}}),
     .known_answer = {"02000000f6722035adcbc61fe7c8d878657ee116744b833b49f93fc039df07e67b4a456a10bacfcc"
                      "1fc22025408c3258b1450315fcdaebd4325551194c0634029bc438bed9225f5e1f86551cf36979a1",
                      "58d09db75c598d6013c1e79bec4736623329e7aecfa135974853d91efec1fba3"}},
    {.name = "sha256t",
     .coins = "OneCoin (OC Protocol), last heard of in 2017",
     .chain = sha256t,
     .scanhash = scanhash<sha256t>,
     .conventions = pools(),
     .known_answer = {"0200000038d4b5dcb6faedc41905090b0263691e5de14d90b9a7e191e2a97515897fa32459521152"
                      "ab6573df2a9b27f6a2970feb88293bbfff5f843b1188d669e355cb499b3ffc54fed82d1da244e5aa",
                      "d345c8c702037e3adbd8a2302e67e14568edc60170ba49d980eb5aa95dd7e0ca"}},
    {.name = "keccak",
     .aliases = {"maxcoin"},
     .coins = "Maxcoin, SmartCash; either may no longer run",
     .chain = keccak,
     .scanhash = scanhash<keccak>,
     .conventions = pools({.difficulty_factor = 128, .other_factors = {256}}, sha256_once),
     .known_answer = keccak_answer},
    {.name = "keccakc",
     .aliases = {"creativecoin"},
     .coins = "Creativecoin, which may no longer run",
     .chain = keccak,
     .scanhash = scanhash<keccak>,
     .conventions = pools({.difficulty_factor = 256}),
     .known_answer = keccak_answer},
    {.name = "nist5",
     .coins = "Bulwark's proof of work has an end; GlobalToken may no longer run",
     .chain = nist5,
     .scanhash = scanhash<nist5>,
     .conventions = pools(),
     .known_answer = {"0200000013d595484887b2b7dad2f18a8684d371e1efc75cf2261627310931af1498d5c8109abb70"
                      "cdf30b104b9c099fbc1d3d462c3723af6533b8fcef7540b3e5ff1ffb0e77665f2fb4441bc7d9e751",
                      "e01802c174465b3d8525dc84eec158e6d433fedeb294c57a5fc41858252af168"}},
    {.name = "skunk",
     .aliases = {"skunkhash"},
     .coins = "Signatum's proof of work has an end; GlobalToken may no longer run",
     .chain = skunk,
     .scanhash = scanhash<skunk>,
     .conventions = pools(),
     .known_answer = {"000000200fcec5cf0dfd2d7a3a8a4bf707d82f93f916f6a92dbf4058409a9f3b9933b5e14f41fe4e"
                      "d1e899f50b91484c30500c23d1d073e06da916e77f0fe01297e15f32d06b025e8e1d141b384aa82d",
                      "d4b8d077dd6039a341d6417feb5b4af95fcf35a0b623bf05d3498a5d8b3e6422"}},
    {.name = "tribus",
     .coins = "Denarius, GlobalToken; either may no longer run",
     .chain = tribus,
     .scanhash = scanhash<tribus>,
     .conventions = pools(),
     .known_answer = {"70000000f02eab0cb3219f70cbe3573ea587d9d1bc37f27c0b9508f59d7e12ec1f63c5b6fe9ede7d"
                      "3a53932edec4751b5d94584fea3aaa61e3464b9ff7f7a6d35c7409db93798a666230131d7074f5e8",
                      "ab51964591a2b6d58c1c88930f4be02bde5134adff5115be7db1e7e0ff7235f5"}},
    {.name = "whirlpool",
     .aliases = {"whirl"},
     .coins = "Pools that want whirlcoin with Bitcoin's coinbase hash",
     .chain = whirlcoin,
     .scanhash = scanhash<whirlcoin>,
     .conventions = pools(),
     .known_answer = whirlcoin_answer},
    {.name = "whirlcoin",
     .coins = "Whirlcoin, last heard of in 2014",
     .chain = whirlcoin,
     .scanhash = scanhash<whirlcoin>,
     .conventions = pools({}, sha256_once),
     .known_answer = whirlcoin_answer},
    {.name = "quark",
     .aliases = {"quarkcoin"},
     .coins = "Quark, which may no longer run; PIVX has left it",
     .chain = quark,
     .scanhash = scanhash<quark>,
     .conventions = pools(),
     .known_answer = {"0200000066563d165f3ffda081827d85e082d1e7ca0cc2b401802bcaa9cd184e58e6099d88cfc456"
                      "8eccf513e9a769b3e415e9125da297ad2e67295abf1b63266c86ef1eb8c26d637a3e751abdb30622",
                      "1af169a9862edd84257912c775bf4284cf2954a892418f14030c846e81a6a4b5"}},
    {.name = "jha",
     .aliases = {"jackpot", "jackpotcoin"},
     .coins = "JackpotCoin, last heard of in 2014",
     .chain = jha,
     .scanhash = scanhash<jha>,
     .conventions = pools({.difficulty_factor = 65536}),
     .known_answer = {"02000000737a278c48484886eeda601a559b184b43893f1727c446c882a7b067c5a5e63e0ff50583"
                      "95fcbde76966143d02721e898ed4706b1b5f8abad2c31495428574a1d03540614872321dcccbcea6",
                      "09afbeaf99fb9e5081f39c2eff28673e6c303e3c7c33ec61fefaf852f92b905b"}},
});

}  // namespace

std::span<const Algorithm> algorithms() { return table; }

ScanResult scanhash_skeincoin(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(skein, request);
}

ScanResult scanhash_whirlx(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(whirlpoolx, request);
}

ScanResult scanhash_zr5(Scanner& scanner, const ScanRequest& request) { return scanner.scan(zr5, request); }

ScanResult scanhash_phi(Scanner& scanner, const ScanRequest& request) { return scanner.scan(phi, request); }

ScanResult scanhash_phi2(Scanner& scanner, const ScanRequest& request) { return scanner.scan(phi2, request); }

}  // namespace lodeminer
