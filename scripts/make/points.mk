.PHONY: point-clouds

point-clouds: build ## Train EdgeConv with knn_graph and fps to tell generated shapes apart (options: ARGS=--help)
	@$(PYTHON) -m examples.point_clouds $(ARGS)
