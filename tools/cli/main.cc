#include <unistd.h>

#include <csignal>
#include <iostream>

#include "tools/cli/command_line.h"
#include "tools/cli/output_file.h"

namespace {

extern "C" void clean_up_and_die(int signal) {
  raftsim::cli::remove_unfinished_files();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace

int main(int argc, char** argv) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ})
    static_cast<void>(std::signal(signal, clean_up_and_die));
  return static_cast<int>(
      raftsim::cli::execute({argv + 1, argv + argc}, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1}));
}
