//! The list of a task's tests and subtasks: `gen/GEN`, or task-maker's `gen/cases.gen`.

use std::collections::HashMap;

use crate::base::diagnostic::{Fault, Place};
use crate::model::MAX_POINTS;

#[derive(Debug, Default, PartialEq)]
pub struct GenList {
    pub tests: Vec<Test>,
    pub subtasks: Vec<ListedSubtask>,
    /// The path and the arguments of the validator that `cases.gen` calls `default`.
    pub validator: Option<Vec<String>>,
    pub has_other_validators: bool,
}

#[derive(Debug, PartialEq)]
pub enum Test {
    /// The path is from the task's folder.
    Copy(String),
    /// `gen/GEN` names no generator, since it has only one.
    Run { generator: Option<String>, args: Vec<String> },
}

#[derive(Debug, Default, PartialEq)]
pub struct ListedSubtask {
    pub name: Option<String>,
    pub points: f64,
    /// Its own tests, by their numbers.
    pub tests: Vec<usize>,
    /// The subtasks whose tests it has too. `*` stands for all.
    pub includes: Vec<String>,
}

impl GenList {
    pub fn of_gen(file: &str, text: &str) -> Result<Self, Fault> {
        Self::of_lines(file, text, |list, line, comment| {
            let (command, rest) = comment.split_once(':').unwrap_or_default();
            let rest = rest.split('#').next().unwrap_or_default().trim();
            match (line.is_empty(), command) {
                (false, "ST" | "COPY") => {
                    Err(format!("a test and `#{command}:` share this line. Give each its own"))
                }
                (false, _) => list.add(Test::Run { generator: None, args: words(line) }),
                (true, "COPY") => list.add(Test::Copy(rest.to_owned())),
                (true, "ST") => list.begin(rest, None),
                (true, "STNAME") => list.current().map(|subtask| subtask.name = Some(rest.to_owned())),
                (true, "STDEP") => list.current().map(|subtask| subtask.includes.extend(words(rest))),
                (true, _) => Ok(()),
            }
        })
    }

    pub fn of_cases_gen(file: &str, text: &str) -> Result<Self, Fault> {
        let (mut generators, mut current) = (HashMap::<String, String>::new(), "default".to_owned());
        Self::of_lines(file, text, |list, line, _| {
            let run = |generator: &str, args: &str| {
                let unknown = || format!("there is no generator `{generator}`. Declare it with `: GEN`");
                let generator = Some(generators.get(generator).ok_or_else(unknown)?.clone());
                let args = shlex::split(args).ok_or("a quote is not closed. Close it")?;
                Ok::<_, String>(Test::Run { generator, args })
            };
            let Some((command, rest)) = line.strip_prefix(':').map(first_word) else {
                return if line.is_empty() { Ok(()) } else { list.add(run(&current, line)?) };
            };
            let (name, more) = first_word(rest);
            match command {
                "RUN" => list.add(run(name, more)?)?,
                "COPY" => list.add(Test::Copy(rest.to_owned()))?,
                "SUBTASK" => {
                    "default".clone_into(&mut current);
                    list.begin(name, Some(more).filter(|more| !more.is_empty()))?;
                }
                "STDEP" => list.current()?.includes.extend(words(rest)),
                "GEN" if more.is_empty() => name.clone_into(&mut current),
                "GEN" => drop(generators.insert(name.to_owned(), first_word(more).0.to_owned())),
                "VAL" if name == "default" && !more.is_empty() => list.validator = Some(words(more)),
                "VAL" => list.has_other_validators |= name != "default",
                // It checks the generators' arguments, and makes no test.
                "CONSTRAINT" => {}
                _ => return Err(format!("`{command}` is no command. Correct it, or remove the line")),
            }
            Ok(())
        })
    }

