"""Times aicpu beside PyTorch, ONNX Runtime, TensorFlow and NumPy. Run it through bench/compare."""
