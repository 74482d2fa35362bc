def pytest_ignore_collect(collection_path, config):
    """These folders need the model's NPU, which only `-p on_model` provides."""
    return (collection_path.name in ("glue", "faults") and not config.pluginmanager.has_plugin("on_model")) or None
