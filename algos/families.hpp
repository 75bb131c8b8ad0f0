#pragma once

#include "algos/common/algorithm.hpp"

namespace lodeminer {

// The algorithms of one file in this folder.
using Family = std::span<const Algorithm>;

extern const Family skeincoin_family;
extern const Family whirlpoolx_family;
extern const Family zr5_family;
extern const Family phi_family;
extern const Family whirlpoolx2_family;
extern const Family skein2_family;
extern const Family gostd_family;
extern const Family groestl_family;
extern const Family sha256_family;
extern const Family keccak_family;
extern const Family fixed_order_family;
extern const Family quark_family;

// In the order of --list-algos.
inline constexpr std::array families{&skeincoin_family, &whirlpoolx_family,  &zr5_family,
                                     &phi_family,       &whirlpoolx2_family, &skein2_family,
                                     &gostd_family,     &groestl_family,     &sha256_family,
                                     &keccak_family,    &fixed_order_family, &quark_family};

ScanResult scanhash_skeincoin(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_whirlx(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_zr5(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_phi(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_phi2(Scanner& scanner, const ScanRequest& request);

}  // namespace lodeminer
