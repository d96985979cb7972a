"""Times aicpu beside PyTorch, ONNX Runtime, TensorFlow, NumPy, JAX and Numba. Run it through bench/compare."""
