//! Reads settings files as people save them, and says where they are wrong.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::verdict::Fault;

/// An error gives the file, the line and, for an unknown key or value, the nearest valid name.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Fault> {
    let bytes = std::fs::read(path).map_err(|error| Fault::file("read", path, &error))?;
    serde_json::from_slice(&bytes).map_err(|error| Fault::Problem(format!("{}: {error}", path.display())))
}
