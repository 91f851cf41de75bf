# Settings shared by every target of the project.
add_library(raftsim_settings INTERFACE)
target_include_directories(raftsim_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(raftsim_settings SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_compile_options(raftsim_settings INTERFACE
  -Wall -Wextra -Wconversion
  # Designated initialisers leave out the fields whose defaults are right.
  -Wno-missing-field-initializers
  # g++ 12 reports an impossible overlap in plain std::string concatenation (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # Fused multiply-add would make results depend on the processor.
  -ffp-contract=off
  # Vector loads of fields that were just stored one by one stall the processor, on every message.
  -fno-tree-vectorize
  -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
  $<$<BOOL:${RAFTSIM_WERROR}>:-Werror>)
if(RAFTSIM_SANITIZE)
  target_compile_options(raftsim_settings INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_definitions(raftsim_settings INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(raftsim_settings INTERFACE -fsanitize=address,undefined)
endif()

# Parsing these is most of the cost of compiling a file.
set(common_source ${PROJECT_BINARY_DIR}/generated/common_headers.cc)
file(CONFIGURE OUTPUT ${common_source} CONTENT "")
add_library(raftsim_common_headers OBJECT ${common_source})
target_link_libraries(raftsim_common_headers PRIVATE raftsim_settings fmt::fmt)
target_precompile_headers(raftsim_common_headers PRIVATE
  <algorithm> <bitset> <chrono> <deque> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string>
  <variant> <vector> <absl/container/btree_map.h> <absl/container/inlined_vector.h> <absl/status/status.h>
  <absl/strings/str_split.h> <absl/time/time.h> <fmt/format.h>)

# One folder, one library: raftsim_module(model/raft USES ...) makes raftsim::model_raft.
function(raftsim_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;SOURCES")
  string(REPLACE "/" "_" name ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(raftsim_${name} STATIC ${sources} ${module_SOURCES})
  add_library(raftsim::${name} ALIAS raftsim_${name})
  target_link_libraries(raftsim_${name} PUBLIC raftsim_settings ${module_USES})
  target_precompile_headers(raftsim_${name} REUSE_FROM raftsim_common_headers)
endfunction()

# Compiles one .proto file into raftsim::schema_<its name>. Generated code is not held to our warnings.
function(raftsim_schema proto)
  cmake_parse_arguments(PARSE_ARGV 1 schema "" "" "USES")
  get_filename_component(name ${proto} NAME_WE)
  string(REGEX REPLACE "\\.proto$" "" stem ${PROJECT_BINARY_DIR}/generated/${proto})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${PROJECT_BINARY_DIR}/generated ${PROJECT_SOURCE_DIR}/${proto}
    DEPENDS ${PROJECT_SOURCE_DIR}/${proto})
  add_library(raftsim_schema_${name} STATIC ${stem}.pb.cc)
  add_library(raftsim::schema_${name} ALIAS raftsim_schema_${name})
  target_include_directories(raftsim_schema_${name} SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(raftsim_schema_${name} PUBLIC protobuf::libprotobuf ${schema_USES})
  target_compile_options(raftsim_schema_${name} PRIVATE -O1)
endfunction()

# In an optimised build, makes these files of a module one unit, so that the path of a message can be inlined.
function(raftsim_compile_together folder)
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    string(REPLACE "/" "_" name ${folder})
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
    set_target_properties(raftsim_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP together)
  endif()
endfunction()
