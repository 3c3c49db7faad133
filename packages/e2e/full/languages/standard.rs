// Collections, trait objects, threads and panics.
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{mpsc, Arc, Mutex};
use std::{cell::RefCell, rc::Rc, thread};

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {} {}", self.0, thread::panicking());
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Term {
    Number(f64),
    Sum(Vec<Term>),
    Negated(Box<Term>),
}

impl Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Term::Number(value) => write!(out, "{value:.2}"),
            Term::Sum(terms) => write!(out, "({})", terms.iter().map(Term::to_string).collect::<Vec<_>>().join(" + ")),
            Term::Negated(term) => write!(out, "-{term}"),
        }
    }
}

fn descend(depth: usize, items: &[i32]) -> i32 {
    let _guard = Noisy("level");
    if depth == 0 { items[items.len() + depth] } else { descend(depth - 1, items) + 1 }
}

thread_local!(static SEEN: RefCell<Vec<u8>> = RefCell::new(vec![1]));

fn main() {
    panic::set_hook(Box::new(|_| {}));
    let mut counts = HashMap::new();
    for word in "the cat and the dog and the bird".split(' ') {
        *counts.entry(word.to_uppercase()).or_insert(0u32) += 1;
    }
    println!("{:?}", counts.into_iter().collect::<BTreeMap<_, _>>());
    let heap: BinaryHeap<u64> = (1..50).map(|n| n * 7919 % 101).collect();
    let mut queue: VecDeque<_> = heap.into_sorted_vec().into();
    queue.rotate_left(5);
    println!("{:?} {}", queue.iter().take(4).collect::<Vec<_>>(), u128::MAX / 12345678901234567);

    let term = Term::Sum(vec![Term::Number(1.5), Term::Negated(Box::new(Term::Number(2.0)))]);
    let shown: Vec<Rc<dyn Display>> = vec![Rc::new(term.clone()), Rc::new('x'), Rc::new(format!("{term:?}"))];
    shown.iter().for_each(|each| println!("{each}"));
    println!("{:?}", ["12", "x", "300"].map(str::parse::<u8>));

    let mut progress = 0;
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        progress = 1;
        progress += descend(2, &[1, 2]);
    }));
    println!("{progress} {:?}", outcome.unwrap_err().downcast_ref::<String>());
    let passed = panic::catch_unwind(|| {
        let _guard = Noisy("outer");
        panic::resume_unwind(panic::catch_unwind(|| panic::panic_any(17u8)).unwrap_err())
    });
    println!("{:?}", passed.unwrap_err().downcast_ref::<u8>());

    let total = Arc::new(Mutex::new(0u64));
    let (sender, receiver) = mpsc::channel();
    let workers: Vec<_> = (1..=4u64)
        .map(|number| {
            let (total, sender) = (Arc::clone(&total), sender.clone());
            thread::spawn(move || {
                SEEN.with_borrow_mut(|seen| seen.push(2));
                (0..1000).for_each(|step| *total.lock().unwrap() += step * number);
                sender.send(number + SEEN.with_borrow(Vec::len) as u64).unwrap();
                assert!(number != 3);
            })
        })
        .collect();
    drop(sender);
    let results: Vec<_> = workers.into_iter().map(|worker| worker.join().is_ok()).collect();
    println!("{results:?} {} {}", total.lock().unwrap(), receiver.iter().sum::<u64>());
}
