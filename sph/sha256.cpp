#include <openssl/evp.h>

#include <memory>
#include <stdexcept>

#include "sph/sph.hpp"

namespace lodeminer::sph {

Hash256 sha256(Message message) {
    // Looking the algorithm up takes longer than hashing a block, so it is done once.
    static const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm{
        EVP_MD_fetch(nullptr, "SHA256", nullptr), EVP_MD_free};
    Hash256 hash;
    if (!algorithm ||
        EVP_Digest(message.data(), message.size(), hash.data(), nullptr, algorithm.get(), nullptr) != 1) {
        throw std::runtime_error("OpenSSL cannot compute SHA-256");
    }
    return hash;
}

}  // namespace lodeminer::sph
