// The owner of an index.
#pragma once

#include <memory>

#include "lanewise/executors.hpp"
#include "lanewise/search/arguments.hpp"
#include "lanewise/search/cpu.hpp"
#include "lanewise/search/value_checks.hpp"
#include "lanewise/search/view.hpp"
#ifdef __CUDACC__
#include "lanewise/search/gpu.cuh"
#endif

namespace lanewise {

/// An index over one sorted table, or over `lw::tables`, that adapts to the keys so that most
/// searches take one or two reads, and none more than a logarithmic number. It keeps its own copy
/// of the keys and offsets in the executor's memory. It never changes, so copies share that memory.
template <class Key>
class sorted_index {
 public:
  /// Builds the index in linear time, and returns when it is ready for any stream: on the GPU this
  /// waits, and cannot be captured. Throws if the keys are not sorted or the offsets are bad.
  template <detail::executor Executor, class Table>
  sorted_index(const Executor& on, const Table& table) {
    constexpr const char* call = "sorted_index";
    auto given = detail::as_tables<Executor>(call, table);
    static_assert(std::is_same_v<typename decltype(given)::key_type, Key>,
                  "lanewise::sorted_index: the table's keys are not of the index's type");
    detail::argument_checks(on, call).input("table", given.tables);
    detail::check_offsets(on, call, "the table", given.tables.layout, false);
    detail::check_sorted(on, call, given.tables);
    detail::tighten_size_bound(on, given.tables.layout);

    const detail::index_plan plan(given.tables);
    bytes_ = plan.bytes();
    memory_ = detail::allocate_index(on, bytes_);
    divided_ = given.divided;
    view_.storage = plan.build(on, memory_.get());
    view_.table = detail::first_table(on, view_.storage);
    view_.storage.known_model =
        view_.table.by_knots() ? detail::model_kind::knots : detail::model_kind::cells;
  }

  // No moves, so that no index is ever left without its memory.
  sorted_index(const sorted_index&) = default;
  sorted_index& operator=(const sorted_index&) = default;
  ~sorted_index() = default;

  /// The number of keys in all tables.
  [[nodiscard]] std::size_t size() const { return view_.storage.key_count(); }
  [[nodiscard]] std::size_t table_count() const { return view_.table_count(); }

  /// The memory that it holds: at most 4 * max(4, sizeof(Key)) bytes a key, and 8 a table, plus 64.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  [[nodiscard]] index_view<Key> view() const { return view_; }

  // Not for users.
  [[nodiscard]] auto as_argument() const {
    return detail::table_argument<Key, decltype(view_.storage)>{view_.storage, divided_};
  }

 private:
  std::shared_ptr<char> memory_;
  std::size_t bytes_ = 0;
  bool divided_ = false;
  index_view<Key> view_{};
};

template <class Executor, class Table>
sorted_index(const Executor&, const Table& table)
    -> sorted_index<typename decltype(detail::as_tables<Executor>("", table))::key_type>;

namespace detail {

template <class Executor, class Key>
auto as_tables(const char* /*call*/, const sorted_index<Key>& index) {
  return index.as_argument();
}

}  // namespace detail
}  // namespace lanewise
