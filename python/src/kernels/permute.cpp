#include "kernels/permute.hpp"

#include <cstring>

#include "kernels/dispatch.hpp"
#include "lanewise/permute.hpp"

namespace lanewise::python::kernels {
namespace {

// The library moves items whose size it knows when compiling. This moves rows of any other.
template <class Word, class Index>
struct move_rows {
  const Word* from;
  Word* to;
  const Index* indices;
  size_t limit;  // of the indices
  size_t width;
  detail::divisor by_width;
  const int64_t* owners;  // for a scatter: which row each place takes
  Word fill;              // for a gather

  LANEWISE_INLINE void operator()(size_t begin, size_t end) const {
    const move_rows own = *this;  // which the stores cannot alias
    for (size_t row = begin / own.by_width; begin < end; ++row) {
      const size_t stop = detail::lesser(end, (row + 1) * own.width);
      const auto index = static_cast<size_t>(own.indices[row]);
      const size_t shift = (index - row) * own.width;
      if (own.owners == nullptr) {
        for (; begin < stop; ++begin)
          own.to[begin] = index < own.limit ? own.from[begin + shift] : own.fill;
      } else if (index < own.limit && own.owners[index] == static_cast<int64_t>(row)) {
        for (; begin < stop; ++begin) own.to[begin + shift] = own.from[begin];
      }
      begin = stop;
    }
  }
};

}  // namespace

template <class Executor>
void gather(const Executor& on, items words, size_t width, items indices, const item_bits& fill,
            items out) {
  if (width == 0) return;
  with_word(words.type, [&]<class Word>(Word filler) {
    std::memcpy(&filler, &fill, sizeof(Word));
    with_index(indices.type, [&]<class Index>(Index) {
      const auto from = words.as<const Word>();
      const auto at = indices.as<const Index>();
      if (width == 1) return lanewise::gather(on, from, at, out.as<Word>(), filler);
      for_each_run(
          on, out.count,
          move_rows<Word, Index>{from.data(), out.as<Word>().data(), at.data(), words.count / width,
                                 width, detail::divisor(width), nullptr, filler});
    });
  });
}

template <class Executor>
void scatter(const Executor& on, items words, size_t width, items indices, items owners,
             items out) {
  with_index(indices.type, [&]<class Index>(Index) {
    const auto at = indices.as<const Index>();
    if (width != 1) lanewise::scatter(on, iota(at.size()), at, owners.as<int64_t>());
    with_word(words.type, [&]<class Word>(Word) {
      const auto from = words.as<const Word>();
      if (width == 1) return lanewise::scatter(on, from, at, out.as<Word>());
      for_each_run(on, words.count,
                   move_rows<Word, Index>{from.data(),
                                          out.as<Word>().data(),
                                          at.data(),
                                          owners.count,
                                          width,
                                          detail::divisor(width),
                                          owners.as<int64_t>().data(),
                                          {}});
    });
  });
}

template void gather(const executor&, items, size_t, items, const item_bits&, items);
template void scatter(const executor&, items, size_t, items, items, items);

}  // namespace lanewise::python::kernels
