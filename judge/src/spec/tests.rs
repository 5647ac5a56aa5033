use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::base::testing::seeded;

mod drafts;
mod script;

/// Between them they use all of the language.
const SPECS: [&str; 24] = [
    "N X Y; 1 <= N <= 10^6; 2 <= X <= Y <= 50",
    "T\nrepeat T\n  N M\n  A[N]\n  S\n  repeat M: U V W\n1 <= T <= 20\n2 <= N <= 200\nN-1 <= M <= 200\n\
     -10^9 <= A <= 10^9\n1 <= W <= 1e9\nA is distinct\nS is [a-z]{N}\nU V is a connected simple graph on N\nsum N <= 200",
    "N\nrepeat N-1: U V\n1 <= N <= 300\nU V is a tree on N\nU < V",
    "N\nrepeat N-1: U V\n2 <= N <= 30\nU V is a path on N from 0",
    "N M\nrepeat M: U V\n1 <= N <= 9; 0 <= M <= 100\nU V is a simple directed acyclic graph on N",
    "N M\nA[M]\nB[M]\n2 <= N <= 30; 1 <= M <= 50\nA B is a simple graph on N",
    "N\nP[N-1]\nQ[N]\n1 <= N <= 100; 1 <= P <= i; Q is a permutation",
    "N M\nA[M]\n1 <= M <= N <= 100; 1 <= A <= N; A is increasing; last(A) = N",
    "N\nA[N]\n3 <= N < 100; N is odd; 0 = A_1 < A_2 < \\cdots < A_N \\leq 10^9",
    "M\nD[M]\n1 <= M, D <= 100; sum(D) % 2 = 1; D != prev(D)",
    "N\nA[N]\nK\n2 <= N <= 50; 1 <= A <= K <= 1000; min(A) < max(A); A % 100 = 0",
    "H W\nrepeat H: S\n1 <= H, W; 2 <= HW <= 60; S is [.#SG]{W}; sum count(S, \"S\") = 1; sum count(S, \"G\") = 1",
    "N\nrepeat N: S\n1 <= N <= 50; S is [a-c]+; sum |S| <= 200; S is distinct",
    "N Q\nrepeat Q\n  one of\n    1 U V\n    2 U\n    \"say\" C\n1 <= N, Q <= 40; 1 <= U, V <= N; U != V; C is L|R|(ab)+c?; |C| <= 9",
    "N\nrepeat N: K B[K]\nblank\nC[2*N]\n1 <= N <= 9; 0 <= K <= N; 1 <= B <= 9; B is decreasing; C in {-1, 4, 1000}",
    "N\nL[N]\nD[N]\n1 <= N <= 50; 1 <= D <= L <= 10^9",
    "N\nrepeat N: X Y\n1 <= N <= 25; |X|, |Y| <= 2; X Y is distinct",
    "N\nA[N]\nX Y\n1 <= N <= 9; 1 <= A, X, Y <= 10; X not in A; Y in A; count(A, 7) = 1",
    "N\nrepeat N: X Y\n1 <= N <= 30; X, Y is real(3); 0.1 <= X < Y <= 0.5",
    "S\nT\nS, T is [A-Z][a-z ]*\\.; 2 <= |S| = |T| <= 40; S != T",
    "T\nrepeat T: N M\n1 <= T <= 100; 1 <= N, M <= 1000; sum N*M <= 1000",
    "N\nA[N]\n2 <= N <= 40; 0 <= A <= 10; sum(A) = 17",
    "N; repeat N-1: U V; 2 <= N <= 9; U V is a tree on N; U <= 3",
    "T; repeat T:\n  N\n  repeat N-1: U V\n  R\n1 <= T <= 5; 1 <= R,U,V <= N <= 30; U V is a tree on N",
];

fn parse(text: &str) -> Result<Spec, String> {
    let (all, own) = (["small".to_owned(), "large".to_owned()], ["small".to_owned()]);
    Spec::new(&[Text { file: "input.spec", text }], Groups { all: &all, own: &own })
        .map_err(|it| it.to_string())
}

