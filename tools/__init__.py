"""Build-time tools. They are not installed with the package."""
