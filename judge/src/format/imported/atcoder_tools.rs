//! The `metadata.json` that atcoder-tools puts beside a problem's samples.

use globset::Glob;
use serde::Deserialize;

use super::Imported;
use crate::base::diagnostic::Fault;
use crate::base::json::Document;
use crate::base::text;
use crate::base::units::time_limit;
use crate::format::MAX_FILE;
use crate::model::{Comparison, Problem, check_tolerance};

#[derive(Deserialize)]
struct Metadata {
    sample_in_pattern: Option<String>,
    timeout_ms: Option<f64>,
    judge: Option<Method>,
}

#[derive(Deserialize)]
#[serde(tag = "judge_type", rename_all = "lowercase")]
enum Method {
    Normal,
    Decimal { error_type: ErrorType, diff: f64 },
    Multisolution,
    Interactive,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum ErrorType {
    Absolute,
    Relative,
    AbsoluteOrRelative,
}

pub fn read(problem: &mut Problem) -> Result<Imported, Fault> {
    let file = problem.root.join("metadata.json");
    // The name is a common one, so a file without this key is some other tool's.
    if !text::read(&file, MAX_FILE).is_ok_and(|text| text.contains("\"sample_in_pattern\"")) {
        return Ok(Imported::default());
    }
    problem.settings.push(file.clone());
    let document = Document::open(&file)?;
    let metadata: Metadata = document.parse()?;
    let samples = Glob::new(metadata.sample_in_pattern.as_deref().unwrap_or("in_*.txt"));
    let samples = samples.map_err(|error| document.fault_at(&["sample_in_pattern"], error))?;
    let mut imported = Imported {
        file,
        time: metadata.timeout_ms.and_then(|ms| time_limit(ms.trunc() / 1000.0)),
        samples: Some(samples.compile_matcher()),
        ..Imported::default()
    };
    match metadata.judge {
        None | Some(Method::Normal) => {}
        Some(Method::Multisolution) => imported.needs_checker = true,
        Some(Method::Interactive) => imported.is_interactive = true,
        Some(Method::Decimal { error_type, diff }) => {
            let diff = check_tolerance(diff).map_err(|why| document.fault_at(&["judge", "diff"], why))?;
            imported.comparison = Some(Comparison {
                abs_tolerance: (error_type != ErrorType::Relative).then_some(diff),
                rel_tolerance: (error_type != ErrorType::Absolute).then_some(diff),
                ..Comparison::default()
            });
        }
    }
    Ok(imported)
}
