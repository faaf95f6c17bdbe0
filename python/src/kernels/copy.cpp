#include "kernels/copy.hpp"

#include "kernels/dispatch.hpp"
#include "kernels/narrow_floats.hpp"

namespace lanewise::python::kernels {
namespace {

// An array as words, innermost axis first, with the axes that continue each other joined.
struct word_walk {
  struct axis {
    size_t length;
    int64_t stride;
    detail::divisor by_length;
  };

  char* data;
  int count = 1;
  axis list[axes::capacity + 1];

  word_walk(const strided& array, size_t word_bytes) : data(array.data) {
    list[0] = {array.item_bytes / word_bytes, static_cast<int64_t>(word_bytes), {}};
    for (int i = array.shape.size() - 1; i >= 0; --i) {
      const axis next{static_cast<size_t>(array.shape[i]), array.strides[i], {}};
      axis& last = list[count - 1];
      if (last.length == 1) {
        last = next;
      } else if (next.length == 1 ||
                 next.stride == last.stride * static_cast<int64_t>(last.length)) {
        last.length *= next.length;
      } else {
        list[count++] = next;
      }
    }
    for (int i = 0; i < count; ++i) list[i].by_length = detail::divisor(list[i].length);
  }

  [[nodiscard]] LANEWISE_INLINE char* row_start(size_t row) const {
    char* start = data;
    for (int i = 1; i < count; ++i) {
      const size_t outer = row / list[i].by_length;
      start += static_cast<int64_t>(row - outer * list[i].length) * list[i].stride;
      row = outer;
    }
    return start;
  }
};

template <class Word>
struct copy_words {
  word_walk walk;
  Word* dense;
  toward side;

  LANEWISE_INLINE void operator()(size_t begin, size_t end) const {
    const auto [length, stride, by_length] = walk.list[0];
    for (size_t row = begin / by_length; begin < end; ++row) {
      char* at = walk.row_start(row) + static_cast<int64_t>(begin - row * length) * stride;
      const size_t stop = detail::lesser(end, (row + 1) * length);
      if (side == toward::dense) {
        for (; begin < stop; ++begin, at += stride) dense[begin] = *reinterpret_cast<Word*>(at);
      } else {
        for (; begin < stop; ++begin, at += stride) *reinterpret_cast<Word*>(at) = dense[begin];
      }
    }
  }
};

template <class To>
struct to_number {
  template <class From>
  LANEWISE_INLINE To operator()(From from) const {
    if constexpr (detail::real<To> && sizeof(To) == 2) {
      return narrowed<To>(from);
    } else {
      return static_cast<To>(detail::widen(from));
    }
  }
};

template <class To>
struct to_truth {
  LANEWISE_INLINE To operator()(std::uint8_t byte) const { return byte != 0 ? 1 : 0; }
};

// NaT is the least int64. One step down wraps it round to the largest, and keeps all distances.
struct step_by {
  int64_t step;

  LANEWISE_INLINE uint64_t operator()(uint64_t ticks) const { return ticks + step; }
};

template <class From, class To, class Convert>
struct convert_run {
  const From* from;
  To* to;
  Convert convert;

  LANEWISE_INLINE void operator()(size_t begin, size_t end) const {
    const auto [source, target, each] = *this;
    for (size_t i = begin; i < end; ++i) target[i] = each(source[i]);
  }
};

template <class From, class To, class Executor, class Convert>
void convert_with(const Executor& on, items from, items to, Convert convert) {
  for_each_run(
      on, from.count,
      convert_run<From, To, Convert>{from.as<const From>().data(), to.as<To>().data(), convert});
}

template <class Use>
void with_number(element type, const Use& use) {
  with_type<std::uint8_t, std::uint16_t, uint32_t, uint64_t, std::int8_t, std::int16_t, int32_t,
            int64_t, float16, bfloat16, float, double>(type, use);
}

struct count_run {
  int64_t first;
  int64_t* out;

  LANEWISE_INLINE void operator()(size_t begin, size_t end) const {
    for (size_t i = begin; i < end; ++i) out[i] = first + static_cast<int64_t>(i);
  }
};

}  // namespace

template <class Executor>
void copy(const Executor& on, const strided& array, void* dense, toward side) {
  size_t steps = array.item_bytes | reinterpret_cast<std::uintptr_t>(array.data) |
                 reinterpret_cast<std::uintptr_t>(dense);
  for (const int64_t stride : array.strides) steps |= stride;
  with_word(widest_word(steps), [&]<class Word>(Word) {
    for_each_run(on, array.shape.product() * (array.item_bytes / sizeof(Word)),
                 copy_words<Word>{{array, sizeof(Word)}, static_cast<Word*>(dense), side});
  });
}

template <class Executor>
void convert(const Executor& on, items from, items to) {
  if (from.type == element::time || to.type == element::time) {
    return convert_with<uint64_t, uint64_t>(on, from, to,
                                            step_by{to.type == element::time ? 1 : -1});
  }
  if (to.type == element::boolean) to.type = element::uint8;
  with_number(to.type, [&]<class To>(To) {
    if constexpr (sizeof(To) < 4) {
      using wide = detail::wide_t<To>;
      with_type<wide>(from.type,
                      [&](wide) { convert_with<wide, To>(on, from, to, to_number<To>{}); });
    } else if (from.type == element::boolean) {
      convert_with<std::uint8_t, To>(on, from, to, to_truth<To>{});
    } else {
      with_number(from.type, [&]<class From>(From) {
        if constexpr (detail::real<From> && !detail::real<To>) {
          no_kernel();
        } else {
          convert_with<From, To>(on, from, to, to_number<To>{});
        }
      });
    }
  });
}

template <class Executor>
void count_from(const Executor& on, int64_t first, items out) {
  for_each_run(on, out.count, count_run{first, out.as<int64_t>().data()});
}

template <class Executor>
int64_t fetch(const Executor& on, const void* address) {
  return detail::fetch(on, static_cast<const int64_t*>(address));
}

template void copy(const executor&, const strided&, void*, toward);
template void convert(const executor&, items, items);
template void count_from(const executor&, int64_t, items);
template int64_t fetch(const executor&, const void*);

}  // namespace lanewise::python::kernels
