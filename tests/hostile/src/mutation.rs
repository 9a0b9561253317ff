//! Damages stored bytes, and repairs their checksum so that the damage gets past it.

use twox_hash::XxHash64;

use crate::draw::take;

/// A copy of `sealed` with up to four edits, which the front of `input` describes.
pub fn mutate(sealed: &[u8], input: &mut &[u8]) -> Vec<u8> {
    const FLOATS: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MAX, -1.0, 0.0, 1e-42, 1e6, 9e9];
    let mut bytes = sealed[..sealed.len().saturating_sub(8)].to_vec();
    for _ in 0..=take(input) % 4 {
        let [low, high, edit, value] = [(); 4].map(|()| take(input));
        let Some(at) = usize::from(u16::from_le_bytes([low, high])).checked_rem(bytes.len()) else { break };
        let (float, byte) = (FLOATS[usize::from(value) % 8], bytes[at]);
        let earlier = at.saturating_sub(value.into());
        let (removed, added) = match edit % 10 {
            0 => (1, vec![value]),
            1 => (1, vec![byte ^ (1 << (value % 8))]),
            2 => (1, vec![byte.wrapping_add(1)]),
            3 => (1, vec![byte.wrapping_sub(1)]),
            4 => (4, vec![0xFF; 4]),
            5 => (4, float.to_le_bytes().to_vec()),
            6 => (8, f64::from(float).to_le_bytes().to_vec()),
            7 => (4, bytes[earlier..].iter().copied().take(4).collect()),
            8 => (value.into(), Vec::new()),
            _ => (0, bytes[earlier..at].to_vec()),
        };
        bytes.splice(at..bytes.len().min(at + removed), added);
    }
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    bytes
}

/// Where floats may have their top bytes, in the first records of each continuation section of a snapshot.
pub fn continuation_tops(snapshot: &[u8]) -> Vec<usize> {
    const HEADER: usize = 28;
    const SECTION_HEADER: usize = 16;
    const BYTES_A_SECTION: usize = 400;
    let number =
        |at: usize, size: usize| snapshot[at..at + size].iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let (mut tops, mut section) = (Vec::new(), HEADER);
    while section + SECTION_HEADER < snapshot.len() {
        let (part, record, length) = (number(section + 2, 2), number(section + 4, 4), number(section + 8, 8));
        let start = section + SECTION_HEADER;
        if part == 1 && record >= 4 {
            let step = if record.is_multiple_of(4) { 4 } else { 2 };
            tops.extend((start + 3..start + length.min(BYTES_A_SECTION)).step_by(step));
        }
        section = start + length;
    }
    tops
}
