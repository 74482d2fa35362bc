def pytest_ignore_collect(collection_path, config):
    """These folders need the model's NPU, which only on_backend.py provides."""
    on_backend = config.pluginmanager.has_plugin("backend_plugin")
    return (collection_path.name in ("glue", "faults") and not on_backend) or None
