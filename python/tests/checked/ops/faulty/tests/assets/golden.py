__golden__ = {
    "kernel": {
        **dict.fromkeys(["misses_golden", "gives_nan", "has_two_faults", "reads_doubles_as_floats"], "copy_golden"),
        **dict.fromkeys(["uses_first_rows_maximum", "uses_maximum_of_three"], "below_maximum_golden"),
    }
}


def copy_golden(x, **kwargs):
    return x


def below_maximum_golden(x, **kwargs):
    return x - x.max(axis=-1, keepdims=True)
