__golden__ = {"kernel": dict.fromkeys(["misses_golden", "gives_nan", "has_two_faults"], "copy_golden")}


def copy_golden(x, **kwargs):
    return x