#[track_caller]
fn objection(spec: &str, input: &str) -> String {
    parse(spec).unwrap().validate(&mut input.as_bytes(), true).unwrap().err().unwrap_or_default()
}

#[track_caller]
fn require_valid(spec: &Spec, input: &[u8]) {
    let verdict = spec.validate(&mut &input[..], true).unwrap();
    assert_eq!(verdict, Ok(()), "{}", String::from_utf8_lossy(input));
}

#[test]
fn an_objection_gives_the_line_the_name_the_value_and_the_rule() {
    let spec = "N\nA[N]\n1 <= N <= 5\n1 <= A <= N  # small";
    for (input, why) in [
        ("2\n1 2\n", ""),
        ("2\n1 3\n", "line 2: A is 3 and N is 2, which breaks `1 <= A <= N` (line 4 of input.spec)"),
        ("2\n1\n", "line 2: the line ends where A should be, as its token 2"),
        ("2\n1 2 \n", "line 2: the line should end before ` `"),
        ("2\n1  2\n", "line 2: there is a blank too many before A"),
        (
            "2\n1 02\n",
            "line 2: A is `02`, which is not an integer of at most 36 digits in its plain spelling",
        ),
        ("2\n", "line 2: the input ends where A should be"),
        ("2\n1 2", "line 2: the last line has no line end"),
        ("2\n1 2\n\n", "line 3: the input should have ended, but there is an empty line"),
    ] {
        assert_eq!(objection(spec, input), why);
    }
}

const ARRAY: &str = "N\nA[N]\n";
const EDGES: &str = "N M\nrepeat M: U V\nU V is a ";
/// Each is a layout, a rule, a valid input and an invalid one.
const RULES: [(&str, &str, &str, &str); 29] = [
    (ARRAY, "A is distinct", "2|1 2", "2|1 1"),
    (ARRAY, "A_i is sorted", "2|1 1", "2|2 1"),
    (ARRAY, "A is increasing", "0|", "2|1 1"),
    (ARRAY, "A is a permutation", "2|2 1", "2|2 3"),
    (ARRAY, "A_i ≠ A_{i+1} (1 ≤ i < N)", "3|1 2 1", "3|1 2 2"),
    (ARRAY, "1 \\le A_i \\le i", "2|1 2", "2|2 1"),
    (ARRAY, "A_1 = 4; A_N = 5", "2|4 5", "2|4 4"),
    (ARRAY, "\\sum_{i=1}^N A_i \\leq 2 \\times 10^{1}", "2|10 10", "2|10 11"),
    (ARRAY, "A < max(A) + 1; min(A) < max(A)", "2|1 2", "2|2 2"),
    (ARRAY, "A <= \\frac{N(N-1)}{2}", "3|3 3 3", "3|3 4 3"),
    (ARRAY, "1 <= N <= 2, 5 <= A <= 200,000", "1|200000", "1|4"),
    (ARRAY, "N <= 2, A <= 9; 0 <= A_i <= A_{i+1} <= 9", "2|1 1", "3|3 3 3"),
    (ARRAY, "in small: N <= 1; in large: N <= 0", "1|7", "2|7 7"),
    (ARRAY, "A < \\frac{N}{2}", "3|1 1 1", "2|1 1"),
    (ARRAY, "\\frac{N}{2} <= A", "2|1 1", "3|1 1 1"),
    ("X\n", "X = -7 / 2", "-4", "-3"),
    ("X\n", "X is real(2); X < 1e-1", "0.09", "0.001"),
    ("S\n", "S is [01]{2,3}(x|yz)*", "01xyzx", "0110"),
    ("S\n", "S is [.#]+; count(S, \"#\") = 1  # one", ".#", "##"),
    ("T\nrepeat T\n  N\n  A[N]\n", "A is distinct; sum N <= 3", "2|1|5|2|5 6", "2|2|5 6|2|5 6"),
    ("Q\nrepeat Q\n  one of\n    1 T\n    2 T X\n", "T is increasing", "2|1 3|2 4 0", "2|1 3|2 3 0"),
    ("N\nrepeat N: A B\nrepeat N: A B\n", "A < B", "1|1 2|5 6", "1|1 2|6 5"),
    (EDGES, "tree on N", "3 2|1 2|3 2", "3 1|1 2"),
    (EDGES, "star on N", "4 3|1 2|3 2|2 4", "4 3|1 2|2 3|3 4"),
    (EDGES, "graph on N", "2 2|1 1|1 1", "2 1|1 3"),
    (EDGES, "simple graph on N", "3 1|1 2", "3 2|1 2|2 1"),
    (EDGES, "simple directed graph on N", "3 2|1 2|2 1", "3 1|1 1"),
    (EDGES, "connected graph on N", "1 0", "3 2|1 2|2 1"),
    (EDGES, "directed acyclic graph on N", "3 3|1 2|2 3|1 3", "3 3|1 2|2 3|3 1"),
];

