// How the CPU divides the pairs of a product among its threads.
#pragma once

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/cpu/threads.hpp"
#include "lanewise/cpu/vectorized.hpp"

namespace lanewise::detail {

// Blocks of `height` rows and `width` columns, of which a task takes several. None of this depends
// on the number of threads.
class pair_blocks {
 public:
  // Enough to keep any machine's threads level, and few enough to hold a sum each on the stack.
  static constexpr size_t most_tasks = 1024;

  // There must be pairs.
  pair_blocks(size_t rows, size_t columns, size_t height, size_t width)
      : rows_(rows),
        columns_(columns),
        height_(lesser(height, rows)),
        width_(lesser(width, columns)),
        across_(divide_up(columns, width_)),
        count_(divide_up(rows, height_) * across_),
        per_task_(
            greater(divide_up(least_task(), height_ * width_), divide_up(count_, most_tasks))) {}

  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] size_t tasks() const { return divide_up(count_, per_task_); }

  // Calls `body(task)` on each, through `vectorized`.
  template <class Body>
  void run(const cpu& on, const Body& body) const {
    parallel_for(on, tasks(), 1,
                 [&](size_t task, size_t /*end*/) { vectorized([&] { body(task); }); });
  }

  // Calls `body(rows, columns)` on each block of a task.
  template <class Body>
  void for_each_block(size_t task, const Body& body) const {
    const size_t end = lesser(count_, (task + 1) * per_task_);
    for (size_t block = task * per_task_; block < end; ++block) {
      const size_t row = block / across_ * height_;
      const size_t column = block % across_ * width_;
      body(extent{row, lesser(height_, rows_ - row)},
           extent{column, lesser(width_, columns_ - column)});
    }
  }

 private:
  // Waking a thread takes as long as some hundred thousand pairs.
  static constexpr size_limit least_task{size_t{1} << 17, 200};

  size_t rows_;
  size_t columns_;
  size_t height_;
  size_t width_;
  size_t across_;
  size_t count_;
  size_t per_task_;
};

}  // namespace lanewise::detail
