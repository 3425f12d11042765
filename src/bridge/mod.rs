//! All code that touches Zend: the classes in `Flow\Native`, which are thin handles on the engine.

mod archive;
mod arguments;
#[cfg(feature = "object-stores")]
mod bucket;
mod budget;
mod codec;
mod column;
mod convert;
mod datetime;
mod disk;
mod extractors;
mod from_php;
mod handle;
mod json_sampler;
mod key_filter;
mod listing;
mod loaders;
mod pipeline;
mod row_arrays;
mod rows;
#[cfg(feature = "excel")]
mod sheet;
#[cfg(feature = "spark")]
mod spark;
mod to_php;
mod xml_sampler;

use ext_php_rs::prelude::*;
use ext_php_rs::types::ZendObject;
use ext_php_rs::zend::ModuleEntry;
use ext_php_rs::{info_table_end, info_table_row, info_table_start};

use crate::formats::csv::VectorLevel;
use crate::pipeline::pool;
use crate::plan;
use crate::values::record_panics;

unsafe extern "C" {
    fn flow_init_by_value();
    fn flow_compare_by_value(object: *const ZendObject);
}

#[php_class]
#[php(name = "Flow\\Native\\Engine")]
pub struct Engine;

#[php_impl]
impl Engine {
    pub fn plan_version() -> u32 {
        plan::VERSION
    }

    pub fn compare_by_value(object: &ZendObject) {
        // SAFETY: the object is alive, and the function leaves it alone unless it has PHP's standard handlers.
        unsafe { flow_compare_by_value(object) }
    }
}

/// The Cargo features of this build. `flow-native doctor` reads them from the table below.
const FEATURES: &[&str] = &[
    #[cfg(feature = "excel")]
    "excel",
    #[cfg(feature = "object-stores")]
    "object-stores",
    #[cfg(feature = "spark")]
    "spark",
];

extern "C" fn info(_: *mut ModuleEntry) {
    let features = FEATURES.join(", ");
    info_table_start!();
    info_table_row!("Version", env!("CARGO_PKG_VERSION"));
    info_table_row!("Features", if features.is_empty() { "none" } else { &features });
    info_table_row!("Threads", pool::resolve_threads(0).to_string());
    info_table_row!("Vector instructions", VectorLevel::best().name());
    info_table_end!();
}

#[php_module]
pub fn module(module: ModuleBuilder) -> ModuleBuilder {
    record_panics();
    // SAFETY: PHP loads a module on one thread, before any object can use these handlers.
    unsafe { flow_init_by_value() };
    #[cfg(feature = "object-stores")]
    let module = module.class::<bucket::Bucket>().class::<bucket::Transfer>();
    #[cfg(feature = "excel")]
    let module = module.class::<sheet::Sheet>();
    #[cfg(feature = "spark")]
    let module = module.class::<spark::SparkSession>().class::<spark::SparkCall>();
    module
        .info_function(info)
        .class::<Engine>()
        .class::<budget::Budget>()
        .class::<codec::Codec>()
        .class::<archive::Archive>()
        .class::<column::Column>()
        .class::<disk::Disk>()
        .class::<rows::Rows>()
        .class::<loaders::CsvLoader>()
        .class::<loaders::ParquetLoader>()
        .class::<key_filter::KeyFilter>()
        .class::<pipeline::Pipeline>()
        .class::<json_sampler::JsonSampler>()
        .class::<xml_sampler::XmlSampler>()
        .class::<listing::Listing>()
        .class::<extractors::ArrowFiles>()
        .class::<extractors::CsvExtractor>()
        .class::<extractors::ParquetExtractor>()
}