#[test]
fn each_kind_of_rule_tells_a_valid_input_from_an_invalid_one() {
    for (layout, rule, valid, invalid) in RULES {
        let [valid, invalid] =
            [valid, invalid].map(|it| objection(&format!("{layout}{rule}"), &(it.replace('|', "\n") + "\n")));
        assert!(valid.is_empty() && !invalid.is_empty(), "{rule}: {valid}");
    }
}

#[test]
fn a_broken_spec_gets_its_line_its_column_and_a_way_out() {
    for (spec, error) in [
        (
            "N\n1 <= n",
            "2:6: the layout has no `n` so far. Add it, or put text in double quotes. Did you mean `N`?",
        ),
        ("N; N <= 5 5", "1:11: `5` is unexpected here."),
        ("A[N]\nN", "1:3: the layout has no `N` so far."),
        ("N\nA[N]\nA is distnct", "3:6: nothing can be `distnct`."),
        ("N\nA[N]\nA_i != A_j", "3:5: the subscript of A_i matters here"),
        ("N\nA[N]\nA_2 = 1", "3:5: the subscript of A_2 matters here"),
        ("N\nA[N]\nA_i = 1 (2 <= i <= N)", "3:9: this range is not a whole array."),
        ("N\nA[N]\nA_{i+1} <= 5", "the subscript of A_i+1 matters here"),
        ("N\nrepeat N: A[N]\nA_{i,i} = 0", "the subscript of A_i,i matters here"),
        ("N M\nA[N]\nB[M]\nA_i = 1 (1 <= i <= M)", "this range is not a whole array."),
        ("N\nA[N]\nA_2 < ... < A_N", "these dots do not cover all of A."),
        ("N\nA[N]\nA is Distinct.", "nothing can be `Distinct.`."),
        ("N\nN is an integer between 1 and 5", "nothing can be `an integer between"),
        ("N\nA_1 ... A_N", "2:5: `...` is unexpected here."),
        ("N\nrepeat N\nA", "2:1: nothing is indented below this."),
        ("S\nS is [a-z", "2:6: this `[` is never closed."),
        ("S\nS is .+\n1 <= S", "3:3: this compares a word with a number."),
        ("N\nin smal: N <= 5", "2:4: no group is called `smal`."),
        ("N\n5 <= N\nN <= 4", "3:1: no input can meet `N <= 4`"),
        ("N\nA[N]\nN = 6; 1 <= A <= 5; A is distinct", "no input can meet"),
        ("T\nrepeat T: N\nT = 9; N >= 2; sum N <= 17", "no input can meet"),
        ("N M\nrepeat M: U V\nN = 4; M = 7; U V is a simple graph on N", "no input can meet"),
    ] {
        let message = parse(spec).err().unwrap_or_default();
        assert!(message.contains(error), "{spec}: {message}");
    }
}

