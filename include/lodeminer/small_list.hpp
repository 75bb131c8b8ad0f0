#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>

namespace lodeminer {

// A list that holds its few items in place, so that it can be a constant or a kernel argument.
template <class Item, std::size_t Capacity>
class SmallList {
public:
    constexpr SmallList() = default;
    constexpr SmallList(std::initializer_list<Item> items) {
        for (const Item& item : items) push_back(item);
    }

    // Throws std::out_of_range when full, which in a constant is a compile error.
    constexpr void push_back(const Item& item) {
        items_.at(size_) = item;
        ++size_;
    }

    constexpr unsigned size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr const Item& operator[](std::size_t index) const { return items_[index]; }
    constexpr const Item& back() const { return items_[size_ - 1]; }
    constexpr Item* begin() { return items_.data(); }
    constexpr Item* end() { return items_.data() + size_; }
    constexpr const Item* begin() const { return items_.data(); }
    constexpr const Item* end() const { return items_.data() + size_; }

    constexpr bool operator==(const SmallList& other) const {
        return std::equal(begin(), end(), other.begin(), other.end());
    }

private:
    std::array<Item, Capacity> items_{};
    unsigned size_ = 0;
};

}  // namespace lodeminer
