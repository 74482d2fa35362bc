MODEL ?= gcn
WORKERS ?= 2
PORT ?= 8228
LOG_DIR ?= build/msrun
ON_GRAPH = $(if $(GRAPH),"$(GRAPH)")

demo: ## Max-aggregate a small real graph's neighbours, or GRAPH=path.npz's, and check against NumPy
train: ## Train MODEL=gcn|gat|sage on that graph
distributed: ## Train a GCN on that graph, split over 2 workers, with msrun on loopback
sampled-sage: ## Train GraphSAGE on sampled neighbourhoods of that graph
sampled-sage-distributed: ## The same on 2 workers that share the batches
link-prediction: ## Train a graph autoencoder to find the links held out of that graph
edge-mlp: ## Compare an edge-MLP block on stock operators and on ours
hetero-graph: ## Train GraphSAGE on a generated graph with types of node and edge
graph-batches: ## Train GIN on padded mini-batches of generated small graphs
potential: ## Train an equivariant potential on generated alloys, and run molecular dynamics with it
point-clouds: ## Train EdgeConv with knn_graph and fps to tell generated shapes apart

.PHONY: demo train distributed sampled-sage sampled-sage-distributed edge-mlp graph-batches potential point-clouds
.PHONY: link-prediction hetero-graph

demo train sampled-sage link-prediction edge-mlp: build
	@$(PYTHON) -m examples.$(subst -,_,$@) $(ON_GRAPH) $(if $(filter train,$@),--model $(MODEL)) $(ARGS)

hetero-graph graph-batches potential point-clouds: build
	@$(PYTHON) -m examples.$(subst -,_,$@) $(ARGS)

distributed sampled-sage-distributed: build
	GLOG_v=3 msrun --worker_num=$(WORKERS) --local_worker_num=$(WORKERS) \
	  --master_addr=127.0.0.1 --master_port=$(PORT) --join=True --tail_worker_log=0 --cluster_time_out=120 \
	  --log_dir="$(LOG_DIR)" python -m examples.$(subst -,_,$(@:-distributed=)) $(ON_GRAPH) $(ARGS)
