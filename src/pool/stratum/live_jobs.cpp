#include "pool/stratum/live_jobs.hpp"

#include "pool/limits.hpp"

namespace lodeminer::pool {

std::shared_ptr<const PoolJob> LiveJobs::issue(Notify notify, const Terms& terms) {
    const std::optional<bool> clean = notify.clean;
    const Lease lease = new_lease();
    const auto job = make_stratum_job(context_.origin(lease), std::move(notify), terms);
    Entry fresh{job->facts().id, job->search_space(), job->parent(), terms.extranonce, lease};

    std::erase_if(entries_, [&](const Entry& old) { return !survives(old, fresh, clean); });
    if (entries_.size() == limits::live_jobs) entries_.pop_front();
    entries_.push_back(std::move(fresh));
    return job;
}

bool LiveJobs::survives(const Entry& old, const Entry& fresh, std::optional<bool> clean) const {
    // The pool rebuilds a share's header from its newest extranonce and the newest job with that id.
    if (old.extranonce != fresh.extranonce) return false;
    if (old.id == fresh.id) return old.search_space == fresh.search_space;
    const bool same_block = old.previous_block == fresh.previous_block;
    return !clean.value_or(!same_block) || (context_.settings.submit_stale && same_block);
}

}  // namespace lodeminer::pool
