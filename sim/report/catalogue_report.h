#pragma once

#include <string>
#include <vector>

#include "sim/report/format.h"

namespace raftsim::report {

struct CatalogueItem {
  std::string name;
  std::string description;
  std::vector<std::string> policies;    // Of a scenario.
  std::vector<std::string> parameters;  // Of a policy, each NAME=DEFAULT.
  std::string source;
};

struct Catalogue {
  std::vector<CatalogueItem> scenarios;
  std::vector<CatalogueItem> policies;
};

std::string render_catalogue(const Catalogue& catalogue, Format format);

}  // namespace raftsim::report
