use hookonce::*;
use std::io::{BufWriter, Write};
use std::{fs::File, hint::black_box, panic, thread};

fn descend(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX {
        return 0;
    }
    black_box(descend(depth + 1)) + 1
}

/// A panic cannot leave this function, so it aborts as under `panic = "abort"`.
extern "C" fn panic_without_unwinding() {
    panic!("boom");
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let ending = arguments[1].as_str();
    run(OnError::from(arguments[2].clone()), |_| {
        let mut buffered = BufWriter::new(File::create("log")?);
        buffered.write_all(b"kept")?;
        if ending.starts_with("own-hook") {
            panic::set_hook(Box::new(|_| {}));
        }
        match ending {
            "crash" | "own-hook" => panic!("boom"),
            "own-hook-abort" => panic_without_unwinding(),
            "abort" => std::process::abort(),
            "overflow" => println!("{}", descend(0)),
            "thread" | "thread-then-block" => drop(thread::spawn(|| panic!("boom")).join()),
            "thread-then-wait" => {
                thread::spawn(|| panic!("boom"));
                loop {
                    thread::park();
                }
            }
            "segfault" => {
                // SAFETY: none. It is meant to end the process.
                unsafe { black_box(std::ptr::null_mut::<u8>()).write_volatile(0) }
            }
            _ => {}
        }
        Ok(if ending == "thread-then-block" { block("No.") } else { approve() })
    })
}
