//! Floats of 32 and 16 bits, as the doubles with the same shortest digits: 0.1 stays 0.1.
//!
//! Each result rounds back to its source, so order is kept, and bounds that are converted like the values still hold.

use arrow_array::ArrowPrimitiveType;
use arrow_array::types::Float16Type;

type Half = <Float16Type as ArrowPrimitiveType>::Native;

/// A single times one of these is exact in a double.
const POWERS: [f64; 13] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];

/// Below this, a whole single has no shorter digits than its own.
const EXACT_INTEGERS: f32 = (1 << 24) as f32;

#[inline]
pub fn from_single(value: f32) -> f64 {
    let size = value.abs();
    if size < EXACT_INTEGERS {
        // No two decimals of up to 6 digits are the same single, so the search starts at 5 or 6. The ratio is log10(2).
        let whole_digits = ((((size.to_bits() >> 23).cast_signed() - 126) * 1233) >> 12) + 1;
        let powers =
            if size == 0.0 { &POWERS } else { POWERS.get((6 - whole_digits).max(0) as usize..).unwrap_or_default() };
        let mut candidates = powers.iter().map(|power| nearest_whole(f64::from(size) * power) / power);
        if let Some(found) = candidates.find(|&candidate| candidate as f32 == size) {
            return found.copysign(value.into());
        }
    }
    through_text(value)
}

pub fn from_half(value: Half) -> f64 {
    let size = value.to_f64().abs();
    let coarse = POWERS[1..5].iter().rev().map(|power| nearest_whole(size / power) * power);
    let mut candidates = coarse.chain(POWERS.iter().map(|power| nearest_whole(size * power) / power));
    candidates.find(|&candidate| Half::from_f64(candidate).to_f64() == size).unwrap_or(size).copysign(value.to_f64())
}

/// For a small number that is not negative. `round_ties_even` is a call on processors that we build for.
#[inline]
fn nearest_whole(value: f64) -> f64 {
    const NO_FRACTION: f64 = (1_u64 << 52) as f64;
    value + NO_FRACTION - NO_FRACTION
}

fn through_text(value: f32) -> f64 {
    let parsed = value.is_finite().then(|| fast_float2::parse(zmij::Buffer::new().format_finite(value)).ok());
    parsed.flatten().unwrap_or(value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_gets_the_digits_that_it_prints_as() {
        let mut rng = fastrand::Rng::with_seed(3);
        let around_powers = (1..255_u32).flat_map(|exponent| (exponent << 23) - 2..(exponent << 23) + 3);
        let ordinary = std::iter::repeat_with(|| rng.u32(0x3500_0000..0x4d00_0000)).take(300_000);
        for value in around_powers.chain(ordinary).map(f32::from_bits) {
            assert_eq!(from_single(-value), -through_text(value), "{value}");
        }
    }

    #[test]
    fn halves_keep_their_order_and_round_back() {
        let halves: Vec<_> = (0..=0x7c00).map(Half::from_bits).collect();
        assert!(halves.iter().all(|&half| Half::from_f64(from_half(half)) == half));
        assert!(halves.is_sorted_by(|&a, &b| from_half(a) < from_half(b)));
    }
}
