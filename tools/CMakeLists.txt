raftsim_module(tools/raft_replay USES raftsim::model_raft nlohmann_json::nlohmann_json)
add_executable(raft-replay raft_replay/main.cc)
target_link_libraries(raft-replay PRIVATE raftsim::tools_raft_replay)
