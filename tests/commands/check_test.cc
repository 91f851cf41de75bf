#include <catch2/catch.hpp>

#include "tests/support/command.h"

namespace raftsim::testing {
namespace {

using Catch::Contains;

std::string outage_of(const std::string& length) { return "events: [{at: 10s, pause: all, for: " + length + "}]\n"; }

TEST_CASE("the bundled scenarios pass, and match their baseline", "[slow]") {
  const CommandResult result =
      raftsim({"check", project_path("scenarios"), "--baseline", project_path("tests/baseline.yaml")});
  INFO(result.out << result.err);
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, !Contains("baseline"));
}

TEST_CASE("a baseline catches an outage that is a fifth longer, and nothing in an unchanged tree") {
  const Scratch scratch;
  scratch.write("drills/pause.yaml", outage_of("10s"));
  const auto check = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"check", scratch.path("drills"), "--baseline", scratch.path("drills/baseline.yaml")});
    return raftsim(more);
  };
  CHECK(check({}).exit_code == 2);
  REQUIRE(check({"--update-baseline"}).exit_code == 0);
  for (const char* seeds : {"3", "20", "50"}) CHECK(check({"--seeds", seeds, "--tolerance", "0%"}).exit_code == 0);

  scratch.write("drills/pause.yaml", outage_of("12s"));
  const CommandResult worse = check({});
  CHECK(worse.exit_code == 1);
  CHECK_THAT(worse.out,
             Contains("longest_outage regressed: mean from 10") && Contains("to 12") && Contains("raftsim run "));
  CHECK(check({"--tolerance", "25%"}).exit_code == 0);
  scratch.write("drills/pause.yaml", outage_of("5s"));
  CHECK(check({}).exit_code == 0);
}

TEST_CASE("a baseline reports what was not run, and an update keeps it") {
  const Scratch scratch;
  const std::string one = scratch.write("one.yaml", "name: 'no: 1'\n" + outage_of("1s"));
  const std::string two = scratch.write("two.yaml", outage_of("2s"));
  const std::string baseline = scratch.path("baseline");
  REQUIRE(raftsim({"check", one, two, "--baseline", baseline, "--update-baseline"}).exit_code == 0);
  const std::string before = scratch.read("baseline");
  CHECK_THAT(raftsim({"check", two, "--baseline", baseline}).out,
             Contains("In the baseline, but not run: no: 1 / none"));
  CHECK(raftsim({"check", two, "--baseline", baseline, "--update-baseline"}).exit_code == 0);
  CHECK(raftsim({"check", two, "--baseline", baseline, "--update-baseline", "--seeds", "5"}).exit_code == 2);
  CHECK(scratch.read("baseline") == before);
}

TEST_CASE("a file that is not a baseline is never overwritten") {
  const Scratch scratch;
  const std::string file = scratch.write("one.yaml", outage_of("1s"));
  CHECK_THAT(raftsim({"check", file, "--baseline", file, "--update-baseline"}).err, Contains("this is not a baseline"));
  CHECK(scratch.read("one.yaml") == outage_of("1s"));
  CHECK_THAT(raftsim({"check", file, "--baseline", scratch.write("b", "version: 2\nseeds: 1\nscenarios: {}")}).err,
             Contains("upgrade"));
}

TEST_CASE("a baseline of format 1 is read whole") {
  const Scratch scratch;
  const std::string baseline = scratch.write("baseline", R"(version: 1
seeds: 2
scenarios:
  s:
    none:
      downtime: {mean: 1.5, worst: 2}
      time_to_full_redundancy: {never: 1}
)");
  const nlohmann::json result =
      raftsim({"check", scratch.write("s.yaml", outage_of("9s")), "--baseline", baseline, "--format", "json"}).json();
  REQUIRE(result["results"][0]["regressions"].size() == 1);
  CHECK(result["results"][0]["regressions"][0]["old"] == 1.5);
  CHECK(result["seeds"] == 2);
}

TEST_CASE("expectations may be about the whole sample") {
  const Scratch scratch;
  const auto check = [&](const std::string& expectation) {
    return raftsim({"check",
                    scratch.write("s.yaml", "events: [{at: 10s, kill: random}]\nexpect: ['" + expectation + "']"),
                    "--seeds", "100"});
  };
  CHECK(check("p50(downtime) == 0 and p99(downtime) > 1s and mean(voters) == 3").exit_code == 0);
  CHECK(check("share(downtime > 0) > 20% and share(downtime > 0) < 45% and share(writes_lost) == 0").exit_code == 0);
  const CommandResult missed = check("max(downtime) < 1s");
  CHECK(missed.exit_code == 1);
  CHECK_THAT(missed.out, Contains("expected max(downtime) < 1s, found "));

  CHECK(check("downtime == 0").exit_code == 1);
  CHECK(raftsim({"check", scratch.path("s.yaml"), "--seeds", "100", "--min-pass", "50%"}).exit_code == 0);
}

TEST_CASE("a path with no scenario is an error, and policy files are only validated") {
  const Scratch scratch;
  scratch.write("notes/readme.txt", "");
  scratch.write("drills/policy.yaml", "when: not writable\nsteps: [{start: master1}]");
  CHECK(raftsim({"check", scratch.path("notes")}).exit_code == 2);
  CHECK(raftsim({"check", scratch.path("drills")}).exit_code == 2);
  scratch.write("drills/deep/s.YML", outage_of("1s"));
  CHECK_THAT(raftsim({"check", scratch.path("drills")}).out,
             Contains("Validated 1 policy file.") && Contains("1 passed, 0 failed"));
  CHECK(raftsim({"check", scratch.path("drills"), scratch.path("notes")}).exit_code == 2);
  scratch.write("drills/policy.yaml", "when: diverged\nsteps: [{start: master1}]");
  CHECK_THAT(raftsim({"check", scratch.path("drills")}).err, Contains("policy.yaml:1:7: no operator can see"));
}

TEST_CASE("JUnit and the summary carry each failure, as text") {
  const Scratch scratch;
  const std::string file = scratch.write(
      "s.yaml", "name: <a & \"b\">\n" + outage_of("3s") + "expect: [downtime < 1s]\npolicies: [{name: p}]");
  CHECK(raftsim({"check", file, "--junit", scratch.path("junit.xml"), "--summary", scratch.path("summary.md")})
            .exit_code == 1);
  CHECK_THAT(scratch.read("junit.xml"), Contains(R"(tests="2" failures="1")") &&
                                            Contains(R"(classname="&lt;a &amp; &quot;b&quot;&gt;")") &&
                                            Contains(R"(<failure message="expected downtime &lt; 1s, found 3)"));
  CHECK_THAT(scratch.read("summary.md"), Contains("1 passed, 1 failed") && Contains("**FAIL** &lt;a"));
}

TEST_CASE("a file that cannot be written in full leaves the old one") {
  const Scratch scratch;
  scratch.write("junit.xml", "old");
  CHECK(shell("(ulimit -f 0; raftsim check graceful-master-removal --junit junit.xml 2>&1) | cat", scratch.folder())
            .exit_code != 0);
  CHECK(shell("ls; cat junit.xml", scratch.folder()).out == "junit.xml\nold");
}

}  // namespace
}  // namespace raftsim::testing
