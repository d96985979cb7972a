#pragma once

namespace aicpu::lib_impl {

// A borrowed callable. Unlike std::function, it never allocates.
template <typename... Args>
class FunctionRef {
 public:
  template <typename Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable),
        call_([](const void* self, Args... args) { (*static_cast<const Callable*>(self))(args...); }) {}

  void operator()(Args... args) const { call_(callable_, args...); }

 private:
  const void* callable_;
  void (*call_)(const void*, Args...);
};

}  // namespace aicpu::lib_impl
