#include "pool/url.hpp"

#include <stdexcept>

#include "tests/fuzz/fuzz.hpp"

namespace lodeminer::test {
namespace {

// What is shown and dialled must be the URL that was checked.
template <class Parse>
void check(Parse parse) {
    pool::Url url;
    try {
        url = parse();
    } catch (const std::invalid_argument&) {
        return;
    }
    if (pool::resolve(url, url.text()).host_and_port() != url.host_and_port()) {
        throw std::logic_error("the URL changes when it is read again: " + url.text());
    }
}

}  // namespace

void fuzz(std::string_view input) {
    check([&] { return pool::parse_url(input).url; });
    check([&] { return pool::resolve(pool::parse_url("https://pool/a").url, input); });
    check([&] {
        const std::string address = pool::describe_proxy(input);
        return pool::parse_url(address.substr(address.find("://") + 3)).url;
    });
}

}  // namespace lodeminer::test
