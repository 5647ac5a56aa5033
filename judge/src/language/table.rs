//! The languages that need no settings.

use super::{Language, Retry, Syntax, Template};

struct BuiltIn {
    name: &'static str,
    /// Other names for it, such as the folders of a Kattis `include/`.
    aliases: &'static str,
    extensions: &'static str,
    syntax: Syntax,
    build: &'static str,
    /// These flags are added to `build` for a checked build.
    checked: &'static str,
    retries: &'static [Retry],
    run: &'static str,
    env: &'static str,
    /// Programs that the compiler starts.
    companions: &'static str,
    /// What the toolchain reads outside its own and the system's folders.
    read: &'static str,
    /// What the runtime prints when it has no memory left.
    out_of_memory: &'static [&'static str],
    /// What it prints for an uncaught exception.
    threw: &'static [&'static str],
    /// The Debian package and the Homebrew formula.
    packages: (&'static str, &'static str),
}

const PLAIN: BuiltIn = BuiltIn {
    name: "",
    aliases: "",
    extensions: "",
    syntax: Syntax::Other,
    build: "",
    checked: "",
    retries: &[],
    run: "{exe}",
    env: "",
    companions: "",
    read: "",
    out_of_memory: &[],
    threw: &[],
    packages: ("", ""),
};

/// For a script or a language of `judge.json`, which may start any runtime. It leaves out those signs of
/// the single languages that a checker's own message could hold.
const THREW_IN_ANY: &[&str] = &[
    "Traceback (most recent call last)",
    "\nSyntaxError: ",
    "\nIndentationError: ",
    "Exception in thread \"",
    "\nNode.js v",
    "\ngoroutine ",
    "Unhandled Exception:",
    "CallStack (from HasCallStack)",
    ":in `<main>'",
    ":in '<main>'",
    ": Syntax error: ",
    ": syntax error near unexpected token",
    ": syntax error: unexpected end of file",
];

/// MinGW has no libraries for the sanitizers, so it checks only what needs none.
const SANITIZERS: &str = if cfg!(windows) {
    "-O1 -g -fsanitize=undefined -fsanitize-undefined-trap-on-error -D_GLIBCXX_ASSERTIONS"
} else {
    // Tracking variables takes a quarter of the build, and a trace shows only lines.
    "-O1 -g -fno-var-tracking -fno-omit-frame-pointer -fsanitize=address,undefined \
    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -U_FORTIFY_SOURCE"
};

const PYTHON: BuiltIn = BuiltIn {
    name: "python",
    aliases: "python3 python3numpy py",
    extensions: "py py3",
    syntax: Syntax::Python,
    build: "python3 -I -S -m py_compile {main}",
    run: "python3 -B {main}",
    // Sets iterate alike on every run, integers of any length can be read and printed, and numpy does not spin
    // a thread on every core.
    env: "PYTHONHASHSEED=0 PYTHONINTMAXSTRDIGITS=0 PYTHONIOENCODING=utf-8 OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1",
    out_of_memory: &["MemoryError"],
    threw: &["Traceback (most recent call last)"],
    packages: ("python3", "python"),
    ..PLAIN
};

macro_rules! jvm {
    ($start:literal) => {
        concat!(
            "java -XX:+UseSerialGC -XX:-UsePerfData -Xms{heap_mib}m -Xmx{heap_mib}m -Xmn{young_mib}m ",
            "-Xss{stack_mib}m -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true ",
            $start
        )
    };
}

const JAVA: BuiltIn = BuiltIn {
    name: "java",
    aliases: "javaalgs4",
    extensions: "java",
    syntax: Syntax::Java,
    build: "javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Xss64m \
        -encoding UTF-8 -proc:none -d {out} {sources}",
    retries: &[Retry { clues: &["unmappable character"], from: "UTF-8", to: "ISO-8859-1" }],
    run: jvm!("-cp {out} {class}"),
    out_of_memory: &["java.lang.OutOfMemoryError: Java heap", "java.lang.OutOfMemoryError: Requested array"],
    threw: &["Exception in thread \""],
    packages: ("default-jdk-headless", "openjdk"),
    ..PLAIN
};

