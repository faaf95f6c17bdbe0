// The user's functors, tied to the side that runs them.
#pragma once

#include <type_traits>

#include "lanewise/core/config.hpp"

namespace lanewise::detail {

// What each executor provides, in its own folder:
//   call<Result>(f, arguments...)   calls f from code that exists on that executor's side alone
//   read<Value>(first, i), write(first, i, value)   the same for an iterator
//   admit<F>()                      refuses, at compile time, functors that can be seen not to run
//   obstacle(on, pointer)                why that memory is out of reach, or null
//   takes_variables                 whether a count may be a plain variable
template <class Executor>
struct backend;

template <class Executor>
concept executor = requires { backend<Executor>::takes_variables; };

#ifdef __NVCC__
template <class F>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(F);
template <class F>
inline constexpr bool hides_result =
    is_device_lambda<F> && !__nv_is_extended_device_lambda_with_preserved_return_type(F);
#else
template <class F>
inline constexpr bool is_device_lambda = false;
template <class F>
inline constexpr bool hides_result = false;
#endif

// The host cannot ask this of a __device__ lambda; a wrong call of one fails inside the kernel.
template <class F, class... Arguments>
concept callable = is_device_lambda<F> ||
                   (std::is_invocable_v<F&, const Arguments&...> && !std::is_member_pointer_v<F>);

template <class F, class... Arguments>
struct result_of {
  static_assert(!hides_result<F>,
                "lanewise: the host cannot see what a __device__ lambda returns; make it "
                "__host__ __device__, or wrap it in cuda::proclaim_return_type");
  static_assert(callable<F, Arguments...>,
                "lanewise: the functor cannot be called with the items of its inputs");
  using type = std::remove_cvref_t<std::invoke_result_t<F&, const Arguments&...>>;
};

template <class F, class... Arguments>
using result_t = typename result_of<F, Arguments...>::type;

// Every call of user code goes through here. nvcc only warns when host-device code calls a host
// function, and then leaves the kernel empty; the backend's one-sided `call` makes that an error.
template <class Executor, class Result, class F>
struct functor {
  static_assert(backend<Executor>::template admit<F>());
  using result = Result;

  LANEWISE_EITHER_SIDE
  template <class... Arguments>
  LANEWISE_INLINE Result operator()(const Arguments&... arguments) const {
    return backend<Executor>::template call<Result>(f, arguments...);
  }

  mutable F f;  // pure, but its call operator need not say const
};

}  // namespace lanewise::detail
