#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "tools/twin/event_loop.h"

namespace raftsim::twin {

struct Command {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  int network_namespace = -1;  // By default, the caller's.
};

// A process with an empty environment, which outlives neither this object nor the program.
class Child {
 public:
  // Standard output and standard error together, without the line break.
  using OnLine = std::function<void(std::string_view)>;
  // A signal gives 128 plus its number. The callback may destroy the child.
  using OnExit = std::function<void(int code)>;

  Child(EventLoop& loop, const Command& command, OnLine on_line, OnExit on_exit);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void signal(int number) const;

 private:
  void take(std::string_view data);
  int reap();

  OnLine on_line_;
  OnExit on_exit_;
  pid_t process_ = 0;
  std::string unfinished_line_;
  Lifetime lifetime_;
};

}  // namespace raftsim::twin
