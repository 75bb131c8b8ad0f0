#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lodeminer::pool {

// Cuts a stream into lines, looking at each byte once however the stream is divided.
class LineSplitter {
public:
    explicit LineSplitter(std::size_t max_line_size) : max_line_size_(max_line_size) {}

    void feed(std::string_view text);
    // The next complete line that is not blank, without its line end; valid until the next feed(). Throws
    // std::length_error as soon as a line is too long, complete or not.
    std::optional<std::string_view> next();

private:
    std::size_t max_line_size_;
    std::string buffer_;
    std::size_t line_start_ = 0;
    std::size_t searched_ = 0;
};

}  // namespace lodeminer::pool
