// All of Lanewise. Each of these headers can also be included alone.
#pragma once

#include "lanewise/outer.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/permute.hpp"
#include "lanewise/search.hpp"
#include "lanewise/sort.hpp"
#include "lanewise/validate.hpp"
