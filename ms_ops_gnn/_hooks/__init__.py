"""Every change that this package makes to MindSpore's behaviour. docs/mindspore.md says why, and when."""