#[test]
fn what_cannot_be_generated_is_refused_by_name() {
    for (spec, error) in [
        ("N\n1 <= N <= 10^9\nN % 2 = 0\nN % 4 = 1", "no input was found that meets `N %"),
        ("N\nA[N]\nN = 10^12; A = 1", "2:1: this makes an input of more than 128 MiB."),
        ("N\nS\nN = 10^12; S is a{N}", "this makes an input of more than 128 MiB."),
    ] {
        let message = parse(spec).unwrap().generate(1).unwrap_err().to_string();
        assert!(message.contains(error), "{spec}: {message}");
    }
}

#[test]
fn a_rule_in_a_loop_that_may_be_empty_leaves_the_smallest_input() {
    let spec = parse("N M\nrepeat M: U V\nN = 1; 0 <= M <= 5; 1 <= U < V <= N").unwrap();
    assert_eq!(spec.generate(1).unwrap(), b"1 0\n");
}

#[test]
fn permutations_that_a_rule_relates_are_built_in_every_shape() {
    let spec = parse("N; A[N]; B[N]; N = 4000; A, B is a permutation; A != B; A != i").unwrap();
    (0..spec.shapes().len()).for_each(|shape| require_valid(&spec, &spec.largest(shape, 1).unwrap()));
}

#[test]
fn an_input_reaches_bounds_ties_and_shapes() {
    let spec = parse("N K; A[N]; 1 <= K <= N <= 40; 0 <= A <= 99").unwrap();
    assert_eq!(spec.reached(b"3 2\n5 6 7\n"), [""; 0]);
    assert_eq!(spec.reached(b"2 2\n5 99\n"), ["A = 99", "K = N"]);
    assert_eq!(spec.reached(b"2 2\n5 100\n"), [""; 0]);
    let rising: Vec<_> = (1..=30).map(|it| it.to_string()).collect();
    assert_eq!(spec.reached(format!("30 2\n{}\n", rising.join(" ")).as_bytes()), ["a long A, ascending"]);

    let tree = parse("N; repeat N-1: U V; 2 <= N <= 40; U V is a tree on N").unwrap();
    let largest = |name| tree.largest(tree.shapes().iter().position(|it| *it == name).unwrap(), 1).unwrap();
    assert_eq!(tree.reached(&largest("path")), ["N = 40", "a large tree that is a path"]);
    assert_eq!(tree.reached(&largest("star")), ["N = 40", "a large tree that is a star"]);
}

#[test]
fn a_long_word_before_a_long_array_is_not_too_large() {
    assert!(parse("N; S; A[N]; N = 10^5; S is a{N}; A = 1").unwrap().generate(1).is_ok());
}

/// Users check in what recipes give. If this fails, their `gen --check` would: undo the change.
#[test]
fn recipes_give_the_same_bytes_in_every_release() {
    assert_eq!(parse(SPECS[0]).unwrap().generate(1).unwrap(), b"368190 48 48\n");
    let mut hasher = blake3::Hasher::new();
    for (spec, seed) in SPECS.iter().flat_map(|spec| (0..5).map(move |seed| (spec, seed))) {
        hasher.update(&parse(spec).unwrap().generate(seed).unwrap());
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "b855acb5d358f770");
}

#[test]
fn the_largest_inputs_reach_the_bounds_in_their_shapes() {
    let largest = |text: &str, shape: &str| {
        let spec = parse(text).unwrap();
        let input = spec.largest(spec.shapes().iter().position(|it| *it == shape).unwrap(), 1).unwrap();
        String::from_utf8(input).unwrap()
    };
    assert_eq!(largest("N\nA[N]\n1 <= N <= 4; 0 <= A <= 9", "alternating"), "4\n0 9 0 9\n");
    assert_eq!(largest(SPECS[2], "star").lines().filter(|line| line.starts_with("1 ")).count(), 299);
    assert!(largest(SPECS[1], "random").starts_with("1\n200 200\n"));
    assert!(largest(SPECS[1], "many tests").starts_with("20\n10 "));
    assert_eq!(largest("S\nS is [a-z]{1,6}", "one letter"), "aaaaaa\n");
    for spec in SPECS.map(|text| parse(text).unwrap()) {
        (0..spec.shapes().len()).for_each(|shape| require_valid(&spec, &spec.largest(shape, 1).unwrap()));
    }
}

