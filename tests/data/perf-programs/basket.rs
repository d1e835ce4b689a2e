// A method, a generic function and an inlined one, on two threads.
use std::ptr::{read_volatile, write_volatile};

struct Basket(u64);

#[inline(always)]
fn weigh(item: u64) -> u64 {
    item.rotate_left(5) % (item >> 40 | 3) + item + 1
}

impl Basket {
    #[inline(never)]
    fn fill(&mut self) {
        for _ in 0..6_000_000 {
            unsafe { write_volatile(&mut self.0, weigh(read_volatile(&self.0))) }
        }
    }
}

#[inline(never)]
fn count<T: Copy + std::ops::Add<Output = T>>(mut sum: T, step: T) {
    for _ in 0..30_000_000 {
        unsafe { write_volatile(&mut sum, read_volatile(&sum) + step) }
    }
}

fn main() {
    let other = std::thread::spawn(|| Basket(7).fill());
    count(0.0f64, 1.0);
    other.join().unwrap();
}
