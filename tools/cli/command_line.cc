#include "tools/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "sim/input/scalars.h"
#include "tools/cli/commands.h"
#include "tools/cli/election_plan.h"

namespace raftsim::cli {
namespace {

using Command = ExitCode (*)(const Options&, const Console&);

class CommandLine {
 public:
  CommandLine() : app_("Simulates etcd clusters, their platforms, their failures and their recoveries.", "raftsim") {
    app_.set_version_flag("--version", "raftsim " RAFTSIM_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Start with:\n  raftsim list\n  raftsim compare two-master-loss\n\n"
        "Exit codes: 0 passed, 1 failed, 2 bad input, 3 a fault in the simulator.");
    add_run();
    add_compare();
    add_check();
    add_election();
    add_merge();
    add_twin();
    add("list", list, "The bundled scenarios and policies", "raftsim list");
  }

  ExitCode execute(std::vector<std::string> arguments, const Console& console) {
    reject_unknown_command(arguments);
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error, console.out, console.err) == 0 ? ExitCode::kPassed : ExitCode::kBadInput;
    }
    if (!app_.get_subcommands().empty())
      return commands_.at(app_.get_subcommands().front()->get_name())(options_, console);
    console.err << app_.help();
    return ExitCode::kBadInput;
  }

 private:
  void reject_unknown_command(const std::vector<std::string>& arguments) const {
    if (arguments.empty() || arguments.front().starts_with('-') || commands_.contains(arguments.front())) return;
    std::vector<std::string_view> names;
    for (const auto& command : commands_) names.push_back(command.first);
    input::reject_unknown(input::whole("raftsim"), "command", arguments.front(), names);
  }

  CLI::App& add(const std::string& name, Command command, const std::string& purpose, const std::string& examples) {
    static const std::map<std::string, report::Format> kFormats = {{"text", report::Format::kText},
                                                                   {"json", report::Format::kJson},
                                                                   {"csv", report::Format::kCsv},
                                                                   {"markdown", report::Format::kMarkdown}};
    commands_[name] = command;
    CLI::App& app = *app_.add_subcommand(name, purpose);
    app.footer("Examples:\n  " + examples);
    app.add_option_function<std::string>(
           "--format",
           [this](const std::string& format) {
             options_.format = kFormats.at(format);
             options_.format_is_given = true;
           },
           "Form of the result")
        ->transform(CLI::IsMember(kFormats, CLI::ignore_case));
    return app;
  }

  static CLI::Option* add_repeatable(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                                     const std::string& help) {
    return app.add_option(name, values, help)->allow_extra_args(false);
  }

  // CLI11 would read a leading zero as octal, and let a negative number wrap around.
  template <typename Number>
  static CLI::Option* add_count(CLI::App& app, const std::string& name, Number& count, std::int64_t lowest,
                                std::int64_t highest, const std::string& help) {
    const auto read = [&count, name, lowest, highest](const std::string& text) {
      count = static_cast<Number>(input::read_integer(text, input::whole(name), lowest, highest));
    };
    return app.add_option_function<std::string>(name, read, help)->type_name("N");
  }

  void add_scenario_options(CLI::App& app) {
    add_repeatable(app, "--set", options_.settings, "Change the scenario, as in cluster.members=5")
        ->type_name("PATH=VALUE");
    add_jobs(app);
  }

  void add_jobs(CLI::App& app) {
    add_count(app, "--jobs", options_.jobs, 1, 4096, "Threads to use (default: one for each core)");
  }

  // A shard has no result to write, so the options for files belong to `merge`.
  void add_shard(CLI::App& app, std::initializer_list<const char*> file_options = {}) {
    CLI::Option* shard = app.add_option_function<std::string>(
        "--shard", [this](const std::string& text) { options_.shard = read_shard(text); },
        "Do part I of N, counting from 0, and print it for merge");
    shard->type_name("I/N");
    for (const char* name : file_options) shard->excludes(name);
  }

  void add_file(CLI::App& app) {
    app.add_option("FILE", options_.paths, "A scenario file, a bundled scenario's name, or - for standard input")
        ->required()
        ->expected(1);
    add_scenario_options(app);
  }

  void add_sweep_options(CLI::App& app) {
    add_count(app, "--seeds", options_.seeds, 1, 4'000'000, "Run seeds 1 to N (default: 20)");
    add_repeatable(app, "--policy", options_.policies, "Run only these: the scenario's own, bundled ones, or files")
        ->type_name("NAME");
  }

