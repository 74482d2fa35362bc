GRAPH ?=
MODEL ?= gcn
ARGS ?=
WORKERS ?= 2
PORT ?= 8228
LOG_DIR ?= build/msrun
GRAPH_ARGUMENT = $(if $(GRAPH),"$(GRAPH)")

.PHONY: demo train edge-mlp distributed

demo: build ## Max-aggregate a small real graph's neighbours, or GRAPH=path.npz's, and check against NumPy
	@$(PYTHON) -m examples.demo $(GRAPH_ARGUMENT) $(ARGS)

train: build ## Train MODEL=gcn|gat|sage on that graph, or on GRAPH=path.npz (options: ARGS=--help)
	@$(PYTHON) -m examples.train $(GRAPH_ARGUMENT) --model $(MODEL) $(ARGS)

edge-mlp: build ## Run an edge-MLP block with stock operators and with ours, and compare results, gradients and time
	@$(PYTHON) -m examples.edge_mlp $(GRAPH_ARGUMENT) $(ARGS)

distributed: build ## Train a GCN on a graph split over 2 workers, with msrun on loopback
	GLOG_v=3 msrun --worker_num=$(WORKERS) --local_worker_num=$(WORKERS) \
	  --master_addr=127.0.0.1 --master_port=$(PORT) --join=True --tail_worker_log=0 --cluster_time_out=120 \
	  --log_dir="$(LOG_DIR)" python -m examples.distributed $(GRAPH_ARGUMENT) $(ARGS)
