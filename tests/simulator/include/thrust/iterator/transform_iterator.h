#pragma once

namespace thrust {

template <class Iterator, class F>
struct transform_iterator {
  Iterator base;
  F f;

  auto operator[](int i) const { return f(base[i]); }
  transform_iterator operator+(int i) const { return {base + i, f}; }
};

template <class Iterator, class F>
transform_iterator<Iterator, F> make_transform_iterator(Iterator base, F f) {
  return {base, f};
}

}  // namespace thrust