    /// `read` gets what each line has before and after its first `#`.
    fn of_lines(
        file: &str,
        text: &str,
        mut read: impl FnMut(&mut Self, &str, &str) -> Result<(), String>,
    ) -> Result<Self, Fault> {
        let mut list = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            let (line, comment) = line.split_once('#').unwrap_or((line, ""));
            read(&mut list, line.trim(), comment.trim())
                .map_err(|why| Fault::problem(why + ".").at(Place::new(file, number)))?;
        }
        Ok(list)
    }

    fn add(&mut self, test: Test) -> Result<(), String> {
        if test == Test::Copy(String::new()) {
            return Err("there is nothing to copy. Name a file".to_owned());
        }
        self.subtasks.last_mut().into_iter().for_each(|subtask| subtask.tests.push(self.tests.len()));
        self.tests.push(test);
        Ok(())
    }

    fn begin(&mut self, points: &str, name: Option<&str>) -> Result<(), String> {
        if self.subtasks.is_empty() && !self.tests.is_empty() {
            return Err("tests come before the first subtask. Move this line above them".to_owned());
        }
        let number = points.parse().ok().filter(|points| (0.0..=MAX_POINTS).contains(points));
        let points =
            number.ok_or_else(|| format!("`{points}` is no number of points. Write one such as 20"))?;
        self.subtasks.push(ListedSubtask {
            name: name.map(str::to_owned),
            points,
            ..ListedSubtask::default()
        });
        Ok(())
    }

    fn current(&mut self) -> Result<&mut ListedSubtask, String> {
        self.subtasks.last_mut().ok_or_else(|| "no subtask has begun. Move this line below one".to_owned())
    }

    /// The tests of a subtask and of all that it includes, rising. The error is a name that no subtask has.
    pub fn tests_of(&self, subtask: usize) -> Result<Vec<usize>, &str> {
        let (mut reached, mut next) = (vec![subtask], 0);
        while let Some(&index) = reached.get(next) {
            for name in &self.subtasks[index].includes {
                let is_meant =
                    |&other: &usize| name == "*" || self.subtasks[other].name.as_ref() == Some(name);
                let meant: Vec<_> = (0..self.subtasks.len()).filter(is_meant).collect();
                if meant.is_empty() {
                    return Err(name);
                }
                let new: Vec<_> = meant.into_iter().filter(|other| !reached.contains(other)).collect();
                reached.extend(new);
            }
            next += 1;
        }
        reached.sort_unstable();
        Ok(reached.into_iter().flat_map(|index| self.subtasks[index].tests.clone()).collect())
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn run(generator: Option<&str>, args: &[&str]) -> Test {
        Test::Run { generator: generator.map(Into::into), args: args.iter().map(|&it| it.into()).collect() }
    }

    #[test]
    fn gen_has_a_test_for_each_line_and_each_copy() {
        let text =
            "# N seed\n#ST: 0\n#STNAME: a\n#COPY: gen/1.in\n\n# ST: 100 # all\n#STDEP: a\n 5 7 # note: big\n";
        let list = GenList::of_gen("GEN", text).unwrap();
        assert_eq!(list.tests, [Test::Copy("gen/1.in".into()), run(None, &["5", "7"])]);
        assert_eq!((list.subtasks[1].points, list.tests_of(1)), (100.0, Ok(vec![0, 1])));
    }

    #[test]
    fn cases_gen_goes_back_to_its_default_generator_with_each_subtask() {
        let text = ": GEN default gen/a.py N\n:GEN line gen/b.py\n: SUBTASK 30 small\n: GEN line\n1 'x y'\n\
                    : SUBTASK 70\n: CONSTRAINT $N < 5\n2\n: RUN line 3\n";
        let list = GenList::of_cases_gen("cases.gen", text).unwrap();
        let [a, b] = [Some("gen/a.py"), Some("gen/b.py")];
        assert_eq!(list.tests, [run(b, &["1", "x y"]), run(a, &["2"]), run(b, &["3"])]);
        assert_eq!(list.tests_of(1), Ok(vec![1, 2]));
    }

    #[test]
    fn a_line_that_cms_refuses_is_named() {
        for (text, why) in
            [("1\n#ST: 5", "before the first"), ("#ST: 5\n1 #ST: 5", "share"), ("\n#ST: x", "`x`")]
        {
            let fault = GenList::of_gen("GEN", text).unwrap_err().to_string();
            assert!(fault.contains(why) && fault.starts_with("GEN:2:"), "{fault}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn each_test_is_in_one_subtask_if_there_are_any(
            text in "((#ST: 1|#COPY: a|#STDEP: \\*|: SUBTASK 2|: GEN default g|: RUN default|:|#|7|é| )?\n){0,9}",
        ) {
            for list in [GenList::of_gen("f", &text), GenList::of_cases_gen("f", &text)].into_iter().flatten() {
                let own: Vec<_> = list.subtasks.iter().flat_map(|subtask| subtask.tests.clone()).collect();
                prop_assert!(list.subtasks.is_empty() || own == Vec::from_iter(0..list.tests.len()));
                prop_assert!((0..list.subtasks.len()).all(|it| list.tests_of(it).is_ok_and(|all| all.is_sorted())));
            }
        }
    }
}
