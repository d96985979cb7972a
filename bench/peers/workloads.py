"""The fixed rows of the comparison."""

from .cases import Case, Invert, Linspace, Repeat, Reshape, Scatter

WORKLOADS: dict[str, Case] = {
    "scatter/topk": Scatter((4096, 4096), (4096, 1024), 1, "distinct"),
    "scatter/routing": Scatter((65536, 64), (65536, 8), -1, "distinct"),
    "scatter/unpool": Scatter((512, 12544), (512, 3136), 1, "windows"),
    "scatter/rowmax": Scatter((2048, 2048), (2048, 2048), 1, "uniform", "max"),
    "scatter/columns": Scatter((2048, 2048), (2048, 2048), 0, "distinct"),
    "scatter/graph": Scatter((50000, 64), (400000, 64), 0, "row-constant", "add"),
    "scatter/half": Scatter((32, 1024, 128), (32, 256, 128), 1, "distinct", "add", "float16", "int32"),
    "scatter/histogram": Scatter((2**16,), (2**23,), 0, "uniform", "add"),
    "scatter/table": Scatter((2**24,), (2**22,), 0, "uniform", "add"),
    "repeat/kv-heads": Repeat((1, 8, 4096, 128), 1, 4, dtype="float16"),
    "repeat/rotary": Repeat((4096, 1024), -1, 2),
    "repeat/pixels": Repeat((1080, 1920, 3), 1, 2, dtype="uint8"),
    "repeat/row-ids": Repeat((2**20,), 0, 8, "uniform", "int64"),
    "repeat/frames": Repeat((16384, 256), 0, 8, "uniform"),
    "repeat/columns": Repeat((1024, 1024), 1, 8, "uniform"),
    "reshape/2to3": Reshape(2**21, (100003, 60000), (100003, 300, -1), "sorted"),
    "reshape/3to2": Reshape(2**21, (1000, 3000, 700), (7000, -1)),
    "reshape/huge": Reshape(2**20, (30011, 40009, 50021, 60013), (60013, 50021, 40009, 30011)),
    "reshape/int32": Reshape(100000, (6000, 7000), (1400, -1), dtype="int32"),
    "invert/64k": Invert(2**16, "int32"),
    "invert/1m": Invert(2**20, "int32"),
    "invert/16m": Invert(2**24, "int32"),
    "invert/16m-int64": Invert(2**24),
    "linspace/100k": Linspace(100000),
    "linspace/16m": Linspace(2**24),
    "linspace/4m-double": Linspace(2**22, "float64"),
}
