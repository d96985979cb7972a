// Every kind of bad input, with its message.
#include "support/generators.h"
#include "support/harness.h"

namespace aicpu::test {
namespace {

Value Floats(const Dims& dims) { return {DT_FLOAT, dims}; }
Value Longs(const std::vector<int64_t>& elements) { return Ints(DT_INT64, elements); }

// What all ops check, seen through one of them.
class SharedErrors : public testing::Test {
 protected:
  void Expect(const std::string& message) { EXPECT_EQ(call_.Refusal(), "ScatterElements: " + message); }
  static void SetDims(const Tensor& tensor, const Dims& dims) { tensor.GetTensorShape()->SetDimSizes(dims); }

  const Case valid_{ops::kScatterElements, {Floats({2, 4}), Value(DT_INT32, {1, 4}), Floats({1, 4})}};
  Prepared call_{valid_, {Floats({2, 4})}};
  Tensor& data_ = call_.input(0);
  Tensor& y_ = call_.output(0);
};

TEST_F(SharedErrors, TensorCounts) {
  ExpectRefusal({valid_.op, {Floats({1}), Longs({0})}}, {Floats({1})},
                "needs 3 inputs (data, indices, updates), but has 2");
  ExpectRefusal(valid_, {}, "needs 1 output (y), but has 0");
  ExpectRefusal(valid_, {Floats({2, 4}), Floats({1})}, "needs 1 output (y), but has 2");
  call_.node().AddInputs();
  EXPECT_EQ(call_.Run(), KERNEL_STATUS_OK) << "an extra input is ignored";
}

TEST_F(SharedErrors, Dims) {
  SetDims(data_, Dims(33, 1));
  Expect("data has rank 33, above the limit of 32");
  SetDims(data_, Dims(10000, 1));
  Expect("data has rank 10000, above the limit of 32");
  SetDims(data_, {INT64_MAX, 4});
  Expect("data has shape [9223372036854775807, 4], whose size in elements overflows int64");
  SetDims(data_, {int64_t{1} << 60, 4});
  Expect("data has shape [1152921504606846976, 4], whose size in bytes overflows int64");
  SetDims(data_, {-1, 4});
  Expect("data has shape [-1, 4], but an input's dims must be known to run");
  SetDims(data_, {-3, 4});
  Expect("data has shape [-3, 4], but a dim must be at least 0, or -1 if unknown");
}

TEST_F(SharedErrors, Buffers) {
  data_.SetDataSize(31);
  Expect("data has a data size of 31 bytes, but its shape [2, 4] needs 32");
  data_.SetDataSize(0);
  EXPECT_EQ(call_.Run(), KERNEL_STATUS_OK) << "0 means not stated";
  y_.SetDataSize(4);
  Expect("y has a data size of 4 bytes, but its shape [2, 4] needs 32");
  data_.SetData(call_.buffer(0).data() + 1);
  Expect("data has data that is not aligned to 4 bytes, as float32 must be");
  data_.SetData(nullptr);
  Expect("data has null data, but its shape [2, 4] is not empty");
}

TEST_F(SharedErrors, Overlap) {
  y_.SetData(call_.buffer(0).data() + 28);
  Expect("y overlaps data in memory, but is not exactly it");
  y_.SetData(call_.buffer(2).data() - 28);
  Expect("y overlaps updates in memory");

  const Prepared invert({ops::kInvertPermutation, {Longs({0})}}, {Longs({0})});
  invert.output(0).SetData(invert.input(0).GetData());
  EXPECT_EQ(invert.Refusal(), "InvertPermutation: y overlaps x in memory");

  const Value row(DT_INT64, {1, 1});
  const Prepared reshape({ops::kSparseReshape, {row, Longs({1}), Longs({1})}}, {row, Longs({0})});
  reshape.output(1).SetData(reshape.output(0).GetData());
  EXPECT_EQ(reshape.Refusal(), "SparseReshape: y_shape overlaps y_indices in memory");
}

TEST_F(SharedErrors, Outputs) {
  SetDims(y_, {4, 2});
  Expect("y has shape [4, 2], but the result has shape [2, 4]");
  SetDims(y_, {-1, 3});
  Expect("y has shape [-1, 3], but the result has shape [2, 4]");
  SetDims(y_, {-1, 4});
  y_.SetDataSize(0);
  Expect("y has unknown dims and a data size of 0 bytes, but the result, of shape [2, 4], needs 32");
  y_.SetDataType(DT_INT32);
  Expect("y has dtype int32, but must be float32");
}

TEST_F(SharedErrors, AttributeKinds) {
  NodeDefBuilder builder(&call_.node(), "node", valid_.op);
  builder.Attr("reduction", true);
  Expect("attribute reduction is a bool, but must be a string");
  builder.Attr("axis", 0.5);
  Expect("attribute axis is a float, but must be an int");

  const int32_t one = 1;
  int32_t y = 0;
  EXPECT_EQ(RunOp(ops::kRepeatInterleave, {{&one, {}}, {&one, {}}}, {{&y, {1}}}, {{"axis", {1, 2}}}),
            KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "RepeatInterleave: attribute axis is a list of ints, but must be an int");
}

TEST(ScatterErrors, Structure) {
  const auto expect = [](const Value& data, const Value& indices, const Value& updates, int64_t axis,
                         const char* reduction, const std::string& message) {
    ExpectRefusal({ops::kScatterElements, {data, indices, updates}, axis, reduction}, {data}, message);
  };
  const Value one = Floats({1}), index = Longs({0}), complex(DT_COMPLEX64, {1}), nibbles(DT_FLOAT4_E2M1, {1});
  expect(one, index, one, 0, "sum", R"(reduction = "sum", but must be "none", "add", "mul", "min", "max" or "mean")");
  expect(one, index, one, 0, "%s%n", R"(reduction = "%s%n", but must be "none", "add", "mul", "min", "max" or "mean")");
  expect(complex, index, complex, 0, "max",
         "data has dtype complex64, but with reduction \"max\" it must be float32, float16, int8, int32, uint8, int16, "
         "uint16, uint32, int64, uint64, float64, bool or bfloat16");
  EXPECT_EQ(Prepared({ops::kScatterElements, {nibbles, index, nibbles}}, {nibbles}).Run(), KERNEL_STATUS_PARAM_INVALID);
  expect(one, one, one, 0, "none",
         "indices has dtype float32, but must be int8, int32, uint8, int16, uint16, uint32, int64 or uint64");
  expect(one, index, index, 0, "none", "updates has dtype int64, but must be float32, as data is");
  expect(one, index, one, 1, "none", "axis = 1 is outside [-1, 0], the axes of data");
  expect(one, index, one, INT64_MIN, "none", "axis = -9223372036854775808 is outside [-1, 0], the axes of data");
  expect(Floats({1, 1}), index, one, 0, "none", "indices has shape [1], but must have rank 2");
  expect(one, index, Floats({1, 1}), 0, "none", "updates has shape [1, 1], but must have rank 1");
  expect(one, Longs({0, 0}), Floats({}), 0, "none",
         "indices has shape [2], but in dim 0 it must be no larger than updates, which has shape []");
  expect(
      complex, index, complex, 0, "mean",
      "data has dtype complex64, but with reduction \"mean\" it must be float32, float16, int8, int32, uint8, int16, "
      "uint16, uint32, int64, uint64, float64 or bfloat16");
  expect(Floats({1, 1}), Value(DT_INT32, {1, 2}), Floats({1, 2}), 0, "none",
         "indices has shape [1, 2], but in dim 1 it must be no larger than data, which has shape [1, 1]");
  expect(one, Longs({9, 9}), one, 0, "none",
         "indices has shape [2], but in dim 0 it must be no larger than updates, which has shape [1]");
}

TEST(ScatterErrors, Indices) {
  const auto expect = [](int64_t length, int64_t index, const std::string& message) {
    ExpectRefusal({ops::kScatterElements, {Floats({length}), Longs({index}), Floats({1})}}, {Floats({length})},
                  message);
  };
  expect(4, 4294967297, "indices[0] = 4294967297 is outside [-4, 3], the range of axis 0");
  expect(4, -5, "indices[0] = -5 is outside [-4, 3], the range of axis 0");
  expect(40, INT64_MIN, "indices[0] = -9223372036854775808 is outside [-40, 39], the range of axis 0");
  expect(0, 0, "indices[0] = 0 is outside axis 0, which is empty");
}

TEST(ScatterErrors, AnUnsignedIndexIsNeverNegative) {
  for (const auto& [dtype, text] : {std::pair{DT_UINT8, "255"},
                                    {DT_UINT16, "65535"},
                                    {DT_UINT32, "4294967295"},
                                    {DT_UINT64, "18446744073709551615"}}) {
    ExpectRefusal({ops::kScatterElements, {Floats({4}), Ints(dtype, {0, -1}), Floats({2})}}, {Floats({4})},
                  std::string("indices[1] = ") + text + " is outside [-4, 3], the range of axis 0");
  }
}

TEST(RepeatErrors, All) {
  const auto expect = [](const Value& x, const Value& repeats, std::optional<int64_t> axis,
                         const std::string& message) {
    ExpectRefusal({ops::kRepeatInterleave, {x, repeats}, axis}, {Floats({2})}, message);
  };
  const Value x = Floats({3});
  expect(x, Longs({INT64_MAX, INT64_MAX, 4}), 0,
         "repeats[1] = 9223372036854775807 makes the sum of the counts overflow int64");
  expect(x, Longs({-2, 1, 3}), 0, "repeats[0] = -2, but a count must be at least 0");
  expect(Floats({0}), Ints(DT_INT32, {-1}, Dims{}), 0, "repeats = -1, but a count must be at least 0");
  expect(x, Longs({INT64_MAX}), 0, "repeats[0] = 9223372036854775807 times 3 slices overflows int64");
  expect(x, Longs({1, 1}), 0, "repeats has 2 counts, but must have 1, or one for each of the 3 slices along axis 0");
  expect(x, Longs({}), {}, "repeats has 0 counts, but must have 1, or one for each of the 3 elements of x");
  expect(x, Value(DT_INT32, {1, 1}), 0, "repeats has shape [1, 1], but must have rank 0 or 1");
  expect(x, x, 0, "repeats has dtype float32, but must be int32 or int64");
  expect(x, Longs({1}), -2, "axis = -2 is outside [-1, 0], the axes of x");
  expect(Floats({}), Longs({2}), 0, "axis = 0 is given, but x has rank 0 and so no axes");
  expect(x, Longs({1}), 0, "y has shape [2], but the result has shape [3]");
  // A fault of structure is named before a fault of value.
  expect(Floats({3, 1}), Longs({-1}), 0, "y has shape [2], but the result has shape [-1, 1]");
}

TEST(ReshapeErrors, Values) {
  const auto expect = [](DataType dtype, const Dims& row, const Dims& shape, const Dims& new_shape,
                         const std::string& message) {
    const Value to = Longs(new_shape);
    ExpectRefusal(
        {ops::kSparseReshape, {Ints(dtype, row, Dims{1, static_cast<int64_t>(row.size())}), Longs(shape), to}},
        {Value(dtype, {1, to.size()}), to}, message);
  };
  expect(DT_INT64, {0, 0}, {0, 4}, {4, 0}, "indices[0, 0] = 0 is outside [0, 0), the range of shape[0]");
  expect(DT_INT64, {0, 4}, {2, 3}, {3, 2}, "indices[0, 1] = 4 is outside [0, 3), the range of shape[1]");
  expect(DT_INT64, {0, -1}, {2, 3}, {2, 3}, "indices[0, 1] = -1 is outside [0, 3), the range of shape[1]");
  expect(DT_INT64, {0}, {-1}, {1}, "shape[0] = -1, but a dim must be at least 0");
  expect(DT_INT64, {0}, {6}, {-2, -3}, "new_shape[0] = -2, but a dim must be at least 0, or -1 to infer it");
  expect(DT_INT64, {0}, {6}, {-1, -1},
         "new_shape[1] = -1, but new_shape[0] = -1 too, and only one dim can be inferred");
  expect(DT_INT64, {0}, {0}, {-1, 0}, "new_shape = [-1, 0] has a -1 beside a 0, so the -1 cannot be inferred");
  expect(DT_INT64, {0}, {6}, {4, -1},
         "new_shape = [4, -1] cannot be inferred: 4 does not divide 6, the dense size of shape");
  expect(DT_INT64, {0}, {6}, {7}, "new_shape = [7] has a dense size of 7, but that of shape is 6");
  expect(DT_INT64, {0, 0}, {INT64_MAX, 2}, {-1},
         "shape = [9223372036854775807, 2] has a dense size that overflows int64");
  expect(DT_INT64, {0}, {6}, {INT64_MAX, 2},
         "new_shape = [9223372036854775807, 2] has a dense size that overflows int64");
  expect(DT_INT32, {69999, 0}, {70000, 70000}, {-1},
         "y_indices[0, 0] = 4899930000 does not fit in int32, the dtype of indices");
  ExpectRefusal({ops::kSparseReshape, {Value(DT_INT64, {0, 2}), Ints(DT_INT32, {70000, 70000}), Longs({-1})}},
                {Value(DT_INT64, {0, 1}), Value(DT_INT32, {1})},
                "y_shape[0] = 4900000000 does not fit in int32, the dtype of shape");
}

TEST(ReshapeErrors, Structure) {
  const Value row(DT_INT64, {1, 1}), one = Longs({1});
  ExpectRefusal({ops::kSparseReshape, {one, one, one}}, {row, one}, "indices has shape [1], but must have rank 2");
  ExpectRefusal({ops::kSparseReshape, {row, one, row}}, {row, one}, "new_shape has shape [1, 1], but must have rank 1");
  ExpectRefusal({ops::kSparseReshape, {row, Floats({1}), one}}, {row, one},
                "shape has dtype float32, but must be int32 or int64");
  ExpectRefusal({ops::kSparseReshape, {row, Longs({1, 1}), one}}, {row, one},
                "indices has shape [1, 1], but must have 2 columns, one for each entry of shape");
}

TEST(InvertErrors, All) {
  const auto expect = [](const Value& x, const std::string& message) {
    ExpectRefusal({ops::kInvertPermutation, {x}}, {x}, message);
  };
  expect(Longs({1, 1, 0}), "x[1] = 1 repeats x[0], but a permutation holds each value once");
  expect(Longs({0, 3, 0}), "x[1] = 3 is outside [0, 2], the range of a permutation of this length");
  expect(Longs({-1}), "x[0] = -1 is outside [0, 0], the range of a permutation of this length");
  expect(Floats({1}), "x has dtype float32, but must be int32 or int64");
  expect(Value(DT_INT32, {}), "x has shape [], but must have rank 1");

  Value x(DT_INT32, {100000});
  for (int64_t i = 0; i < x.size(); ++i) x.SetInt(i, i == 99999 ? 5 : i);
  expect(x, "x[99999] = 5 repeats x[5], but a permutation holds each value once");
}

TEST(LinSpaceErrors, All) {
  const auto expect = [](const Value& start, const Value& stop, const Value& num, const std::string& message) {
    ExpectRefusal({ops::kLinSpace, {start, stop, num}}, {Floats({2})}, message);
  };
  const Value end = Floats({}), two = Longs({2}), truth(DT_BOOL, {});
  expect(end, end, Longs({0}), "num[0] = 0, but must be at least 1");
  expect(end, end, Longs({INT64_MAX}), "output has shape [2], but the result has shape [9223372036854775807]");
  expect(end, end, end, "num has dtype float32, but must be int32 or int64");
  expect(end, two, two, "stop has dtype int64, but must be float32, as start is");
  expect(Floats({2}), end, two, "start has shape [2], but must have shape [] or [1]");
  expect(end, Floats({1, 1}), two, "stop has shape [1, 1], but must have shape [] or [1]");
  expect(
      truth, truth, two,
      "start has dtype bool, but must be float32, float16, int8, int32, uint8, int16, uint16, uint32, int64, uint64, "
      "float64 or bfloat16");
}

}  // namespace
}  // namespace aicpu::test
