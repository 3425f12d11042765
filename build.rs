use std::process::Command;

use ext_php_rs_build::{ApiVersion, PHPInfo, emit_check_cfg, emit_php_cfg_flags, emit_rerun_if_env_changed, find_php};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if !std::env::var("CFLAGS").is_ok_and(|flags| flags.contains("-DMI_ENABLE_LARGE_PAGES=0")) {
        return Err("the memory budget needs .cargo/config.toml: run cargo in the directory of Cargo.toml".into());
    }

    let php = PHPInfo::get(&find_php()?)?;
    emit_rerun_if_env_changed();
    emit_check_cfg();
    emit_php_cfg_flags(ApiVersion::try_from(php.zend_version()?)?);

    let php_config = std::env::var_os("PHP_CONFIG").unwrap_or("php-config".into());
    println!("cargo:rerun-if-env-changed=PHP_CONFIG");
    let includes = String::from_utf8(Command::new(php_config).arg("--includes").output()?.stdout)?;
    let folders = includes.split_whitespace().map(|flag| flag.trim_start_matches("-I"));
    cc::Build::new()
        .files(["src/bridge/php_internals.c", "src/bridge/by_value.c"])
        .includes(folders)
        .define("_GNU_SOURCE", None)
        .warnings(false)
        .compile("php_internals");
    println!("cargo:rerun-if-changed=src/bridge/php_internals.c");
    println!("cargo:rerun-if-changed=src/bridge/by_value.c");

    if std::env::var("CARGO_CFG_TARGET_OS")? == "macos" {
        // Zend's symbols come from the process that loads us.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup");
    } else {
        // Worker threads outlive PHP's dlclose(), so the code must stay mapped.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}
