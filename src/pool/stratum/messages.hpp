#pragma once

#include "pool/coinbase_job.hpp"
#include "pool/session.hpp"
#include "support/json.hpp"

// The parameters of Stratum's messages. The parsers throw std::invalid_argument, naming the field.
namespace lodeminer::pool {

struct Extranonce {
    Bytes first;
    std::size_t second_size = 0;

    bool operator==(const Extranonce&) const = default;
};

struct Subscription {
    std::string id;  // empty if the pool gave none
    Extranonce extranonce;
};

struct Notify {
    std::string job_id;
    Header header;
    Bytes coinbase1;
    Bytes coinbase2;
    std::vector<Digest> branches;
    std::optional<bool> clean;  // none if the pool does not say
};

// What the pool has set for the jobs to come.
struct Terms {
    Extranonce extranonce;
    ShareDifficulty asked;
};

Subscription parse_subscription(const Json& result);
Extranonce parse_extranonce(const Json& first, const Json& second_size);
Notify parse_notify(const Json& params, const Conventions& conventions);
// What client.reconnect leaves out is as in `current`.
Redirect parse_reconnect(const Json& params, const Url& current);

std::shared_ptr<const CoinbaseJob> make_stratum_job(JobOrigin origin, Notify notify, const Terms& terms);

Json submit_params(const std::string& user, const Claim& claim);

// The height that BIP 34 puts first in a coinbase's script, if it is there.
std::optional<u64> coinbase_height(ByteView coinbase);

}  // namespace lodeminer::pool
