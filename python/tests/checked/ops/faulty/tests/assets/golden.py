__golden__ = {"kernel": {"misses_golden": "copy_golden", "gives_nan": "copy_golden"}}


def copy_golden(x, **kwargs):
    return x
