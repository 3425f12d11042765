//! Decompresses a page into exactly the size that it claims. The crate lets several codecs grow their output for as
//! long as the input says.

use std::cell::RefCell;
use std::io::Read;

use parquet::basic::CompressionCodec;

use crate::formats::snappy;

thread_local! {
    /// Setting one up takes longer than a small page does.
    static ZSTD: RefCell<zstd::zstd_safe::DCtx<'static>> = RefCell::default();
}

/// `None` if the bytes are damaged, or do not fill `out` exactly.
pub fn unpack(codec: CompressionCodec, packed: &[u8], out: &mut [u8]) -> Option<()> {
    let length = match codec {
        // Some writers store no bytes at all for a page of nulls.
        _ if out.is_empty() => Some(0),
        CompressionCodec::SNAPPY => snappy::unpack(packed, out),
        CompressionCodec::ZSTD => ZSTD.with_borrow_mut(|context| context.decompress(out, packed).ok()),
        CompressionCodec::GZIP => fill(flate2::bufread::MultiGzDecoder::new(packed), out),
        CompressionCodec::BROTLI => fill(brotli::Decompressor::new(packed, 1 << 16), out),
        CompressionCodec::LZ4_RAW => lz4_flex::decompress_into(packed, out).ok(),
        // Writers have meant three things by this one.
        CompressionCodec::LZ4 => hadoop_lz4(packed, out)
            .or_else(|| fill(lz4_flex::frame::FrameDecoder::new(packed), out))
            .or_else(|| lz4_flex::decompress_into(packed, out).ok()),
        CompressionCodec::UNCOMPRESSED | CompressionCodec::LZO => None,
    };
    (length? == out.len()).then_some(())
}

fn fill(mut stream: impl Read, out: &mut [u8]) -> Option<usize> {
    stream.read_exact(out).ok()?;
    Some(out.len() + stream.read(&mut [0]).ok()?)
}

/// Blocks, each after its unpacked and its packed size.
fn hadoop_lz4(mut packed: &[u8], out: &mut [u8]) -> Option<usize> {
    let mut filled = 0;
    while let Some((&[a, b, c, d, e, f, g, h], rest)) = packed.split_first_chunk() {
        let (block, rest) = rest.split_at_checked(u32::from_be_bytes([e, f, g, h]) as usize)?;
        let length = lz4_flex::decompress_into(block, &mut out[filled..]).ok()?;
        (length == u32::from_be_bytes([a, b, c, d]) as usize).then_some(())?;
        (packed, filled) = (rest, filled + length);
    }
    packed.is_empty().then_some(filled)
}
