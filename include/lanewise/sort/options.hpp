// The options of the sorts.
#pragma once

namespace lanewise {

struct sort_options {
  bool descending = false;
};

struct argsort_options {
  bool descending = false;
  /// Count positions from the start of the array, not of each segment.
  bool global_positions = false;
};

}  // namespace lanewise
