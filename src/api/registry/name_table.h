#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace aicpu::lib_impl {

// A map from names that only grows. It takes no lock and has no constructor or destructor to run, so it works from
// any thread, during static initialization and destruction, and in the child of a fork.
template <typename Value>
class NameTable {
 public:
  const Value* Find(std::string_view name) const {
    for (const Entry* entry = buckets_[BucketOf(name)]; entry != nullptr; entry = entry->next) {
      if (entry->name == name) return &entry->value;
    }
    return nullptr;
  }

  // A name keeps its first value: false if it has one.
  bool Insert(const std::string& name, const Value& value) {
    std::unique_ptr<Entry> added(new Entry{name, value});
    std::atomic<Entry*>* link = &buckets_[BucketOf(name)];
    for (Entry* entry = nullptr; !link->compare_exchange_strong(entry, added.get()); entry = nullptr) {
      if (entry->name == name) return false;
      link = &entry->next;
    }
    static_cast<void>(added.release());
    return true;
  }

  std::vector<std::string> Names() const {
    std::vector<std::string> names;
    for (const auto& bucket : buckets_) {
      for (const Entry* entry = bucket; entry != nullptr; entry = entry->next) names.push_back(entry->name);
    }
    return names;
  }

 private:
  static constexpr size_t kBuckets = 128;  // about one for each op of a whole operator set

  struct Entry {
    std::string name;
    Value value;
    std::atomic<Entry*> next{nullptr};
  };

  // Every call by name computes this hash, so it reads only the name's length and its two ends.
  static size_t BucketOf(std::string_view name) {
    return name.empty() ? 0 : (name.size() * 17 + static_cast<size_t>(name.front() * 5 + name.back())) % kBuckets;
  }

  std::atomic<Entry*> buckets_[kBuckets] = {};
};

}  // namespace aicpu::lib_impl
