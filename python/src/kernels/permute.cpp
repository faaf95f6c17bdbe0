#include "kernels/permute.hpp"

#include <cstring>

#include "kernels/dispatch.hpp"
#include "lanewise/permute.hpp"

namespace lanewise::python::kernels {
namespace {

// The index of each word, from that of its row. A row out of range stays so, without overflow.
template <class Index>
struct index_of_word {
  const Index* indices;
  size_t rows;
  size_t width;
  detail::divisor by_width;

  LANEWISE_INLINE size_t operator()(int64_t word) const {
    const size_t row = word / by_width;
    return detail::lesser(static_cast<size_t>(indices[row]), rows) * width + (word - row * width);
  }
};

// Calls `use(Word{}, indices)` with an index for each word. `target` is the array they point into.
template <class Use>
void with_word_indices(items target, size_t width, items indices, const Use& use) {
  if (width == 0) return;
  with_word(target.type, [&](auto word) {
    with_index(indices.type, [&]<class Index>(Index) {
      const auto given = indices.as<const Index>();
      if (width == 1) return use(word, given);
      const index_of_word<Index> index{given.data(), target.count / width, width,
                                       detail::divisor(width)};
      use(word, map(index, iota(indices.count * width)));
    });
  });
}

}  // namespace

template <class Executor>
void gather(const Executor& on, items words, size_t width, items indices, const item_bits& fill,
            items out) {
  with_word_indices(words, width, indices, [&]<class Word>(Word filler, const auto& from) {
    std::memcpy(&filler, &fill, sizeof(Word));
    lanewise::gather(on, words.as<const Word>(), from, out.as<Word>(), filler);
  });
}

template <class Executor>
void scatter(const Executor& on, items words, size_t width, items indices, items out) {
  with_word_indices(out, width, indices, [&]<class Word>(Word, const auto& to) {
    lanewise::scatter(on, words.as<const Word>(), to, out.as<Word>());
  });
}

template void gather(const executor&, items, size_t, items, const item_bits&, items);
template void scatter(const executor&, items, size_t, items, items);

}  // namespace lanewise::python::kernels
