//! Printing that outlives its reader: after `| head`, the files must still be written.

/// A line of results, on standard output.
macro_rules! show {
    ($($line:tt)*) => {{
        let _ = std::io::Write::write_all(&mut std::io::stdout(), (format!($($line)*) + "\n").as_bytes());
    }};
}

/// A line of progress, on standard error.
macro_rules! note {
    ($($line:tt)*) => {{
        let _ = std::io::Write::write_all(&mut std::io::stderr(), (format!($($line)*) + "\n").as_bytes());
    }};
}
