"""Rebuilds the coreference network: `python -m training.coreference CORPORA`."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # the export imports onnxruntime by itself
