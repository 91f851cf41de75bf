#pragma once

#include <span>
#include <vector>

#include "sim/election/failover.h"
#include "sim/election/steady_day.h"
#include "sim/study/parallel.h"
#include "sim/study/statistics.h"

namespace raftsim::election {

struct Plan {
  std::vector<Setup> cells;
  std::uint64_t trials = 0;  // For each cell, as are the days.
  std::uint64_t days = 0;
  std::uint64_t seed = 1;
  std::vector<std::string> passed_over;  // Why some combinations are not among the cells.

  std::uint64_t piece_count() const;
};

// The unit of work for threads and shards: one series of trials, or one steady day, of one cell.
struct Piece {
  std::uint64_t number = 0;
  std::vector<Trial> trials;
  SteadyDay day;
};

// This shard's pieces, ascending.
std::vector<Piece> run_pieces(const Plan& plan, const study::Workers& workers);

struct Cell {
  Setup setup;
  std::vector<Trial> trials;
  std::uint64_t unfinished_trials = 0;
  study::Distribution failover_ms;
  study::Distribution first_write_ms;
  std::uint64_t days = 0;
  std::uint64_t needless_elections = 0;
  Duration needless_downtime{};

  // Needs at least one day.
  double needless_per_day() const { return static_cast<double>(needless_elections) / static_cast<double>(days); }
  // 95%, of a Poisson count. With none seen it is a one-sided upper bound.
  study::Interval needless_interval() const;
};

// `pieces` are all of the plan's, ascending.
std::vector<Cell> assemble(const Plan& plan, std::span<const Piece> pieces);

}  // namespace raftsim::election
