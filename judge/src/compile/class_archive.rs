//! An archive of the classes that javac loads, which its JVM then maps and need not parse (Java 13 or later).
//!
//! Only the compiler uses it, so neither the classes that it writes nor their times change.

use super::precompile::Precompilation;
use super::tools::Tools;
use crate::language::{Language, Template};

/// It uses the features of most solutions, so that compiling it loads the parts of javac that they need.
const SAMPLE: &str = r#"import java.io.*;
import java.util.*;

class Sample {
    static class Pair implements Comparable<Pair> {
        long value;

        @Override
        public int compareTo(Pair other) { return Long.compare(value, other.value); }
    }

    public static void main(String[] args) throws IOException {
        List<int[]> rows = new ArrayList<>();
        try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in))) {
            for (int left = 2; left > 0; left--) rows.add(new int[] {Integer.parseInt(input.readLine())});
        } catch (NumberFormatException error) {
            throw new IllegalStateException("no number: " + error);
        }
        rows.sort((one, other) -> one[0] - other[0]);
        for (int[] row : rows) {
            switch (row[0]) {
                case 0: break;
                default: Arrays.stream(row).mapToObj(String::valueOf).forEach(System.out::println);
            }
        }
    }
}
"#;

/// The archive that would speed up this build, if any.
pub fn for_build(language: &Language, tools: &Tools) -> Option<Precompilation> {
    let build = language.build.as_ref().filter(|_| language.name == "java" && !language.customised)?;
    let words = build.words.iter().map(|word| word.replace("{sources}", "{out}/Sample.java"));
    // A JVM that has changed since passes the archive over, and its complaint is no part of the log.
    let flags = ["-J-XX:SharedArchiveFile={out}/javac.jsa", "-J-Xlog:disable", "-J-XX:-PrintWarnings"];
    // Huge pages save it some page faults.
    let huge_pages = cfg!(target_os = "linux").then_some("-J-XX:+UseTransparentHugePages");
    Some(Precompilation {
        files: vec![("Sample.java".into(), SAMPLE.into())],
        command: Template::from_words(words.chain(["-J-XX:ArchiveClassesAtExit={out}/javac.jsa".into()])),
        tools: tools.clone(),
        product: "javac.jsa".into(),
        flags: flags.into_iter().chain(huge_pages).map(Into::into).collect(),
        doubts: Vec::new(),
    })
}
