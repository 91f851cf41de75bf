raftsim_module(model/base USES fmt::fmt)
raftsim_module(model/raft USES raftsim::model_base absl::inlined_vector)
# As one unit, the steps of a message can be inlined into each other.
set_target_properties(raftsim_model_raft PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
raftsim_module(model/etcd USES raftsim::model_raft absl::time Boost::headers OpenSSL::Crypto)
raftsim_module(model/platform USES raftsim::model_etcd)
