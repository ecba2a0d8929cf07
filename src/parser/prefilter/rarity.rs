//! Guesses which piece of a literal build logs have least often. It only affects speed.

use std::sync::LazyLock;

/// Words that healthy logs are full of.
const COMMON_TEXT: &str = "      warning: error failure fatal building build/ compiling compilation linking checking for the \
    test tests file directory include included from with package version install download library libraries object \
    function variable exec runner work cmake make not found in type https://llvm info configure connection resolving \
    unused running run passed example protocol unknown option command all json debug shared default python space of to \
    the be internal exception assertion timing  export value : warning: loading downloading information format operator \
    setting up provided processing required request reference expected detected results memory completed successfully \
    container run git config reachable is not used by can be compile: time defined definition symbol return: change";

/// The least common come first.
const COMMON_BYTES: &[u8] = b"x:ykvw 10fh_bg.-mpud/calonsrtie";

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
    for piece in COMMON_TEXT.as_bytes().array_windows() {
        common.has_piece[hash(piece)] = true;
    }
    common
});

pub fn rarity(window: &[u8]) -> usize {
    // Tables and rulers have such runs by the dozen.
    if window.array_windows().step_by(2).any(|piece: &[u8; PIECE]| *piece == [piece[0]; PIECE]) {
        return 0;
    }
    let common = &*COMMONNESS;
    let rare_pieces = window.array_windows().step_by(2).filter(|piece| !common.has_piece[hash(piece)]).count();
    let common_bytes: usize = window.iter().map(|byte| usize::from(common.of_bytes[usize::from(*byte)])).sum();
    RARE_PIECE * (1 + rare_pieces) - common_bytes
}

fn hash(piece: &[u8; PIECE]) -> usize {
    ((u32::from_le_bytes(*piece) | 0x2020_2020).wrapping_mul(0x9E37_79B1) >> (u32::BITS - HASH_BITS)) as usize
}
