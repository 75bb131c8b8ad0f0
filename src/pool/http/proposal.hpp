#pragma once

#include "pool/http/rpc.hpp"
#include "pool/http/solo_job.hpp"

namespace lodeminer::pool {

// Asks the node whether it would take a block, given the proof of work (BIP 23). A payment or rule that we
// have never heard of would otherwise show only when a found block is refused, perhaps after weeks.
class Proposal {
public:
    Proposal(const SessionContext& context, const SoloJob& job);

    // True once the node has agreed or has failed to give a verdict. Throws Refusal if it objects.
    bool passed(Time now);

private:
    const SessionContext& context_;
    RepeatedCall call_;
};

}  // namespace lodeminer::pool
