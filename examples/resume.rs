//! A count that can be killed at any moment, and resumes when it is run again.
//!
//!     cargo run --release --example resume -- 21 q21/

use std::error::Error;

use queens::checkpoint::LongCount;
use queens::{Board, Counter};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [size, path] = &arguments[..] else { return Err("usage: resume N PATH".into()) };

    let counter =
        Counter::new().on_progress(|progress| eprint!("\r{:5.1}%", 100.0 * progress.fraction));
    let long =
        LongCount::new(&Board::new(size.parse()?)?, path).on_notice(|notice| eprintln!("{notice}"));
    let count = long.run(&counter)?.count.ok_or("only a shard has no total")?;
    eprintln!();
    println!("{}", count.solutions);
    Ok(())
}
