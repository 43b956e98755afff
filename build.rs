//! Rebuilds when a file that `include_dir!` embeds changes, which Cargo cannot see for itself.

fn main() {
    println!("cargo::rerun-if-changed=examples");
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=samples");
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=web/public");
}
