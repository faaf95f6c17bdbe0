#include "kernels/partition.hpp"

#include "kernels/dispatch.hpp"
#include "lanewise/partition.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void stable_partition(const Executor& on, items words, items mask, items out, items count) {
  with_word(words.type, [&]<class Word>(Word) {
    lanewise::stable_partition(on, words.as<const Word>(),
                               lanewise::mask(mask.as<const std::uint8_t>()), out.as<Word>(),
                               count.as<int64_t>());
  });
}

template <class Executor>
void select(const Executor& on, items words, items mask, items out) {
  with_word(words.type, [&]<class Word>(Word) {
    lanewise::select(on, words.as<const Word>(), lanewise::mask(mask.as<const std::uint8_t>()),
                     out.as<Word>(), discard);
  });
}

template <class Executor>
void partition_by(const Executor& on, items buckets, items order, items offsets) {
  with_index(buckets.type, [&]<class Bucket>(Bucket) {
    lanewise::partition_by(on, iota(buckets.count), buckets.as<const Bucket>(), offsets.count - 1,
                           order.as<int64_t>(), offsets.as<int64_t>());
  });
}

template void stable_partition(const executor&, items, items, items, items);
template void select(const executor&, items, items, items);
template void partition_by(const executor&, items, items, items);

}  // namespace lanewise::python::kernels
