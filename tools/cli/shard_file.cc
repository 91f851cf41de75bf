#include "tools/cli/shard_file.h"

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>

#include <cmath>
#include <limits>
#include <map>

#include "sim/input/scalars.h"
#include "sim/loader/load.h"
#include "tools/cli/election_plan.h"
#include "tools/cli/shard.pb.h"

namespace raftsim::cli {
namespace {

using Numbers = google::protobuf::RepeatedField<double>;

constexpr std::size_t kLargestShardFile = std::size_t{1} << 30U;
constexpr std::int64_t kMostShards = 100'000;
constexpr int kNumbersPerTrial = 5;

void put_values(std::span<const scenario::Value> values, Numbers& numbers) {
  for (const scenario::Value& value : values) numbers.Add(value.value_or(std::numeric_limits<double>::quiet_NaN()));
}

scenario::Value value_from(double number) { return std::isnan(number) ? std::nullopt : scenario::Value{number}; }

void put_sample(const study::Sample& sample, shard::File& file) {
  shard::Job::Sample& header = *file.mutable_job()->add_samples();
  header.set_scenario(sample.scenario);
  header.set_policy(sample.policy);
  header.set_variation(sample.variation);
  header.set_file(sample.invocation.file);
  header.mutable_settings()->Assign(sample.invocation.settings.begin(), sample.invocation.settings.end());
  header.set_policy_argument(sample.invocation.policy);
  for (const scenario::Condition& expectation : sample.expectations) header.add_expectations(expectation.text());
  header.set_fingerprint(to_hex(sample.fingerprint));
  for (const study::Outcome& outcome : sample.outcomes) {
    shard::File::Outcome& written = *file.add_outcomes();
    put_values(outcome.metrics, *written.mutable_metrics());
    put_values(outcome.sample_inputs, *written.mutable_sample_inputs());
    written.set_policy_gave_up(outcome.policy_gave_up);
    for (const study::Verdict& verdict : outcome.failures) {
      shard::File::Failure& failure = *written.add_failures();
      failure.set_kind(static_cast<std::uint32_t>(verdict.kind));
      failure.set_subject(verdict.subject);
      failure.set_actual(verdict.actual);
    }
  }
}

void put_piece(const election::Piece& piece, shard::File::Piece& written) {
  written.set_needless_elections(static_cast<double>(piece.day.elections));
  written.set_downtime(static_cast<double>(piece.day.downtime.count()));
  for (const election::Trial& trial : piece.trials) {
    for (const Duration time : {trial.new_leader, trial.first_write, trial.step_down})
      written.add_trials(static_cast<double>(time.count()));
    written.add_trials(trial.terms_used);
    written.add_trials(trial.split_votes);
  }
}

// Puts the shards' parts back in the order of the whole job.
class Merger {
 public:
  void add(const std::string& path) {
    path_ = path;
    shard::File file;
    if (!google::protobuf::util::JsonStringToMessage(input::read_text_file(path, kLargestShardFile), &file).ok() ||
        !file.has_job()) {
      refuse("this is not the whole output of a command with --shard");
    }
    if (file.job().raftsim() != RAFTSIM_VERSION)
      refuse("this shard is from another release of raftsim; run it again with this one");
    if (!files_.empty() && file.job().SerializeAsString() != job().SerializeAsString()) {
      refuse(fmt::format("this shard is of another job than {}; all need the same files, options and number of shards",
                         first_path()));
    }
    require(file.shard() < file.job().shards() && file.job().shards() <= kMostShards);
    const std::uint32_t index = file.shard();
    if (const auto seen = files_.find(index); seen != files_.end())
      refuse(fmt::format("shard {} was already given, as {}", index, seen->second.first));
    files_.try_emplace(index, path, std::move(file));
  }

  MergedWork finish() {
    std::vector<std::uint32_t> missing;
    for (std::uint32_t index = 0; index < job().shards() && missing.size() < 10; ++index) {
      if (!files_.contains(index)) missing.push_back(index);
    }
    if (!missing.empty()) {
      throw input::InputError(input::whole("merge"),
                              fmt::format("missing shard {} of {}", fmt::join(missing, ", "), job().shards()));
    }
    MergedWork merged{{job().command(), job().seeds()}};
    read_job(merged);
    for (const auto& [index, entry] : files_) {
      path_ = entry.first;
      take_outcomes(entry.second, {index, job().shards()}, merged.work);
      take_pieces(entry.second, {index, job().shards()}, merged.work);
    }
    return merged;
  }

 private:
  [[noreturn]] void refuse(std::string_view problem) const { throw input::InputError(input::whole(path_), problem); }
  void require(bool is_intact) const {
    if (!is_intact) refuse("this shard is damaged; run it again");
  }
  const shard::Job& job() const { return files_.begin()->second.second.job(); }
  const std::string& first_path() const { return files_.begin()->second.first; }

