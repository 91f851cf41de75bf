#include "sim/loader/load.h"
#include "sim/report/catalogue_report.h"
#include "tools/cli/commands.h"

namespace raftsim::cli {

ExitCode list(const Options& options, const Console& console) {
  report::Catalogue catalogue;
  for (const loader::BundledFile& file : loader::bundled_scenarios()) {
    const std::vector<scenario::Scenario> runs = loader::load(loader::parse_source(file.text, std::string(file.path)));
    report::CatalogueItem item{
        .name = std::string(file.name), .description = runs.front().description, .source = runs.front().source};
    for (const scenario::Scenario& run : std::span(runs).subspan(1)) item.policies.push_back(run.policy.name);
    catalogue.scenarios.push_back(std::move(item));
  }
  for (const loader::BundledFile& file : loader::bundled_policies()) {
    const loader::Source source = loader::parse_source(file.text, std::string(file.path));
    report::CatalogueItem item{std::string(file.name), loader::validate_policy(source).description};
    if (const input::Node* parameters = source.root.find("parameters")) {
      for (const input::Node& parameter : parameters->children)
        item.parameters.push_back(parameter.key + "=" + parameter.text);
    }
    catalogue.policies.push_back(std::move(item));
  }
  console.out << report::render_catalogue(catalogue, options.format);
  return ExitCode::kPassed;
}

}  // namespace raftsim::cli
