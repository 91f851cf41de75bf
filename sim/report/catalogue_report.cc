#include "sim/report/catalogue_report.h"

#include <fmt/format.h>

#include "sim/report/json.h"
#include "sim/report/table.h"

namespace raftsim::report {
namespace {

using Items = std::vector<CatalogueItem>;

void add_items(google::protobuf::RepeatedPtrField<results::Catalogue::Item>& list, const Items& items) {
  for (const CatalogueItem& item : items) {
    results::Catalogue::Item& added = *list.Add();
    added.set_name(item.name);
    added.set_description(item.description);
    added.mutable_policies()->Assign(item.policies.begin(), item.policies.end());
    added.mutable_parameters()->Assign(item.parameters.begin(), item.parameters.end());
    added.set_source(item.source);
  }
}

std::string as_text(const Items& items) {
  std::string out;
  for (const CatalogueItem& item : items) {
    out += "  " + item.name + "\n" + wrapped(item.description, "      ");
    if (!item.policies.empty()) out += wrapped(fmt::format("{}", fmt::join(item.policies, ", ")), "      policies: ");
    if (!item.parameters.empty()) out += wrapped(fmt::format("{}", fmt::join(item.parameters, ", ")), "      with: ");
  }
  return out;
}

}  // namespace

std::string render_catalogue(const Catalogue& catalogue, Format format) {
  if (format == Format::kText) {
    return fmt::format(
        "Scenarios (raftsim run NAME, raftsim compare NAME)\n{}\nPolicies (--policy NAME, or `use: NAME` in a "
        "scenario)\n{}",
        as_text(catalogue.scenarios), as_text(catalogue.policies));
  }
  if (format == Format::kJson) {
    results::Catalogue message;
    add_items(*message.mutable_scenarios(), catalogue.scenarios);
    add_items(*message.mutable_policies(), catalogue.policies);
    return to_json(message);
  }
  Table table({"kind", "name", "description"});
  for (const CatalogueItem& item : catalogue.scenarios) table.add({"scenario", item.name, item.description});
  for (const CatalogueItem& item : catalogue.policies) table.add({"policy", item.name, item.description});
  return format == Format::kCsv ? table.csv() : table.markdown();
}

}  // namespace raftsim::report
