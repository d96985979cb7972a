"""ONNX's own node tests of ScatterElements."""

import importlib

import pytest
from support import assert_same

import aicpu

onnx = pytest.importorskip("onnx")

# Importing one op's module records its cases; collect_testcases would generate those of every op.
importlib.import_module("onnx.backend.test.case.node.scatterelements")
CASES = [case for case in onnx.backend.test.case.node._NodeTestCases if case.name.startswith("test_scatter_elements")]


def test_the_cases_are_found():
    assert len(CASES) >= 6


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_node(case):
    (node,) = case.model.graph.node
    attributes = {each.name: each.s.decode() if each.name == "reduction" else each.i for each in node.attribute}
    ((inputs, (expected,)),) = case.data_sets
    assert_same(aicpu.scatter_elements(*inputs, **attributes), expected)
