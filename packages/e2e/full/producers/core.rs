//! A `no_std` program: enums, traits, iterators, slices, wide integers, floats, atomics and core's formatting.
#![no_std]
#![no_main]

use core::cmp::Ordering;
use core::fmt::{self, Write};
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::*};

#[link(name = "c")]
unsafe extern "C" {
    fn putchar(byte: i32) -> i32;
    fn exit(status: i32) -> !;
}

struct Stdout;

impl Write for Stdout {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| _ = unsafe { putchar(byte.into()) });
        Ok(())
    }
}

macro_rules! show {
    ($($value:expr),*) => { $(writeln!(Stdout, "{:?}", $value).unwrap();)* };
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    show!(info.message());
    unsafe { exit(0) }
}

/// The prebuilt core library names it, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Shape {
    Dot,
    Circle(f32),
    Box { width: u16, height: u64 },
}

trait Area {
    fn area(&self) -> f64;
}

impl Area for Shape {
    fn area(&self) -> f64 {
        match *self {
            Shape::Dot => 0.0,
            Shape::Circle(radius) => f64::from(radius * radius) * core::f64::consts::PI,
            Shape::Box { width, height } => f64::from(width) * height as f64,
        }
    }
}

static COUNTER: AtomicU32 = AtomicU32::new(5);
static WORDS: [&str; 3] = ["zéro", "one", "two"];

#[inline(never)]
fn integers(a: i64, b: u128, c: u8) {
    show!(a.checked_mul(a), a.saturating_sub(i64::MAX), a.rotate_left(9), a.rem_euclid(7), a.cmp(&3));
    show!(b / 1_000_003, b.overflowing_mul(b), b.leading_zeros(), b.swap_bytes(), b.isqrt(), b as f32);
    show!(c.wrapping_pow(5), c.reverse_bits(), c.checked_add(99), char::from(c), c.abs_diff(250));
}

#[inline(never)]
fn floats(x: f64) {
    show!(x as i32, x as u8, x as i64, x as u64, x as i128, x as f32 as u32);
    show!(x.abs(), x.min(1.0), x.max(1.0), x.total_cmp(&2.0), x.is_finite(), x % 7.0);
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let shapes = black_box([Shape::Dot, Shape::Circle(1.5), Shape::Box { width: 3, height: 1 << 40 }]);
    for shape in &shapes {
        let object: &dyn Area = black_box(shape);
        show!(shape, object.area(), shape.partial_cmp(&shapes[1]) == Some(Ordering::Less));
    }
    integers(black_box(-77), black_box(u128::MAX / 5), black_box(200));
    black_box([-3.75, 300.5, 1e30, -1e300, f64::NAN]).into_iter().for_each(floats);

    let mut numbers: [u32; 50] = core::array::from_fn(|index| (black_box(index) as u32).wrapping_mul(2654435761) >> 20);
    numbers.sort_unstable();
    show!(numbers, numbers.binary_search(&1000), numbers.iter().filter(|n| *n % 3 == 0).sum::<u32>());
    numbers.rotate_left(7);
    numbers.reverse();
    show!(numbers.chunks(8).map(|chunk| chunk[0] ^ chunk[chunk.len() - 1]).max());

    show!(black_box(&WORDS)[0].chars().rev().nth(2), black_box("-123").parse::<i16>(), black_box("a,b").split_once(','));
    show!(COUNTER.fetch_max(9, AcqRel), COUNTER.compare_exchange(9, 1, SeqCst, Relaxed), COUNTER.load(Acquire));
    numbers[black_box(50)] as i32
}
