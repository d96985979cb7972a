"""Times whole steps of PyTorch models, with and without aicpu.torch."""
