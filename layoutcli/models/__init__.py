"""Model cards, weights and inference. The only user of onnxruntime."""