const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "rust",
        aliases: "rs",
        extensions: "rs",
        syntax: Syntax::Rust,
        build: "rustc --edition=2024 -Copt-level=3 --cfg online_judge --crate-name solution {main} -o {exe}",
        checked: "-Copt-level=1 -Cdebuginfo=1 -Cdebug-assertions=on -Coverflow-checks=on",
        retries: &[Retry { clues: &["error"], from: "--edition=2024", to: "--edition=2021" }],
        env: "RUST_MIN_STACK={stack_bytes}",
        companions: if cfg!(windows) { "" } else { "cc" },
        out_of_memory: &["memory allocation of "],
        threw: &["panicked at "],
        packages: ("rustup", "rustup"),
        ..PLAIN
    },
    BuiltIn {
        name: "c",
        aliases: "cgmp",
        extensions: "c",
        syntax: Syntax::C,
        build: "gcc -std=gnu17 -O2 -pipe -pthread -DONLINE_JUDGE -I{folder} {sources} -o {exe} -lm",
        checked: SANITIZERS,
        packages: ("gcc", "gcc"),
        ..PLAIN
    },
    BuiltIn {
        name: "cpp",
        aliases: "c++ cppgmp",
        extensions: "cpp cc cxx c++ C",
        syntax: Syntax::C,
        build: "g++ -std=gnu++20 -O2 -pipe -pthread -DONLINE_JUDGE -I{folder} {sources} -o {exe}",
        checked: SANITIZERS,
        retries: &[
            Retry { clues: &["C++23", "std=c++2b"], from: "-std=gnu++20", to: "-std=gnu++2b" },
            // Older programs use names that the library has since taken (`data`, `size`) or dropped.
            Retry {
                clues: &["is ambiguous", "gets’ was not", "gets' was not", "C++17 does not allow"],
                from: "-std=gnu++20",
                to: "-std=gnu++11",
            },
            Retry { clues: &["error"], from: "-std=gnu++11", to: "-std=gnu++14" },
        ],
        out_of_memory: &["std::bad_alloc"],
        threw: &["terminate called ", "terminating due to uncaught exception"],
        packages: ("g++", "gcc"),
        ..PLAIN
    },
    PYTHON,
    JAVA,
    BuiltIn {
        name: "kotlin",
        aliases: "kt",
        extensions: "kt",
        syntax: Syntax::Kotlin,
        build: "kotlinc -J-Xmx1g -J-Xss64m -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 \
            -J-XX:-PrintWarnings -Djava.io.tmpdir={out} -include-runtime -d {exe}.jar {sources}",
        retries: &[],
        run: jvm!("-cp {exe}.jar {class}"),
        packages: ("kotlin", "kotlin"),
        ..JAVA
    },
    BuiltIn {
        name: "go",
        aliases: "golang",
        extensions: "go",
        syntax: Syntax::Go,
        build: "go build -gcflags=-trimpath={stage} -p 4 -o {exe} {sources}",
        env: "GOTOOLCHAIN=local GOPROXY=off GOMEMLIMIT={heap_mib}MiB",
        out_of_memory: &["runtime: out of memory"],
        threw: &["\ngoroutine "],
        packages: ("golang-go", "go"),
        ..PLAIN
    },
    BuiltIn {
        name: "javascript",
        aliases: "js node",
        extensions: "js mjs cjs",
        syntax: Syntax::JavaScript,
        build: "node --check {main}",
        run: "node --stack-size={stack_kib} --max-old-space-size={memory_mib} {main}",
        out_of_memory: &["JavaScript heap out of memory", "Array buffer allocation failed"],
        threw: &["\nNode.js v", "\n    at "],
        packages: ("nodejs", "node"),
        ..PLAIN
    },
    BuiltIn {
        name: "csharp",
        aliases: "cs c#",
        extensions: "cs",
        syntax: Syntax::CSharp,
        build: "mcs -optimize+ -unsafe -define:ONLINE_JUDGE -r:System.Numerics -out:{exe}.exe {sources}",
        run: "mono {exe}.exe",
        env: "MONO_DISABLE_SHARED_AREA=1 MONO_DEBUG=no-gdb-backtrace",
        read: "/etc/mono",
        out_of_memory: &["System.OutOfMemoryException"],
        threw: &["Unhandled Exception:"],
        packages: ("mono-mcs", "mono"),
        ..PLAIN
    },
    BuiltIn {
        name: "haskell",
        aliases: "hs",
        extensions: "hs",
        syntax: Syntax::Haskell,
        build: "ghc -O2 -v0 -i{folder} -outputdir {out} {main} -o {exe}",
        read: "/var/lib/ghc",
        out_of_memory: &[": out of memory", ": Heap exhausted"],
        threw: &[
            "CallStack (from HasCallStack)",
            ": Prelude.",
            ": Non-exhaustive ",
            ": user error (",
            ": divide by zero",
            ": does not exist (",
            ": end of file\n",
        ],
        packages: ("ghc", "ghc"),
        ..PLAIN
    },
    BuiltIn {
        name: "pascal",
        aliases: "pas",
        extensions: "pas dpr",
        syntax: Syntax::Pascal,
        build: "fpc -O2 -XS -Sgic -l- -v0ew -dONLINE_JUDGE -FU{out} -o{exe} {main}",
        read: "/etc/fpc.cfg",
        out_of_memory: &["Runtime error 203 ", "EOutOfMemory"],
        threw: &["Runtime error ", "An unhandled exception occurred"],
        packages: ("fp-compiler", "fpc"),
        ..PLAIN
    },
    BuiltIn {
        name: "ruby",
        aliases: "rb",
        extensions: "rb",
        syntax: Syntax::Ruby,
        build: "ruby --disable-gems -c {main}",
        run: "ruby {main}",
        env: "RUBY_THREAD_VM_STACK_SIZE={stack_bytes}",
        read: "/var/lib/gems",
        out_of_memory: &["NoMemoryError"],
        threw: &["Error)\n", "(Errno::", "(StopIteration)\n", "(Exception)\n"],
        packages: ("ruby", "ruby"),
        ..PLAIN
    },
    BuiltIn {
        name: "pypy",
        aliases: "pypy3 python3 python",
        extensions: "",
        build: "pypy3 -I -S -m py_compile {main}",
        run: "pypy3 -B {main}",
        packages: ("pypy3", "pypy3"),
        ..PYTHON
    },
    BuiltIn {
        name: "python2",
        aliases: "",
        extensions: "py2",
        build: "",
        run: "python2 -B {main}",
        packages: ("", "pypy"),
        ..PYTHON
    },
];

pub fn built_in() -> Vec<Language> {
    BUILT_IN.iter().map(BuiltIn::language).collect()
}

pub fn blank(name: &str) -> Language {
    Language { name: name.to_owned(), threw: THREW_IN_ANY, ..PLAIN.language() }
}

impl BuiltIn {
    fn language(&self) -> Language {
        let words = |text: &'static str| text.split_whitespace();
        let template = |text| Template::from_words(words(text));
        Language {
            name: self.name.to_owned(),
            aliases: words(self.aliases).collect(),
            extensions: words(self.extensions).map(Into::into).collect(),
            syntax: self.syntax,
            build: (!self.build.is_empty()).then(|| template(self.build)),
            checked: words(self.checked).collect(),
            flags: Vec::new(),
            debug_flags: Vec::new(),
            library: Vec::new(),
            retries: self.retries,
            customised: false,
            run: template(self.run),
            env: words(self.env)
                .filter_map(|pair| pair.split_once('='))
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            companions: words(self.companions).collect(),
            read: words(self.read).map(Into::into).collect(),
            out_of_memory: self.out_of_memory,
            threw: self.threw,
            packages: self.packages,
        }
    }
}
