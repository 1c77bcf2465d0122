//! Finds which of a bot's files starts it.

use super::upload::Files;
use crate::text::list;

/// The names that mark a file as the one to start, best first.
const MAIN_STEMS: [&str; 4] = ["bot", "main", "__main__", "index"];

pub(super) fn extension(path: &str) -> String {
    path.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

pub(super) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The only candidate, or else the one with a name like `bot`, or else the only one at the top.
pub(super) fn choose<'a>(candidates: &[&'a str]) -> Option<&'a str> {
    let depth = |path: &str| path.matches('/').count();
    let name_rank = |path: &str| {
        let rank = MAIN_STEMS.iter().position(|main| stem(path).eq_ignore_ascii_case(main));
        rank.unwrap_or(MAIN_STEMS.len())
    };
    let rank = |path: &str| (depth(path), name_rank(path));
    let best = candidates.iter().copied().min_by_key(|path| rank(path))?;
    (candidates.iter().filter(|path| rank(path) == rank(best)).count() == 1).then_some(best)
}

pub(super) fn main_file<'a>(sources: &[&'a str]) -> Result<&'a str, String> {
    choose(sources).ok_or_else(|| {
        let name = format!("bot.{}", extension(sources[0]));
        format!("any of {} could start the bot: name the one that does {name}", list(sources))
    })
}

/// The class that has `main`, with its package.
pub(super) fn main_class(sources: &[&str], files: &Files) -> Result<String, String> {
    let code = |path: &str| {
        let text = String::from_utf8_lossy(&files[path]);
        let lines = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    };
    let has_main =
        |path: &&str| ["void main(", "void main ("].iter().any(|it| code(path).contains(it));
    let candidates: Vec<_> = sources.iter().copied().filter(has_main).collect();
    if candidates.is_empty() {
        return Err("no class has a method public static void main(String[] args)".into());
    }
    let path = main_file(&candidates)?;
    let code = code(path);
    let header = code.split('{').next().unwrap_or_default();
    let package =
        header.split(';').find_map(|statement| Some(statement.rsplit_once("package ")?.1));
    let class = package.map(|it| format!("{}.", it.trim())).unwrap_or_default() + stem(path);
    // It becomes an argument of `java`, so it must not be able to pass for an option.
    if !class.chars().all(|it| it.is_alphanumeric() || "._$".contains(it)) {
        return Err(format!("{class:?} is not the name of a class: name the file after its class"));
    }
    Ok(class)
}

/// Java wants a file named after its public class, and a school's system renames a single file.
pub(super) fn name_after_public_class(files: &mut Files) {
    let [content] = &files.values().collect::<Vec<_>>()[..] else { return };
    let text = String::from_utf8_lossy(content);
    let declaration =
        text.lines().find(|line| line.starts_with("public ") && line.contains("class "));
    let name = declaration.and_then(|line| {
        line.split_once("class ")?.1.split(|it: char| !it.is_alphanumeric() && it != '_').next()
    });
    if let Some(name) =
        name.filter(|name| (1..100).contains(&name.len())).map(|name| format!("{name}.java"))
    {
        *files =
            std::mem::take(files).into_values().map(|content| (name.clone(), content)).collect();
    }
}
