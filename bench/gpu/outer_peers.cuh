// How Thrust and CUB see a product: as one flat array of pair numbers.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tabulate.h>

#include <cub/device/device_select.cuh>

#include "harness/device.cuh"
#include "harness/pairs.hpp"

namespace lanewise::bench {

template <class T>
struct random_sides {
  random_sides(const session& bench, shape size)
      : a(size.rows, spread::uniform, bench.seed),
        b(size.columns, spread::uniform, bench.seed + 1) {}

  device_array<T> a;
  device_array<T> b;
};

// 32-bit numbers divide faster, so peers use them where they reach.
template <class Number = unsigned>
struct row_and_column {
  Number columns;

  __host__ __device__ thrust::tuple<int, int> operator()(Number pair) const {
    return {static_cast<int>(pair / columns), static_cast<int>(pair % columns)};
  }
};

// `f` of a numbered pair, which `locate` turns into two positions.
template <class T, class F, class Locate, class Result = std::invoke_result_t<F, T, T>>
struct pair_at {
  const T* a;
  const T* b;
  F f;
  Locate locate;

  template <class Number>
  __host__ __device__ Result operator()(Number pair) const {
    const auto [i, j] = locate(pair);
    return f(a[i], b[j]);
  }
};

template <class Number = unsigned, class F>
auto numbered(const F& f) {
  return thrust::make_transform_iterator(thrust::make_counting_iterator(Number{0}), f);
}

template <class T, class F>
double time_tabulate(const device_array<T>& out, const F& f) {
  return time([&] { thrust::tabulate(thrust::cuda::par_nosync, out.begin(), out.end(), f); });
}

// What `outer_select` writes.
struct selected_pairs {
  explicit selected_pairs(size_t room) : i(room), j(room) {}

  // The time of the kernel behind thrust::copy_if, which would also wait for the count.
  template <class Locate>
  double time_copy_if(const random_sides<float>& in, size_t pairs, is_near near,
                      Locate locate) const {
    const auto out = thrust::make_transform_output_iterator(
        thrust::make_zip_iterator(i.data(), j.data()), locate);
    const pair_at<float, is_near, Locate> passes{in.a.data(), in.b.data(), near, locate};
    return time_cub([&](void* scratch, size_t& bytes) {
      return cub::DeviceSelect::If(scratch, bytes, thrust::make_counting_iterator(0U), out,
                                   count.data(), pairs, passes);
    });
  }

  bool operator==(const selected_pairs& other) const {
    return equal(count, other.count) && equal(i, other.i) && equal(j, other.j);
  }

  device_array<int> i;
  device_array<int> j;
  device_array<std::int64_t> count{1};
};

// A distance and its position in one word, whose least is the argmin.
__host__ __device__ inline std::uint64_t with_position(float distance, unsigned position) {
  return std::uint64_t{detail::bit_cast<unsigned>(distance)} << 32 | position;
}

struct position_in {
  __host__ __device__ int operator()(std::uint64_t word) const { return static_cast<int>(word); }
};

}  // namespace lanewise::bench
