// The arguments of the entry points that take lists, whatever the types of their items.
#pragma once

#include <string_view>
#include <vector>

#include "aicpu/attr_value.h"
#include "aicpu/attribute.h"
#include "aicpu/call_options.h"
#include "core/view.h"

namespace aicpu::lib_impl {

// A caller's array, seen as Items. ViewOf(element) makes one, and is found beside the element's type.
template <typename Item>
class List {
 public:
  List() = default;

  template <typename T>
  List(const T* elements, size_t size)
      : elements_(elements),
        size_(size),
        item_at_([](const void* first, size_t i) -> Item { return ViewOf(static_cast<const T*>(first)[i]); }) {}
  template <typename T>
  List(const std::vector<T>& elements) : List(elements.data(), elements.size()) {}

  size_t size() const { return size_; }
  Item operator[](size_t i) const { return item_at_(elements_, i); }

 private:
  const void* elements_ = nullptr;
  size_t size_ = 0;
  Item (*item_at_)(const void*, size_t) = nullptr;
};

struct AttrView {
  std::string_view name;
  const Attribute::Value& value;
  const AttrValue* other;  // if not null, it takes the place of `value`
};

struct Lists {
  std::string_view op;
  List<View> inputs;
  List<View> outputs;
  List<AttrView> attrs;
  CallOptions options;
  bool from_binding = false;
};

}  // namespace aicpu::lib_impl

namespace aicpu {

inline lib_impl::AttrView ViewOf(const Attribute& attr) { return {attr.name, attr.value, nullptr}; }

}  // namespace aicpu
