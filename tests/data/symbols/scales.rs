#[inline(always)]
fn tare(grams: u64) -> u64 {
    (grams ^ (grams >> 3)).wrapping_mul(31)
}

#[inline(never)]
fn weigh(n: u64) -> u64 {
    (0..n).fold(0, |sum, grams| tare(sum + grams) % 1000)
}

fn main() {
    std::process::exit(weigh(std::env::args().count() as u64) as i32);
}
