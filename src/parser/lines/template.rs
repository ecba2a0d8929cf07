//! A prefix whose digits may change, such as a time, compared with the start of a line in a few instructions.

const WORDS: usize = 4;
const BYTES: usize = 8 * WORDS;

#[derive(Default)]
pub struct Template {
    /// 0 matches nothing.
    length: usize,
    words: [u64; WORDS],
    /// The bits that must be equal. Of a digit only the upper four are, which lets in `:` to `?` as well.
    masks: [u64; WORDS],
}

fn words_of(bytes: &[u8; BYTES]) -> [u64; WORDS] {
    std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]))
}

impl Template {
    /// A prefix that is too long, or that does not end in a space, gives a template that matches nothing.
    pub fn of(prefix: &[u8]) -> Self {
        if prefix.len() > BYTES || !prefix.ends_with(b" ") {
            return Self::default();
        }
        let (mut bytes, mut masks) = ([0; BYTES], [0; BYTES]);
        for (index, byte) in prefix.iter().enumerate() {
            masks[index] = if byte.is_ascii_digit() { 0xF0 } else { 0xFF };
            bytes[index] = byte & masks[index];
        }
        Self { length: prefix.len(), words: words_of(&bytes), masks: words_of(&masks) }
    }

    #[inline(always)]
    pub fn strip<'t>(&self, line: &'t [u8]) -> Option<&'t [u8]> {
        if self.length == 0 {
            return None;
        }
        let words = words_of(line.first_chunk()?);
        let differences = (0..WORDS).fold(0, |all, index| all | (words[index] & self.masks[index]) ^ self.words[index]);
        (differences == 0).then(|| &line[self.length..])
    }
}