  void add_run() {
    CLI::App& app =
        add("run", run, "What happens, and why?",
            "raftsim run daily-5am-recycle\n  raftsim run two-master-loss --policy force-new-cluster --logs logs");
    add_file(app);
    add_repeatable(app, "--policy", options_.policies, "One of the scenario's policies, a bundled one, or a file")
        ->expected(1)
        ->type_name("NAME");
    add_count(app, "--seed", options_.seed, 0, std::int64_t{1} << 53U, "Which luck to run with (default: 1)");
    app.add_flag("--no-skip", options_.no_skip, "Step through quiet time too. The result is the same");
    app.add_flag("--full", options_.full, "Show the whole timeline");
    app.add_option("--logs", options_.logs, "Write each member's log into this folder")->type_name("DIR");
  }

  void add_compare() {
    CLI::App& app = add(
        "compare", compare, "Which recovery is best?",
        "raftsim compare two-master-loss --seeds 100\n  raftsim compare two-master-loss --vary backups.every=5m,30m");
    add_file(app);
    add_sweep_options(app);
    add_repeatable(app, "--vary", options_.variations, "Cross the policies with these settings")->type_name("PATH=A,B");
    add_shard(app);
  }

  void add_check_files(CLI::App& app) {
    app.add_option("--junit", options_.junit, "Write JUnit XML")->type_name("FILE");
    app.add_option("--summary", options_.summary, "Write a Markdown summary for a pull request")->type_name("FILE");
    CLI::Option* baseline =
        app.add_option("--baseline", options_.baseline, "Fail on a metric that is worse than in this file")
            ->type_name("FILE");
    app.add_flag("--update-baseline", options_.update_baseline, "Write the baseline instead")->needs(baseline);
  }

  void add_check() {
    CLI::App& app = add("check", check, "Did a policy regress?",
                        "raftsim check scenarios --junit results.xml\n  raftsim check scenarios --baseline "
                        "baseline.yaml --update-baseline");
    app.add_option("PATH", options_.paths, "Scenario files, bundled names, or folders to search")->required();
    add_scenario_options(app);
    add_sweep_options(app);
    add_check_files(app);
    add_shard(app, {"--junit", "--summary", "--update-baseline"});
    app.add_option("--tolerance", options_.tolerance, "How much worse than the baseline is allowed (default: 10%)")
        ->type_name("SHARE");
    app.add_option("--min-pass", options_.min_pass, "The share of seeds that must pass (default: 100%)")
        ->type_name("SHARE");
  }

  void add_samples(CLI::App& app) {
    app.add_option("--samples", options_.samples, "Write every election trial as CSV")->type_name("FILE");
  }

  void add_election() {
    CLI::App& app = add(
        "election", time_elections, "How long is failover, and which timers should I set?",
        "raftsim election --etcd 3.4,3.5 --members 3,5\n  raftsim election --rtt 40ms --fsync-tail 300ms --recommend");
    for (const ElectionOption& option : election_options()) {
      const auto keep = [this, name = option.name](const std::string& text) { options_.election[name] = text; };
      app.add_option_function<std::string>(option.name, keep, option.help)->type_name(option.value);
    }
    app.add_flag("--recommend", options_.recommend, "Search the timers, and end with the flags to set");
    add_samples(app);
    add_jobs(app);
    add_shard(app, {"--samples"});
  }

  void add_merge() {
    CLI::App& app = add("merge", merge, "The result of a job that was split with --shard",
                        "raftsim merge shard-*.json --junit results.xml");
    app.add_option("FILE", options_.paths, "Every shard of one job")->required();
    add_check_files(app);
    add_samples(app);
  }

  void add_twin() {
    CLI::App& app =
        add("twin", run_twin, "Does real etcd agree?", "raftsim twin scenario.yaml --etcd-bin /usr/local/bin");
    add_file(app);
    app.add_option("--etcd-bin", options_.etcd_bin, "The folder that holds etcd and etcdctl")
        ->required()
        ->type_name("DIR");
    add_repeatable(app, "--policy", options_.policies, "One of the scenario's policies, a bundled one, or a file")
        ->expected(1)
        ->type_name("NAME");
    add_count(app, "--seeds", options_.seeds, 1, 100'000, "Simulate seeds 1 to N (default: 200)");
    app.add_option("--slack", options_.slack, "How far a real time may miss the simulated range (default: 500ms)")
        ->type_name("DURATION");
    app.add_option("--logs", options_.logs, "Write each real member's log into this folder")->type_name("DIR");
  }

  CLI::App app_;
  Options options_;
  std::map<std::string, Command> commands_;
};

}  // namespace

ExitCode execute(std::vector<std::string> arguments, const Console& console) {
  try {
    const ExitCode code = CommandLine().execute(std::move(arguments), console);
    if (!console.out.flush()) throw input::InputError(input::whole("standard output"), "cannot write to it");
    return code;
  } catch (const input::InputError& error) {
    console.err << error.what() << "\n";
    return ExitCode::kBadInput;
  } catch (const std::exception& error) {
    console.err << "raftsim " RAFTSIM_VERSION " has a fault of its own: " << error.what() << "\n";
    return ExitCode::kSimulatorFault;
  }
}

}  // namespace raftsim::cli
