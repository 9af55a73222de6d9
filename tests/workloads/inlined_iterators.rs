// Deep inlining, in the program's own units and in those of the standard library.
fn main() {
    let count = std::env::args().count() * 1000;
    let mut names: Vec<String> = (0..count).map(|i| (i * 7 % 13).to_string()).collect();
    names.sort();
    println!("{}", names.iter().filter(|name| name.len() > 1).count());
}
