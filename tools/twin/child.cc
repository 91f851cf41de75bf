#include "tools/twin/child.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

namespace raftsim::twin {
namespace {

constexpr int kExitNotStarted = 127;

// Between fork and exec, in a program with threads, only plain system calls are safe.
[[noreturn]] void become(const std::vector<char*>& arguments, int network_namespace, int output, pid_t parent) {
  const std::array<char*, 1> environment = {nullptr};
  const bool is_ready = (network_namespace < 0 || setns(network_namespace, CLONE_NEWNET) == 0) &&
                        prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
                        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
                        dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0;
  // A socket that the child held open would keep its member from seeing the twin hang up.
  close_range(STDERR_FILENO + 1, ~0U, 0);
  if (is_ready) execve(arguments.front(), arguments.data(), environment.data());
  _exit(kExitNotStarted);
}

}  // namespace

Child::Child(EventLoop& loop, const Command& command, OnLine on_line, OnExit on_exit)
    : on_line_(std::move(on_line)), on_exit_(std::move(on_exit)) {
  std::vector<std::string> words = command.arguments;
  words.insert(words.begin(), command.program);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "create a pipe");
  Descriptor reading(ends[0]);
  const Descriptor writing(ends[1]);
  const pid_t parent = getpid();
  process_ = checked(fork(), "start a process");
  if (process_ == 0) become(arguments, command.network_namespace, writing.get(), parent);
  loop.read(std::move(reading), lifetime_.bound([this](std::string_view data) { take(data); }));
}

Child::~Child() {
  if (process_ > 0) reap();
}

void Child::signal(int number) const {
  if (process_ > 0) kill(process_, number);
}

// The signal does nothing to a process that is exiting already.
int Child::reap() {
  signal(SIGKILL);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void Child::take(std::string_view data) {
  if (data.empty()) {
    if (!unfinished_line_.empty()) on_line_(unfinished_line_);
    const OnExit on_exit = std::move(on_exit_);
    return on_exit(reap());
  }
  for (std::size_t end = data.find('\n'); end != std::string_view::npos; end = data.find('\n')) {
    on_line_(std::exchange(unfinished_line_, {}).append(data.substr(0, end)));
    data.remove_prefix(end + 1);
  }
  unfinished_line_ += data;
}

}  // namespace raftsim::twin
