//! main, outer, middle and inner, with nearly all the time in the last.

/// Hides a value from the optimizer. Debian 12's Rust is too old for `black_box`.
#[inline(always)]
fn opaque(value: u64) -> u64 {
    unsafe { std::ptr::read_volatile(&value) }
}

#[inline(never)]
fn inner(rounds: u64) -> u64 {
    (0..rounds).fold(0, |sum, i| opaque(sum ^ i))
}

#[inline(never)]
fn middle(rounds: u64) -> u64 {
    opaque(inner(rounds)) + 1
}

#[inline(never)]
fn outer(rounds: u64) -> u64 {
    opaque(middle(rounds)) + 1
}

fn main() {
    opaque(outer(opaque(300_000_000)));
}
