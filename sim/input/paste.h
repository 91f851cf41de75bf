#pragma once

#include <span>
#include <string>
#include <string_view>

namespace raftsim::input {

// Undoes what a web page, a chat or a terminal does to a pasted document: odd line ends and spaces, code
// fences, and a title or prompt above it. Lines keep their numbers. A line that begins with something
// like one of `keys` is never taken for a title, so that a forgotten colon is an error rather than a loss.
std::string tidy_paste(std::string_view text, std::span<const std::string_view> keys);

}  // namespace raftsim::input
