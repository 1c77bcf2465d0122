//! Numbers and text packed bit by bit, lowest bit first.

use super::ReplayError;

#[derive(Clone, Debug, Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    /// Bits that do not yet make a byte, and how many.
    pending: u64,
    count: u32,
}

impl BitWriter {
    /// Writes the low `width` bits of `value`, at most 32.
    #[inline]
    pub fn bits(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.count;
        self.count += width;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.count -= 8;
        }
    }

    /// Writes seven bits a byte, with the top bit set on all but the last.
    pub fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bits(value as u32 & 0x7F | 0x80, 8);
            value >>= 7;
        }
        self.bits(value as u32, 8);
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        text.bytes().for_each(|byte| self.bits(byte.into(), 8));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bits(0, 7);
        self.bytes
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BitReader<'a> {
    pub bytes: &'a [u8],
    /// In bits.
    pub position: usize,
}

impl BitReader<'_> {
    /// Reads `width` bits, at most 24.
    #[inline]
    pub fn bits(&mut self, width: u32) -> Result<u32, ReplayError> {
        let end = self.position + width as usize;
        let bytes = self.bytes.get(self.position / 8..end.div_ceil(8));
        let bytes = bytes.ok_or(ReplayError::Invalid("it ends too soon"))?;
        let window = bytes.iter().rev().fold(0, |window, &byte| window << 8 | u32::from(byte));
        let value = window >> (self.position % 8) & ((1 << width) - 1);
        self.position = end;
        Ok(value)
    }

    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T, ReplayError> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = u64::from(self.bits(8)?);
            value |= (byte & 0x7F) << shift;
            if byte < 0x80 {
                return T::try_from(value)
                    .map_err(|_| ReplayError::Invalid("a number is too large"));
            }
        }
        Err(ReplayError::Invalid("a number is too long"))
    }

    pub fn text(&mut self) -> Result<String, ReplayError> {
        let length: u16 = self.number()?;
        let bytes = (0..length).map(|_| Ok(self.bits(8)? as u8)).collect::<Result<_, _>>()?;
        String::from_utf8(bytes).map_err(|_| ReplayError::Invalid("its text is not UTF-8"))
    }

    /// One of `choices`, by its index.
    pub fn choice<T: Copy>(&mut self, choices: &[T]) -> Result<T, ReplayError> {
        let index: usize = self.number()?;
        choices.get(index).copied().ok_or(ReplayError::Invalid("a setting is unknown"))
    }
}
