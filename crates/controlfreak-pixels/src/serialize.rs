//! Serializes a frame for another process, with its pixels as one block and not byte by byte.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Frame;

struct Block<'a>(&'a [u8]);

impl Serialize for Block<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.width(), self.height(), Block(self.bytes())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (width, height, bytes) = <(u32, u32, &[u8])>::deserialize(deserializer)?;
        Self::from_bgrx(width, height, bytes.to_vec())
            .ok_or_else(|| Error::custom("the pixels do not fill the frame"))
    }
}
