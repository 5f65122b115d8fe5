import pytest
import torch

from codelantern.components.models.hf import kernels


@pytest.mark.parametrize("maker", ["AuthenticAMD", "GenuineIntel"])
def test_the_other_kernel_multiplies_alike(monkeypatch, maker):
    monkeypatch.setattr(kernels.Path, "read_text", lambda path: maker)
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(400, 300), torch.nn.Linear(300, 2))
    model.device = torch.device("cpu")
    model.dtype = torch.float32
    rows = torch.randn(2, 5, 400)
    with torch.inference_mode():
        before = model(rows)
        kernels.speed_up(model)
        torch.testing.assert_close(model(rows), before)
    swapped = [type(layer) is not torch.nn.Linear for layer in model]
    assert swapped == [torch.backends.mkldnn.is_available(), False]


@pytest.mark.parametrize(
    ("published", "scale", "is_compact"),
    [
        (torch.bfloat16, 1, True),
        (torch.float16, 1, True),
        (torch.float32, 1, False),
        (torch.bfloat16, 1e-4, False),
        (torch.bfloat16, 1e7, False),
    ],
)
def test_weights_are_packed_in_16_bits_only_where_no_precision_is_lost(
    monkeypatch, published, scale, is_compact
):
    monkeypatch.setattr(kernels.Path, "read_text", lambda path: "AuthenticAMD")
    torch.manual_seed(0)
    layer = torch.nn.Linear(400, 300).requires_grad_(False)
    layer.weight.copy_((layer.weight * scale).to(published))
    layer.device = torch.device("cpu")
    layer.dtype = torch.float32
    rows = torch.randn(2, 5, 400) / scale
    exact = rows.double() @ layer.weight.double().T + layer.bias
    kernels.speed_up(layer)
    assert (layer(rows) - exact).abs().max() < 5e-6
    is_available = "fbgemm" in torch.backends.quantized.supported_engines
    assert isinstance(layer, kernels._CompactLinear) == (is_compact and is_available)
