#include "pool/session.hpp"

#include "pool/limits.hpp"
#include "pool/text.hpp"
#include "support/text.hpp"

namespace lodeminer::pool {

Url SessionContext::follow(const Url& from, std::string_view reference, Protocol protocol) const {
    Url target = resolve(from, reference);
    const std::string shown = quote(target.shown());
    if (target.protocol != protocol) throw std::invalid_argument(shown + " is of another protocol");
    if (!settings.allow_redirect && !is_safe_redirect(from, target)) {
        throw std::invalid_argument(shown + " is on another host or without TLS (see --allow-redirect)");
    }
    return target;
}

std::string SessionContext::quote(std::string_view text) const {
    return conceal(text, pool.password).substr(0, limits::reason_size);
}

void SessionContext::dump(char direction, std::string_view text) const {
    if (settings.protocol_dump) log.notice("{} {}", direction, conceal(trimmed(text), pool.password));
}

}  // namespace lodeminer::pool
