//! Guesses which piece of a literal build logs have least often. It only affects speed.

use std::sync::LazyLock;

/// Words that healthy logs are full of.
const COMMON_TEXT: &str = "warning: error failure fatal building build/ compiling compilation linking checking for the \
    test tests file directory include included from with package version install download library libraries object \
    function variable exec runner work cmake make not found in type https://llvm info configure connection resolving \
    unused running run passed example protocol unknown option command all json debug shared default python space of to \
    the be internal exception assertion timing  export value : warning: loading downloading information format operator \
    setting up provided processing required request reference expected detected results memory completed successfully \
    container run git config reachable is not used by can be compile: time defined definition symbol return: change \
    amd64. ==> usability channel pyproject module this complete network the compiler at time unpacking all \
    entering directory '/";

/// The least common come first.
const COMMON_BYTES: &[u8] = b"x:ykvw 10fh_bg.-mpud/calonsrtie";

const WINDOW: usize = 6;
const PIECE: usize = 4;
/// Far more than the bytes of a window can add up to.
const RARE_PIECE: usize = 1000;
const HASH_BITS: u32 = 15;

struct Commonness {
    of_bytes: [u8; 256],
    has_piece: Vec<bool>,
}

static COMMONNESS: LazyLock<Commonness> = LazyLock::new(|| {
    let mut common = Commonness { of_bytes: [0; 256], has_piece: vec![false; 1 << HASH_BITS] };
    for (rank, byte) in (1..).zip(COMMON_BYTES) {
        common.of_bytes[usize::from(*byte)] = rank;
        common.of_bytes[usize::from(byte.to_ascii_uppercase())] = rank;
    }
    for piece in COMMON_TEXT.as_bytes().windows(PIECE).chain(COMMON_TEXT.as_bytes().windows(WINDOW)) {
        common.has_piece[hash(piece)] = true;
    }
    common
});

pub fn is_common(piece: &[u8]) -> bool {
    COMMONNESS.has_piece[hash(piece)]
}

pub fn rarity(window: &[u8; WINDOW]) -> usize {
    let halves = [&window[..PIECE], &window[WINDOW - PIECE..]];
    // Tables and rulers have such runs by the dozen.
    if halves.iter().any(|half| half.iter().all(|byte| *byte == half[0])) {
        return 0;
    }
    let common = &*COMMONNESS;
    let rare_pieces = halves.into_iter().chain([&window[..]]).filter(|piece| !is_common(piece)).count();
    let common_bytes: usize = window.iter().map(|byte| usize::from(common.of_bytes[usize::from(*byte)])).sum();
    RARE_PIECE * (1 + rare_pieces) - common_bytes
}

#[inline(always)]
fn hash(piece: &[u8]) -> usize {
    let lower = piece.iter().fold(0, |word, byte| word << 8 | u64::from(byte.to_ascii_lowercase()));
    (lower.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - HASH_BITS)) as usize
}