  void read_job(MergedWork& merged) const {
    Options& options = merged.options;
    Work& work = merged.work;
    require(job().format() <= static_cast<std::uint32_t>(report::Format::kMarkdown));
    options.format = static_cast<report::Format>(job().format());
    options.tolerance = job().tolerance();
    options.min_pass = job().min_pass();
    options.recommend = job().recommend();
    for (const shard::Job::Option& option : job().election()) options.election[option.name()] = option.value();
    if (work.command == "election") {
      work.pieces.resize(read_election_plan(options).piece_count());
      return;
    }
    std::size_t outcomes = 0;
    for (const auto& entry : files_) outcomes += static_cast<std::size_t>(entry.second.second.outcomes_size());
    require(outcomes > 0 && outcomes == work.seeds * static_cast<std::size_t>(job().samples_size()));
    work.policy_files.assign(job().policy_files().begin(), job().policy_files().end());
    if (!job().baseline().empty()) work.baseline = study::read_baseline(job().baseline(), first_path());
    for (const shard::Job::Sample& header : job().samples()) {
      study::Sample sample{
          header.scenario(),
          header.policy(),
          header.variation(),
          {header.file(), {header.settings().begin(), header.settings().end()}, header.policy_argument()}};
      for (const std::string& text : header.expectations())
        sample.expectations.push_back(loader::read_expectation_alone(text, input::whole(path_)));
      sample.outcomes.resize(work.seeds);
      work.samples.push_back(std::move(sample));
    }
  }

  void take_outcomes(const shard::File& file, study::Shard shard, Work& work) const {
    const std::uint64_t own_seeds = shard.share_of(work.seeds);
    require(static_cast<std::size_t>(file.outcomes_size()) == own_seeds * work.samples.size());
    std::size_t position = 0;
    for (const shard::File::Outcome& written : file.outcomes()) {
      const std::uint64_t seed = shard.trial_at(position % own_seeds) + 1;
      study::Sample& sample = work.samples[position++ / own_seeds];
      std::size_t inputs = 0;
      for (const scenario::Condition& expectation : sample.expectations) inputs += expectation.leaves().size();
      require(written.metrics_size() == scenario::kMetricCount &&
              static_cast<std::size_t>(written.sample_inputs_size()) == inputs);
      study::Outcome& outcome = sample.outcomes[seed - 1];
      outcome = {.seed = seed, .policy_gave_up = written.policy_gave_up()};
      std::ranges::transform(written.metrics(), outcome.metrics.begin(), value_from);
      std::ranges::transform(written.sample_inputs(), std::back_inserter(outcome.sample_inputs), value_from);
      for (const shard::File::Failure& failure : written.failures()) {
        outcome.failures.push_back(
            {static_cast<study::Verdict::Kind>(failure.kind()), false, failure.subject(), failure.actual()});
      }
    }
  }

  void take_pieces(const shard::File& file, study::Shard shard, Work& work) const {
    require(static_cast<std::size_t>(file.pieces_size()) == shard.share_of(work.pieces.size()));
    const auto whole = [&](double number) {
      require(number >= 0 && number < 1e15);
      return std::llround(number);
    };
    std::uint64_t position = 0;
    for (const shard::File::Piece& written : file.pieces()) {
      const std::uint64_t number = shard.trial_at(position++);
      election::Piece& piece = work.pieces[number];
      piece = {number,
               {},
               {static_cast<std::uint64_t>(whole(written.needless_elections())), Duration{whole(written.downtime())}}};
      require(written.trials_size() % kNumbersPerTrial == 0);
      for (int first = 0; first < written.trials_size(); first += kNumbersPerTrial) {
        const auto at = [&](int offset) { return whole(written.trials(first + offset)); };
        piece.trials.push_back({Duration{at(0)}, Duration{at(1)}, Duration{at(2)}, static_cast<std::uint32_t>(at(3)),
                                static_cast<std::uint32_t>(at(4))});
      }
    }
  }

  std::string path_;
  std::map<std::uint32_t, std::pair<std::string, shard::File>> files_;
};

}  // namespace

study::Shard read_shard(const std::string& text) {
  const input::Place origin = input::whole("--shard");
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw input::InputError(origin, "write I/N, as in 0/4; I counts from 0");
  const std::int64_t count = input::read_integer(text.substr(slash + 1), origin, 1, kMostShards);
  return {static_cast<std::uint64_t>(input::read_integer(text.substr(0, slash), origin, 0, count - 1)),
          static_cast<std::uint64_t>(count)};
}

std::string write_shard(const Work& work, const Options& options) {
  shard::File file;
  file.set_shard(static_cast<std::uint32_t>(options.shard.value().index));
  shard::Job& job = *file.mutable_job();
  job.set_raftsim(RAFTSIM_VERSION);
  job.set_command(work.command);
  job.set_shards(static_cast<std::uint32_t>(options.shard.value().count));
  job.set_format(static_cast<std::uint32_t>(options.format));
  job.set_seeds(static_cast<std::uint32_t>(work.seeds));
  job.mutable_policy_files()->Assign(work.policy_files.begin(), work.policy_files.end());
  if (work.baseline) job.set_baseline(study::write_baseline(*work.baseline));
  job.set_tolerance(options.tolerance);
  job.set_min_pass(options.min_pass);
  job.set_recommend(options.recommend);
  for (const auto& [name, value] : options.election) {
    shard::Job::Option& option = *job.add_election();
    option.set_name(name);
    option.set_value(value);
  }
  for (const study::Sample& sample : work.samples) put_sample(sample, file);
  for (const election::Piece& piece : work.pieces) put_piece(piece, *file.add_pieces());

  google::protobuf::util::JsonPrintOptions compact;
  compact.preserve_proto_field_names = true;
  std::string json;
  SIM_CHECK(google::protobuf::util::MessageToJsonString(file, &json, compact).ok());
  return json + "\n";
}

MergedWork merge_shards(std::span<const std::string> paths) {
  Merger merger;
  for (const std::string& path : paths) merger.add(path);
  return merger.finish();
}

}  // namespace raftsim::cli
