//! What is written by hand in place of a library, beside that library. `make bench BENCH=libraries` runs these. They
//! are tests only so that they can reach into the crate without a way in that users would see.

mod csv;
#[cfg(feature = "excel")]
mod excel;
mod hashing;
mod measure;
mod parquet;
mod snappy;
mod xml;

#[test]
#[ignore = "a benchmark"]
fn beside_libraries() {
    println!("\n| Part | Job | Ours | Library | Time ratio |\n| - | - | - | - | - |");
    csv::run();
    hashing::run();
    parquet::run();
    snappy::run();
    xml::run();
    #[cfg(feature = "excel")]
    excel::run();
}