#[test]
fn the_search_starts_small_and_reaches_bounds_constants_and_samples() {
    let spec = Arc::new(parse("N K\n1 <= N, K <= 10^18").unwrap());
    let search = Search::new(
        spec,
        &[b"314159265358 5\n".to_vec()],
        Constants::of([&b"if n == 7_654_321:"[..]]).into(),
    );
    let inputs: Vec<_> =
        (1..400).map(|seed| String::from_utf8(search.input(seed).unwrap()).unwrap()).collect();
    assert!(inputs[..16].iter().all(|input| input.len() <= 6), "{:?}", &inputs[..16]);
    for start in ["1000000000000000000 ", "999999999999999999 ", "7654321 ", "314159265359 "] {
        assert!(inputs.iter().any(|input| input.starts_with(start)), "{start}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn whatever_is_generated_or_edited_is_valid(text in prop::sample::select(&SPECS), seed in 0..5000_u64) {
        let spec = Arc::new(parse(text).unwrap());
        let plain = spec.generate(seed).unwrap();
        require_valid(&spec, &plain);
        let input = Search::new(spec.clone(), &[plain], Constants::of([&b"12 'ab'"[..]]).into()).input(seed).unwrap();
        require_valid(&spec, &input);
        let parts = spec.take_apart(&input).unwrap();
        let edits = spec.edits(&parts, false).step_by(1 + parts.tokens.len() / 3).flat_map(|list| list.take(3));
        edits.filter_map(|edit| spec.edited(&parts, &edit)).for_each(|edited| require_valid(&spec, &edited));
    }

    #[test]
    fn a_damaged_spec_never_panics(
        text in prop::sample::select(&SPECS),
        damage in prop::collection::vec((any::<usize>(), 0..4_usize, "|[-+*/%^|(){}\\[\\],;:=<\"_#\\\\ \n0NAié≤]|10\\^36| is |sum |\\.\\.\\."), 1..3),
    ) {
        let mut text: Vec<_> = text.chars().collect();
        for (at, removed, added) in damage {
            let at = at % text.len();
            text.splice(at..text.len().min(at + removed), added.chars());
        }
        match parse(&String::from_iter(text)) {
            Ok(spec) => spec.repair(&Parts::default(), &style::Style::SIMPLEST, 1).into_iter().for_each(|input| require_valid(&spec, &input)),
            Err(message) => prop_assert!(message.starts_with("input.spec"), "{}", message),
        }
    }

    #[test]
    fn patterns_match_as_a_library_s_do(
        pattern in "(\\(([ab.]|\\[ab\\])[*+?]?(\\|[ab]{1,2})?\\)(\\{[0-2](,[23]?)?\\}|[*+?])?|[ab][*+]?){1,3}",
        word in "[abc]{1,6}",
    ) {
        let ours = objection(&format!("S\nS is ({pattern})"), &format!("{word}\n")).is_empty();
        prop_assert_eq!(ours, regex_automata::meta::Regex::new(&format!("^(?:{pattern})$")).unwrap().is_match(&word));
    }
}

#[test]
fn a_grid_has_no_tests_and_a_test_may_be_a_list() {
    assert_eq!(outline::test_starts(b"4\n#...\n.#..\n..#.\n...#\n"), None);
    let lists = b"3\n2\n11 12\n13 14\n1\n15 16\n3\n17 18\n19 20\n21 22\n";
    assert_eq!(outline::test_starts(lists), Some((vec![1, 4, 6], true)));
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn tests_start_within_any_input(input in "([1-3]\n|[1-3] [1-3]\n|[#.]{1,3}\n){0,9}") {
        let starts = outline::test_starts(input.as_bytes()).unwrap_or_default().0;
        prop_assert!(starts.is_sorted() && starts.iter().all(|&line| line <= input.lines().count()));
    }
}
