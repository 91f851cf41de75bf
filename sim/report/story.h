#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/checks/timeline.h"
#include "sim/scenario/scenario.h"

namespace raftsim::report {

struct StoryLine {
  Instant at;
  std::string text;
};

// Every entry of the timeline.
std::vector<StoryLine> full_story(std::span<const checks::TimelineEntry> timeline, const scenario::Scenario& scenario);
// What matters, with repeats folded, cut to fit a screen.
std::vector<StoryLine> short_story(std::span<const checks::TimelineEntry> timeline, const scenario::Scenario& scenario);

}  // namespace raftsim::report
