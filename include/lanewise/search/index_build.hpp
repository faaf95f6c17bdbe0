// Builds an index in three passes, the same on both back ends: words, models, directories.
//
// No pass waits for the host or needs a scan. The work of all tables is dealt out by key position,
// so a few huge tables and a million tiny ones spread equally well. Unsorted keys give an index
// that answers wrongly but never points outside itself.
#pragma once

#include "lanewise/search/index_storage.hpp"

namespace lanewise::detail {

// Worker w of a pass stands at key w * stride, and is one of the workers of that key's table.
// Strides are at most `shortest_compact_table`, so every table that needs workers has one.
template <class Word>
struct table_worker {
  indexed_table<Word> table;
  size_t rank = 0;
  size_t team = 0;  // 0 where there is nothing to build

  LANEWISE_INLINE table_worker(const index_storage<Word>& index, size_t worker, int stride_bits)
      : table(index.unopened(index.layout.segment_of(worker << stride_bits))) {
    if (table.count < shortest_compact_table || worker << stride_bits < table.offset()) return;
    const size_t up = (size_t{1} << stride_bits) - 1;
    const size_t first = (table.offset() + up) >> stride_bits;
    rank = worker - first;
    team = ((table.offset() + table.count + up) >> stride_bits) - first;
  }

  template <class T>
  [[nodiscard]] LANEWISE_INLINE T* part(size_t at) const {
    return const_cast<T*>(table.template part<T>(at));
  }

  [[nodiscard]] LANEWISE_INLINE model_header<Word>& header() const {
    return *part<model_header<Word>>(0);
  }

  // This worker's run of `count` things.
  [[nodiscard]] LANEWISE_INLINE extent share_of(size_t count) const {
    const size_t run = divide_up(count, team);
    const size_t begin = lesser(rank * run, count);
    return {begin, lesser(run, count - begin)};
  }
};

template <class Keys, class Word>
struct write_words {
  Keys keys;
  index_storage<Word> index;

  LANEWISE_INLINE void operator()(size_t i) const {
    index.words[i] = tie_word(keys[i]);
    if (i % shortest_compact_table == 0) start_header(i / shortest_compact_table);
  }

  LANEWISE_HOST_DEVICE void start_header(size_t worker_number) const {
    const table_worker<Word> worker(index, worker_number, bit_width(shortest_compact_table - 1));
    const indexed_table<Word>& table = worker.table;
    if (worker.team == 0 || worker.rank != 0 || !has_model(table.count)) return;
    worker.header() = model_header<Word>::between(tie_word(keys[table.offset()]),
                                                  tie_word(keys[table.offset() + table.count - 1]),
                                                  table.layout().cells());
  }
};

// Fits both kinds of piece, and estimates how many keys the cells would crowd.
template <class Word>
struct fit_models {
  index_storage<Word> index;
  int stride_bits;

  LANEWISE_HOST_DEVICE void operator()(size_t worker_number) const {
    const table_worker<Word> worker(index, worker_number, stride_bits);
    if (worker.team == 0 || !has_model(worker.table.count)) return;
    const auto where = worker.table.layout();
    // The last workers take the pieces and the first the cells, so that few have to do both.
    LANEWISE_NO_UNROLL
    for (size_t i = worker.team - 1 - worker.rank; i < where.pieces(); i += worker.team) {
      fit_piece(worker, static_cast<std::uint32_t>(i));
    }
    LANEWISE_NO_UNROLL
    for (size_t i = worker.rank; i < where.cells(); i += worker.team) {
      if (where.form() == table_form::compact) {
        fit_cell<std::uint16_t>(worker, i);
      } else {
        fit_cell<std::uint32_t>(worker, i);
      }
    }
  }

  LANEWISE_INLINE static void fit_piece(const table_worker<Word>& worker, std::uint32_t piece) {
    const auto where = worker.table.layout();
    const int levels = where.knot_levels();
    const auto knot = [&](size_t number) {
      return worker.table.words[number * (worker.table.count - 1) >> levels];
    };
    const Word width = greater(knot(piece + 1), knot(piece)) - knot(piece);
    const float density =
        static_cast<float>(where.buckets() >> levels) / (static_cast<float>(width) + 1);
    worker.template part<knot_piece<Word>>(where.pieces_at())[piece] = {knot(piece), density};

    // Node 0 is unused, but staging copies it.
    const std::uint32_t node =
        piece == 0 ? 0 : word_tree<Word>::of(nullptr, where.pieces() - 1).node_of(piece - 1);
    worker.template part<Word>(where.knot_tree_at())[node] = knot(piece);
  }

