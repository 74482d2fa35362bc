.PHONY: graph-batches potential

graph-batches: build ## Train GIN on padded mini-batches of generated small graphs (options: ARGS=--help)
	@$(PYTHON) -m examples.graph_batches $(ARGS)

potential: build ## Train a potential on the energies and forces of generated periodic cells (options: ARGS=--help)
	@$(PYTHON) -m examples.potential $(ARGS)
