//! Snappy, with a shortcut for pages of 8-byte integers. There nearly every value is a literal of its few low bytes and
//! a copy of the high ones. The crate takes those as two elements, each of which waits for the one before; here they
//! are one step. All other pages are left to the crate.

mod pack;
mod unpack;

pub use pack::Encoder;
pub use unpack::unpack;

/// The low bits of a tag. The two kinds of copy are also the counts of the bytes that follow their tags.
const LITERAL: usize = 0;
const NEAR_COPY: usize = 1;
const FAR_COPY: usize = 2;

#[cfg(test)]
mod tests {
    use super::*;

    fn page(rng: &mut fastrand::Rng) -> Vec<u8> {
        let (spread, step, oddity) = (1 << rng.u32(..40), rng.u64(..3) * rng.u64(..500), rng.u32(2..2000));
        let mut page: Vec<u8> = (0..rng.usize(..20)).map(|_| rng.u8(..)).collect();
        for row in 0..rng.u64(..12_000) {
            page.extend(
                if rng.u32(..oddity) == 0 { rng.u64(..) } else { row * step + rng.u64(..spread) }.to_le_bytes(),
            );
        }
        page
    }

    #[test]
    fn either_side_reads_what_the_crate_does() {
        let (mut rng, mut packed_here, mut unpacked_here) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..150 {
            let page = page(&mut rng);
            let by_crate = snap::raw::Encoder::new().compress_vec(&page).unwrap();
            let ours = Encoder::default().pack(&page).unwrap();
            assert_eq!(snap::raw::Decoder::new().decompress_vec(&ours).unwrap(), page);
            assert!(ours.len() <= by_crate.len() * 5 / 4, "{} bytes against {}", ours.len(), by_crate.len());
            packed_here += usize::from(ours != by_crate);
            for packed in [ours, by_crate] {
                let mut out = vec![0; page.len()];
                unpacked_here += usize::from(unpack::integers(&packed, &mut out).is_some());
                assert_eq!((unpack(&packed, &mut out), out), (Some(page.len()), page.clone()));
            }
        }
        assert!(packed_here > 20 && unpacked_here > 40, "{packed_here} packed and {unpacked_here} unpacked");
    }

    #[test]
    fn damaged_bytes_give_what_the_crate_makes_of_them() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..40 {
            let page = page(&mut rng);
            let packed = Encoder::default().pack(&page).unwrap();
            for _ in 0..20 {
                let mut damaged = packed.clone();
                damaged[rng.usize(..packed.len())] = rng.u8(..);
                damaged.truncate(packed.len() - usize::from(rng.u8(..8) == 0));
                let (mut ours, mut theirs) = (vec![0; page.len()], vec![0; page.len()]);
                let expected = snap::raw::Decoder::new().decompress(&damaged, &mut theirs).ok();
                assert_eq!(unpack(&damaged, &mut ours), expected);
                assert!(expected.is_none() || ours == theirs);
            }
        }
    }
}
