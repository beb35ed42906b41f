//! Published values. They check results, and never supply one.

use crate::{Board, Error};

const TOTAL: [u64; 28] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
];

const UNIQUE: [u64; 28] = [
    1,
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1_787,
    9_233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

const TREE_NODES: [u64; 17] = [
    1,
    2,
    3,
    6,
    17,
    54,
    153,
    552,
    2_057,
    8_394,
    35_539,
    166_926,
    856_189,
    4_674_890,
    27_358_553,
    171_129_072,
    1_141_190_303,
];

/// Q(n), the number of solutions, up to n = 27: OEIS A000170.
pub fn total(size: usize) -> Option<u128> {
    TOTAL.get(size).copied().map(u128::from)
}

/// The solutions up to rotation and reflection, up to n = 27: OEIS A002562.
pub fn unique(size: usize) -> Option<u128> {
    UNIQUE.get(size).copied().map(u128::from)
}

/// The nodes of the plain row-by-row search tree, its root included, up to n = 16: OEIS A319283.
pub fn tree_nodes(size: usize) -> Option<u128> {
    TREE_NODES.get(size).copied().map(u128::from)
}

/// Totals announced in 2026, which are their authors' claims: Q(28) by both
/// SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens, and Q(29) by the latter alone.
pub fn announced(size: usize) -> Option<u128> {
    match size {
        28 => Some(2_564_269_152_506_723_832),
        29 => Some(28_898_919_943_828_158_328),
        _ => None,
    }
}

/// The total that others have found for a board: the OEIS's, or else an [`announced`] one.
pub fn of(board: &Board) -> Option<u128> {
    total(board.size()).or(announced(board.size())).filter(|_| board.is_empty())
}

/// The size whose announced total two programs found separately. A total that differs from it is
/// wrong. One that differs from a single announcement may yet be right.
const ANNOUNCED_TWICE: usize = 28;

/// Checks an empty board's total, and returns whether a published value bears it out.
pub(crate) fn check_total(size: usize, found: u128) -> Result<bool, Error> {
    check(size, found, total(size))?;
    match announced(size) {
        Some(other) if size == ANNOUNCED_TWICE && other != found => {
            Err(Error::Verification(format!(
                "n = {size} came to {found}, but two other programs have each announced {other}"
            )))
        }
        other => Ok(total(size).or(other) == Some(found)),
    }
}

/// What to tell a user whose `total` differs from an [`announced`] one. Either may be the wrong
/// one.
pub fn dissent(board: &Board, total: u128) -> Option<String> {
    let size = board.size();
    let other = announced(size).filter(|&other| board.is_empty() && other != total)?;
    Some(format!("the total differs from {other}, announced in 2026 for n = {size}"))
}

/// Passes `found` on, unless it differs from a published value.
pub(crate) fn check(size: usize, found: u128, published: Option<u128>) -> Result<u128, Error> {
    match published {
        Some(published) if published != found => Err(Error::Verification(format!(
            "n = {size} came to {found}, but the OEIS has {published}"
        ))),
        _ => Ok(found),
    }
}
