.PHONY: sampled-sage sampled-sage-distributed

sampled-sage: build ## Train GraphSAGE on sampled neighbourhoods of a small graph, or GRAPH=path.npz's (ARGS=--help)
	@$(PYTHON) -m examples.sampled_sage $(GRAPH_ARGUMENT) $(ARGS)

sampled-sage-distributed: build ## The same on 2 workers that share the batches, with msrun on loopback
	GLOG_v=3 msrun --worker_num=$(WORKERS) --local_worker_num=$(WORKERS) \
	  --master_addr=127.0.0.1 --master_port=$(PORT) --join=True --tail_worker_log=0 --cluster_time_out=120 \
	  --log_dir="$(LOG_DIR)" python -m examples.sampled_sage $(GRAPH_ARGUMENT) $(ARGS)
