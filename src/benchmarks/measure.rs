use std::fmt::Debug;

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

pub fn rows() -> usize {
    setting("BENCH_ROWS", 1_000_000)
}

/// Prints a row of the table. The two take turns, and must give the same.
pub fn compare<T: PartialEq + Debug>(part: &str, job: &str, ours: impl Fn() -> T, library: impl Fn() -> T) {
    let (mut our_times, mut library_times) = (vec![], vec![]);
    for _ in 0..setting("BENCH_RUNS", 3) {
        assert_eq!(timed(&ours, &mut our_times), timed(&library, &mut library_times), "{part}: {job}");
    }
    let [ours, library] = [our_times, library_times].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!("| {part} | {job} | {ours:.1} ms | {library:.1} ms | {:.2} |", ours / library);
}

fn timed<T>(work: impl Fn() -> T, times: &mut Vec<f64>) -> T {
    let start = processor_milliseconds();
    let result = std::hint::black_box(work());
    times.push(processor_milliseconds() - start);
    result
}

/// Of this thread, so a busy machine changes them little.
fn processor_milliseconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}
