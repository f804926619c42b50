"""The trained model as the two files that are shipped."""

import numpy as np

from fabula.models import event_encoder, heads, manifest
from fabula.models.fetching import WEIGHTS
from training import encoder


def save_encoder(model):
    tuned = {
        name.removeprefix("base."): values.detach().numpy()
        for name, values in model.named_parameters()
        if name.startswith(("base.encoder.", "kinds."))
    }
    graph = encoder.build(tuned, event_encoder.DEPTHS, model.frozen)
    (WEIGHTS / event_encoder.GRAPH).write_bytes(graph.SerializeToString())
    manifest.update()


def head_weights(model):
    """With the outputs that only taught the encoder, which calibration may draw on."""
    found = {"meaning": model.meaning.weight.T}
    for name, head in model.heads.items():
        found |= {f"{name}.roles": head.roles.weight.T, f"{name}.shifts": head.roles.bias}
        found |= {f"{name}.codes": head.codes.weight}
    for output, labels in model.labels.items():
        found |= {f"{output}.labels": labels.weight.T, f"{output}.biases": labels.bias}
    return {name: values.detach().numpy() for name, values in found.items()}


def save_heads(weights):
    halved = {name: np.asarray(values, np.float16) for name, values in weights.items()}
    np.savez_compressed(WEIGHTS / heads.FILE, **halved)
    manifest.update()
    heads.load.cache_clear()
