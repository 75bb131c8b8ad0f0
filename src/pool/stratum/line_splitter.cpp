#include "pool/stratum/line_splitter.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/text.hpp"

namespace lodeminer::pool {

void LineSplitter::feed(std::string_view text) {
    buffer_.erase(0, line_start_);
    searched_ -= line_start_;
    line_start_ = 0;
    buffer_ += text;
}

std::optional<std::string_view> LineSplitter::next() {
    while (true) {
        searched_ = std::min(buffer_.find('\n', searched_), buffer_.size());
        const std::string_view line = std::string_view{buffer_}.substr(line_start_, searched_ - line_start_);
        if (line.size() > max_line_size_) {
            throw std::length_error("a line is over the limit of " + std::to_string(max_line_size_) +
                                    " bytes");
        }
        if (searched_ == buffer_.size()) return std::nullopt;
        line_start_ = ++searched_;
        if (!trimmed(line).empty()) return trimmed(line);
    }
}

}  // namespace lodeminer::pool
