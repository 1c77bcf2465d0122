use super::{EditorLanguage::*, *};

#[track_caller]
fn check(language: EditorLanguage, output: &str, message: &str, line: Option<u32>) {
    let report = ErrorReport::read(language, output, "it exited".into());
    assert_eq!((report.message.as_str(), report.line), (message, line));
}

const PYTHON_START: &str = r#"printed earlier
Traceback (most recent call last):
  File "bot.py", line 30, in <module>
    run(choose)
  File "starter.py", line 150, in play
    to = choose(pit)
"#;

#[test]
fn a_python_error_is_at_the_authors_innermost_line() {
    let in_library = r#"  File "bot.py", line 12, in choose
    step(head, "up")
  File "starter.py", line 60, in step
    return STEPS[way]
KeyError: 'up'"#;
    check(Python, &[PYTHON_START, in_library].concat(), "KeyError: 'up'", Some(12));
    let bad_answer = [PYTHON_START, "ValueError: choose returned None"].concat();
    check(Python, &bad_answer, "ValueError: choose returned None", None);
    let syntax = "  File \"./bot.py\", line 3\n    def f(\n         ^\nSyntaxError: never closed";
    check(Python, syntax, "SyntaxError: never closed", Some(3));
    let indentation = "Sorry: IndentationError: unexpected indent (bot.py, line 7)";
    check(Python, indentation, "IndentationError: unexpected indent", Some(7));
    check(Python, "  File \"robot.py\", line 3\nOops", "Oops", None);
}

#[test]
fn a_javascript_error_is_at_the_authors_innermost_line() {
    let output = "file://starter.cjs:60\n  STEPS[way][0]\n  ^\n\nTypeError: no such way\n    \
        at step (starter.cjs:60:3)\n    at choose (file://bot.mjs:12:9)\n    at file://bot.mjs:30:1";
    check(JavaScript, output, "TypeError: no such way", Some(12));
}

#[test]
fn a_java_error_is_the_compilers_first_or_at_the_authors_innermost_line() {
    let compiler = "./Bot.java:4: warning: old\n./Bot.java:9: error: ';' expected\n  int x\n\
        ./Bot.java:11: error: cannot find symbol";
    check(Java, compiler, "';' expected", Some(9));
    let unknown = "./Bot.java:3: error: cannot find symbol\n  x = 1;\n  ^\n  symbol:   variable x";
    check(Java, unknown, "cannot find symbol: variable x", Some(3));
    let crash = "Exception in thread \"main\" java.lang.ArithmeticException: / by zero\n \
        at Bot.rate(Bot.java:21)\n at Bot.updateState(Bot.java:14)";
    check(Java, crash, "ArithmeticException: / by zero", Some(21));
    let caught = "printed\njava.io.IOException: no\n at Bot.updateState(Bot.java:14)";
    check(Java, caught, "java.io.IOException: no", Some(14));
}

#[test]
fn output_with_no_error_in_it_gives_the_fallback_and_a_long_one_keeps_both_ends() {
    for language in EditorLanguage::ALL {
        check(language, "hello\n", "it exited", None);
    }
    let long = format!("first{}last", "é".repeat(100_000));
    let kept = ErrorReport::read(Python, &long, String::new()).output;
    assert!(kept.starts_with("first") && kept.ends_with("last") && kept.len() < 40_000);
}
