"""Choose the reference model against which likelihoods are compared."""

from dataclasses import replace

from codelantern.components.models.backend import Backend, abilities
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.errors import ConfigError

#: It is not in the experiment's preset, since checking that would ask the hub even for a server.
DEFAULT_REFERENCE = ("HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2")


def is_unnamed(model: Backend) -> bool:
    """Return whether an experiment chose the model's preset, and nobody gave it a name."""
    return isinstance(model, HuggingFace) and model.name is None


def choose_reference(
    model: Backend, reference: Backend | None, has_shipped_controls: bool
) -> Backend | None:
    """Return the reference model that was named, or else a small general one, or None.

    Against controls of the same origin as the benchmark, any reference gives a valid test. The
    shipped controls are model-written, and a reference that favours such text would make the
    benchmark look seen. So with those there is no default.
    """
    if reference is None or not abilities(model).scores:
        return None
    if isinstance(reference, HuggingFace):
        reference = replace(reference, infill=None)  # the `infill` slot describes the other model
        if is_unnamed(reference):
            if has_shipped_controls:
                return None
            name, revision = DEFAULT_REFERENCE
            reference = replace(reference, name=name, revision=revision)
    if not abilities(reference).scores:
        raise ConfigError("The reference model gives no log-probabilities. Choose another.")
    is_the_model = reference.identity()["revision"] == model.identity()["revision"]
    return None if is_the_model and isinstance(model, HuggingFace) else reference