  template <class Rank>
  LANEWISE_INLINE static void fit_cell(const table_worker<Word>& worker, size_t number) {
    const indexed_table<Word>& table = worker.table;
    const model_header<Word>& stored = worker.header();
    const model_header<Word> header{stored.low, stored.span, stored.shift, stored.multiplier, 0};
    // The two searches run side by side, as each step waits for memory.
    size_t edges[2] = {};
    for (size_t candidates = table.count + 1; candidates > 1; candidates -= candidates / 2) {
      for (size_t side = 0; side < 2; ++side) {
        const Word probed = table.words[edges[side] + candidates / 2 - 1];
        edges[side] += number + side > header.position_of(probed).cell ? candidates / 2 : 0;
      }
    }
    const size_t begin = edges[0];
    const size_t end = greater(edges[1], begin);

    const size_t buckets = table.layout().buckets();
    const size_t first = lesser(begin * buckets / table.count, buckets - 1);
    const cell<Rank> fitted{static_cast<Rank>(first),
                            static_cast<Rank>(end * buckets / table.count - first)};
    worker.template part<cell<Rank>>(table.layout().cells_at)[number] = fitted;

    // Repeats of one key do not count as crowding: they are quick to search, and knots cannot part
    // them either.
    constexpr size_t samples = 8;
    // More than a window holds, or a sector where the keys are too many for shared memory.
    const size_t crowd = sizeof(Rank) == 2 && table.count * sizeof(Word) <= 200'000 ? 16 : 8;
    const auto crowd_each_other = [&](size_t i, size_t distance) {
      const Word a = table.words[i];
      const Word b = table.words[lesser(i + distance, end - 1)];
      return (a != b) &
             (fitted.bucket_at(header.position_of(a)) == fitted.bucket_at(header.position_of(b)));
    };
    if (end - begin <= crowd) return;
    const size_t room = end - begin - crowd;
    size_t crowded = 0;
    LANEWISE_UNROLL  // and no branches, so that the reads overlap
    for (size_t sample = 0; sample < samples; ++sample) {
      const size_t i = begin + sample * room / samples;
      crowded +=
          greater(crowd_each_other(i, crowd), crowd_each_other(i, crowd + room / samples)) ? 1 : 0;
    }
    if (crowded != 0) add(worker.header().crowded_keys, crowded * (end - begin) / samples);
  }

  LANEWISE_INLINE static void add(std::uint32_t& total, size_t amount) {
#ifdef __CUDA_ARCH__
    atomicAdd(&total, static_cast<std::uint32_t>(amount));
#else
    __atomic_fetch_add(&total, static_cast<std::uint32_t>(amount), __ATOMIC_RELAXED);
#endif
  }
};

template <class Word>
struct write_directories {
  index_storage<Word> index;
  int stride_bits;

  LANEWISE_HOST_DEVICE void operator()(size_t worker_number) const {
    table_worker<Word> worker(index, worker_number, stride_bits);
    if (worker.team == 0) return;
    const indexed_table<Word>& table = worker.table;
    const auto where = table.layout();
    worker.table.open();

    if (where.form() == table_form::compact) {
      auto* ranks = worker.template part<std::uint16_t>(where.directory_at());
      rank_buckets(worker, table.template model<std::uint16_t>(), [&](size_t bucket, size_t rank) {
        ranks[bucket] = static_cast<std::uint16_t>(rank);
      });
      return;
    }
    if (where.form() == table_form::sectors) {
      auto* sectors = worker.template part<sector<Word>>(where.directory_at());
      rank_buckets(worker, table.template model<std::uint32_t>(), [&](size_t bucket, size_t rank) {
        rank -= lesser(rank, sector<Word>::keys_before);
        sector<Word> filled{static_cast<Word>(rank), {}};
        for (int k = 0; k < filled.key_count; ++k) {
          filled.keys[k] = rank + k < table.count ? table.words[rank + k] : ~Word{0};
        }
        sectors[bucket] = filled;
      });
    }
    write_pyramid(worker);
  }

  // Each search starts from the one before, so a run takes time linear in its keys.
  template <class Model, class Write>
  LANEWISE_INLINE static void rank_buckets(const table_worker<Word>& worker, const Model& model,
                                           const Write& write) {
    const indexed_table<Word>& table = worker.table;
    const size_t buckets = table.layout().buckets();
    const extent mine = worker.share_of(buckets + 1);
    size_t rank = lesser(mine.begin * table.count / buckets, table.count);
    for (size_t bucket = mine.begin; bucket < mine.begin + mine.size; ++bucket) {
      rank = partition_point_near(
          rank, table.count, [&](size_t i) { return model.bucket_of(table.words[i]) < bucket; });
      write(bucket, rank);
    }
  }

  LANEWISE_INLINE static void write_pyramid(const table_worker<Word>& worker) {
    const pyramid_shape shape{worker.table.count};
    Word* pyramid = worker.template part<Word>(worker.table.layout().pyramid_at());
    for (int level = 1; level <= shape.levels() && worker.rank < shape.size(level); ++level) {
      LANEWISE_NO_UNROLL
      for (size_t i = worker.rank; i < shape.size(level); i += worker.team) {
        pyramid[shape.start(level) + i] =
            worker.table.words[((i + 1) << level * shape.step_bits) - 1];
      }
    }
  }
};

}  // namespace lanewise::detail
