// Each trade's latest quote of the same symbol, on real ticks, beside Polars' as-of join.
#include <cstdio>
#include <sstream>

#include "cpu/scaling.hpp"
#include "harness/python_peer.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/permute.hpp"
#include "lanewise/search.hpp"

namespace lanewise::bench {
namespace {

constexpr const char* tables = R"(
import glob
ticks = np.load(min(glob.glob(glob.escape(data) + "/ticks/*.npz")))
trades, quotes = (
    pl.DataFrame({"ms": ticks[side + "_ms"], "symbol": ticks[side + "_sym"]}).set_sorted("ms")
    for side in ("trade", "quote"))
quotes = quotes.with_row_index("row"))";

constexpr const char* join =
    R"(trades.join_asof(quotes, on="ms", by="symbol", check_sortedness=False))";

template <class T>
std::vector<T> column(const session& bench, const std::string& series) {
  std::istringstream text(run_python(bench, label(tables, "\nprint(*", series, ")")));
  std::vector<T> items;
  for (std::int64_t item = 0; text >> item;) items.push_back(static_cast<T>(item));
  return items;
}

LANEWISE_BENCHMARK(ticks) {
  const char* name = "asof: trades and quotes by symbol, grouping included";
  if (!bench.wants(name) || !has_python(bench)) return;
  if (bench.data_folder.empty())
    return static_cast<void>(std::puts("skipped: the real ticks, which need --data"));
  const auto trade_times = column<int>(bench, "trades['ms']");
  const auto trade_symbols = column<std::int8_t>(bench, "trades['symbol']");
  const auto quote_times = column<int>(bench, "quotes['ms']");
  const auto quote_symbols = column<std::int8_t>(bench, "quotes['symbol']");

  constexpr size_t symbols = 128;
  std::vector<int> rows(quote_times.size());
  std::vector<int> grouped(quote_times.size());
  std::vector<int> offsets(symbols + 1);
  std::vector<int> latest(trade_times.size());
  result measured{.name = name, .items = static_cast<double>(trade_times.size())};
  measured.ours = time([&] {
    lw::partition_by(one_thread, lw::iota(rows.size()), quote_symbols, symbols, rows, offsets);
    lw::gather(one_thread, quote_times, rows, grouped, 0);
    lw::asof(one_thread, lw::tables(grouped, lw::ragged(offsets)),
             lw::by_id(trade_times, trade_symbols), lw::lookup(rows, latest, -1));
  });
  measured.peers = {{"Polars", time_python(bench, tables, join)}};
  measured.goal = times_faster(2, measured.peers[0]);
  measured.agrees = latest == column<int>(bench, label(join, "['row'].cast(int).fill_null(-1)"));
  bench.record(measured);
}

}  // namespace
}  // namespace lanewise::bench
