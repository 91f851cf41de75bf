raftsim_module(model/base USES fmt::fmt)
raftsim_module(model/raft USES raftsim::model_base absl::inlined_vector)
raftsim_module(model/etcd USES raftsim::model_raft absl::time Boost::headers OpenSSL::Crypto)
raftsim_module(model/platform USES raftsim::model_etcd)
