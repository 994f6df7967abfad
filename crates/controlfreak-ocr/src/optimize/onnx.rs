//! The parts of the ONNX format that the recogniser uses. Decoding drops any others.

use prost::Message;

pub(super) const FLOAT: i32 = 1;
pub(super) const UINT8: i32 = 2;
pub(super) const INT8: i32 = 3;

#[derive(Message)]
pub(super) struct Model {
    #[prost(int64, tag = 1)]
    ir_version: i64,
    #[prost(message, required, tag = 7)]
    pub graph: Graph,
    #[prost(bytes, repeated, tag = 8)]
    opset_import: Vec<Vec<u8>>,
    #[prost(bytes, repeated, tag = 14)]
    metadata_props: Vec<Vec<u8>>,
}

/// Without the recorded shapes of its values, which hold for one height of input only.
#[derive(Message)]
pub(super) struct Graph {
    #[prost(message, repeated, tag = 1)]
    pub node: Vec<Node>,
    #[prost(message, repeated, tag = 5)]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = 11)]
    input: Vec<Value>,
    #[prost(message, repeated, tag = 12)]
    output: Vec<Value>,
}

#[derive(Message)]
struct Value {
    #[prost(string, tag = 1)]
    name: String,
}

#[derive(Message)]
pub(super) struct Node {
    #[prost(string, repeated, tag = 1)]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    pub output: Vec<String>,
    #[prost(string, tag = 4)]
    pub op_type: String,
    #[prost(message, repeated, tag = 5)]
    pub attribute: Vec<Attribute>,
}

#[derive(Message)]
pub(super) struct Attribute {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(float, optional, tag = 2)]
    pub f: Option<f32>,
    #[prost(int64, optional, tag = 3)]
    pub i: Option<i64>,
    #[prost(bytes, optional, tag = 4)]
    pub s: Option<Vec<u8>>,
    #[prost(int64, repeated, packed = "false", tag = 8)]
    pub ints: Vec<i64>,
    #[prost(int32, tag = 20)]
    pub r#type: i32,
}

#[derive(Message)]
pub(super) struct Tensor {
    #[prost(uint64, repeated, packed = "false", tag = 1)]
    pub dims: Vec<u64>,
    #[prost(int32, tag = 2)]
    pub data_type: i32,
    #[prost(string, tag = 8)]
    pub name: String,
    #[prost(bytes, tag = 9)]
    pub raw_data: Vec<u8>,
}

impl Node {
    pub(super) fn new(op_type: &str, input: &[&str], output: &[&str]) -> Self {
        let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        Self {
            input: names(input),
            output: names(output),
            op_type: op_type.into(),
            attribute: vec![],
        }
    }
}

impl Attribute {
    pub(super) fn integer(name: &str, value: i64) -> Self {
        const INT: i32 = 2;
        Self { name: name.into(), i: Some(value), r#type: INT, ..Self::default() }
    }
}
