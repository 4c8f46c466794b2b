//! The embedding macro tracks the files that it saw, but not the arrival of new ones.

fn main() {
    println!("cargo::rerun-if-changed=page/dist");
}
