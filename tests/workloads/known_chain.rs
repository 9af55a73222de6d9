//! main, outer, middle and inner, with nearly all the time in the last.
use std::hint::black_box;

#[inline(never)]
fn inner(rounds: u64) -> u64 {
    (0..rounds).fold(0, |sum, i| black_box(sum ^ i))
}

#[inline(never)]
fn middle(rounds: u64) -> u64 {
    black_box(inner(rounds)) + 1
}

#[inline(never)]
fn outer(rounds: u64) -> u64 {
    black_box(middle(rounds)) + 1
}

fn main() {
    black_box(outer(black_box(100_000_000)));
}
