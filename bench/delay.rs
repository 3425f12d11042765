//! Usage: delay SERVER_PORT MILLISECONDS. A proxy on the loopback address that holds each HTTP request back.
//!
//! It prints its port. For each line of input it then prints the requests and the bytes of answers since the last,
//! and it ends with its input.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

static REQUESTS: AtomicU64 = AtomicU64::new(0);
static BYTES: AtomicU64 = AtomicU64::new(0);

fn main() -> io::Result<()> {
    let number = |place| std::env::args().nth(place).and_then(|text| text.parse::<u16>().ok()).expect("two numbers");
    let (port, delay) = (number(1), Duration::from_millis(number(2).into()));
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("{}", listener.local_addr()?.port());
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            thread::spawn(move || serve(&client, port, delay));
        }
    });
    for _ in io::stdin().lines() {
        println!("{} {}", REQUESTS.swap(0, Relaxed), BYTES.swap(0, Relaxed));
    }
    Ok(())
}

fn serve(client: &TcpStream, port: u16, delay: Duration) -> io::Result<()> {
    let server = TcpStream::connect(("127.0.0.1", port))?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(|| (answer(&server, client), client.shutdown(Shutdown::Both)));
        _ = forward(client, &server, delay);
        server.shutdown(Shutdown::Both)
    })
}

fn forward(client: &TcpStream, mut server: &TcpStream, delay: Duration) -> io::Result<()> {
    let mut client = BufReader::new(client);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if client.read_line(&mut head)? == 0 {
                return Ok(());
            }
        }
        let lower = head.to_ascii_lowercase();
        let length = lower.lines().find_map(|line| line.strip_prefix("content-length:")?.trim().parse().ok());
        REQUESTS.fetch_add(1, Relaxed);
        thread::sleep(delay);
        server.write_all(head.as_bytes())?;
        io::copy(&mut client.by_ref().take(length.unwrap_or(0)), &mut server)?;
    }
}

fn answer(mut server: &TcpStream, mut client: &TcpStream) -> io::Result<()> {
    let mut buffer = vec![0; 256 << 10];
    loop {
        let length = server.read(&mut buffer)?;
        if length == 0 {
            return Ok(());
        }
        BYTES.fetch_add(length as u64, Relaxed);
        client.write_all(&buffer[..length])?;
    }
}
