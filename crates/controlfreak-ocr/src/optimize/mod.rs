//! Fits the published recogniser to screen text, in memory, each time that it is loaded.
//!
//! It is made to take lines lower than its usual 48 pixels, and to do its large multiplications in
//! integers. Each nearly halves the time to read a screen.

mod onnx;

use controlfreak_core::{Error, Result};
use prost::Message;

use self::onnx::{Attribute, FLOAT, INT8, Model, Node, Tensor, UINT8};

/// Weights keep seven bits, since eight overflow on processors without VNNI.
const LARGEST_WEIGHT: u8 = 63;

/// In a smaller layer, converting the input costs more than integers save.
const FEWEST_WEIGHTS: usize = 18_000;

pub(crate) fn recognizer(published: Vec<u8>) -> Result<Vec<u8>> {
    let mut model =
        Model::decode(&*published).map_err(|e| Error::platform("Loading an OCR model", e))?;
    drop(published);
    let graph = &mut model.graph;
    let mut is_pooled = false;
    for mut node in std::mem::take(&mut graph.node) {
        if node.op_type == "AveragePool" {
            pad_below(&mut node);
        }
        // The gates that weigh each channel work on one pixel, and have little to gain.
        let is_gate = is_pooled && node.op_type == "Conv";
        is_pooled = match &*node.op_type {
            "ReduceMean" => true,
            "HardSigmoid" | "MatMul" => false,
            _ => is_pooled,
        };
        let weights = graph.initializer.iter_mut().find(|it| node.input.get(1) == Some(&it.name));
        match weights.filter(|weights| !is_gate && is_large(&node, weights)) {
            Some(weights) => {
                let constants = quantize(weights);
                graph.node.extend(in_integers(node, &constants));
                graph.initializer.extend(constants);
            }
            None => graph.node.push(node),
        }
    }
    Ok(model.encode_to_vec())
}

/// The pooling step needs three rows, and a lower line gives it fewer. Padding supplies the rest,
/// and is left out of the average.
fn pad_below(pool: &mut Node) {
    for pads in pool.attribute.iter_mut().filter(|attribute| attribute.name == "pads") {
        pads.ints = vec![0, 0, 2, 0];
    }
}

fn is_large(node: &Node, weights: &Tensor) -> bool {
    let count = weights.raw_data.len() / size_of::<f32>();
    match (&*node.op_type, &weights.dims[..]) {
        ("Conv", [_, _, 1, 1]) => count >= FEWEST_WEIGHTS,
        // The last layer, which scores the whole alphabet.
        ("MatMul", [_, _]) => count >= 100 * FEWEST_WEIGHTS,
        _ => false,
    }
}

/// Rounds `weights` in place. Returns the scale of each output channel, and the value for zero.
#[expect(clippy::cast_possible_truncation, reason = "sizes fit in memory, and weights in a byte")]
fn quantize(weights: &mut Tensor) -> [Tensor; 2] {
    let values: Vec<_> =
        weights.raw_data.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect();
    let columns = weights.dims[1] as usize;
    // The multiplication takes its left side, which a convolution's weights are, unsigned.
    let is_convolution = weights.dims.len() > 2;
    let (data_type, zero, dims) = if is_convolution {
        (UINT8, LARGEST_WEIGHT, vec![1, weights.dims[0], 1, 1])
    } else {
        (INT8, 0, vec![weights.dims[1]])
    };
    let channel = |row: usize, column: usize| if is_convolution { row } else { column };

    let mut scales = vec![f32::MIN_POSITIVE; dims.iter().product::<u64>() as usize];
    for (row, values) in values.chunks(columns).enumerate() {
        for (column, value) in values.iter().enumerate() {
            let scale = &mut scales[channel(row, column)];
            *scale = scale.max(value.abs() / f32::from(LARGEST_WEIGHT));
        }
    }
    weights.data_type = data_type;
    weights.raw_data = Vec::with_capacity(values.len());
    for (row, values) in values.chunks(columns).enumerate() {
        weights.raw_data.extend(values.iter().enumerate().map(|(column, value)| {
            zero.wrapping_add_signed(
                (value / scales[channel(row, column)] + 0.5_f32.copysign(*value)) as i8,
            )
        }));
    }

    let name = |part| format!("{}.{part}", weights.name);
    let raw_data = scales.iter().flat_map(|scale| scale.to_le_bytes()).collect();
    [
        Tensor { dims, data_type: FLOAT, name: name("scale"), raw_data },
        Tensor { dims: vec![], data_type, name: name("zero"), raw_data: vec![zero] },
    ]
}

/// The steps that do `node`'s work on its input rounded to bytes.
fn in_integers(node: Node, [weight_scale, weight_zero]: &[Tensor; 2]) -> [Node; 5] {
    let (input, weights, output) = (&*node.input[0], &*node.input[1], &*node.output[0]);
    let parts =
        ["bytes", "scale", "zero", "scales", "sums", "floats"].map(|it| format!("{output}.{it}"));
    let [bytes, scale, zero, scales, sums, floats] = parts.each_ref().map(String::as_str);
    let integer_op = format!("{}Integer", node.op_type);
    let product = Node::new(&integer_op, &[bytes, weights, zero, &weight_zero.name], &[sums]);
    let to_float = vec![Attribute::integer("to", FLOAT.into())];
    [
        Node::new("DynamicQuantizeLinear", &[input], &[bytes, scale, zero]),
        Node::new("Mul", &[scale, &weight_scale.name], &[scales]),
        Node { attribute: node.attribute, ..product },
        Node { attribute: to_float, ..Node::new("Cast", &[sums], &[floats]) },
        Node::new("Mul", &[floats, scales], &[output]),
    ]
}
