raftsim_module(model/base USES fmt::fmt)
raftsim_module(model/raft USES raftsim::model_base absl::inlined_vector)
