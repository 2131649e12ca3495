"""The catalogue of models, their fetching and conversion, and inference on them."""

import os

# onnxruntime reports usage to its makers unless this is set before it starts.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
