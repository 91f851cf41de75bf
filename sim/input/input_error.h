#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace raftsim::input {

// Where in the user's input something stands. Lines and columns count from 1; 0 means "no line".
struct Place {
  std::shared_ptr<const std::string> source;
  int line = 0;
  int column = 0;
};

Place whole(std::string source);
std::string to_string(const Place& place);

// A mistake that the user can mend. The program exits with 2.
class InputError : public std::runtime_error {
 public:
  InputError(const Place& place, std::string_view problem);
};

// The name that `written` is most likely a slip for, or an empty one.
std::string_view closest_name(std::string_view written, std::span<const std::string_view> known);

// "unknown key 'memebers'; did you mean 'members'?", or the list of choices where none is close.
[[noreturn]] void reject_unknown(const Place& place, std::string_view kind, std::string_view written,
                                 std::span<const std::string_view> known);

// The user's text, shortened and without control characters, in quotes.
std::string in_quotes(std::string_view text);

}  // namespace raftsim::input
