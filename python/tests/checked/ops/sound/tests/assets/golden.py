import numpy as np

__golden__ = {
    "kernel": {
        name: f"{name}_golden"
        for name in [
            "scales",
            "scales_by_other_name",
            "adds_all",
            "adds_bias",
            "conjugates",
            "counts_below",
            "clips",
            "halves",
            "sums_along",
            "has_broken_golden",
            "has_flat_golden",
            "writes_its_ref",
        ]
    }
}
__spec__ = {"has_wide_golden": "Wide"}


def scales_golden(x, *, factor, **kwargs):
    assert kwargs["input_dtypes"] == kwargs["output_dtypes"] == ["float32"]
    return x * factor


def scales_by_other_name_golden(x, factor=1, **kwargs):
    return x * factor


def adds_all_golden(xs, **kwargs):
    assert isinstance(xs, list)
    return [sum(xs)]


def adds_bias_golden(x, scale, bias, limit, **kwargs):
    assert scale is None and limit is None
    return x + bias


def conjugates_golden(x, **kwargs):
    return x


def counts_below_golden(x, bounds, **kwargs):
    return (bounds < x[..., None]).sum(axis=-1).astype(x.dtype)


def clips_golden(x, low, high, **kwargs):
    return np.minimum(np.maximum(x, low), high)


def halves_golden(x, **kwargs):
    return (x / 2).astype(x.dtype)


def sums_along_golden(x, axis, scale, **kwargs):
    return x.sum(axis) * scale


def has_broken_golden_golden(x, **kwargs):
    import no_such_module

    return no_such_module.copy(x)


def has_flat_golden_golden(x, **kwargs):
    return x.ravel()


def writes_its_ref_golden(ref, value, **kwargs):
    ref.flat[1] = value.flat[0]
    return [ref]


class Wide:
    def golden(self, x, **kwargs):
        return x.astype(np.float64) * (1 + 1e-7)
