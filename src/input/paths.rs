//! Paths in commands: spelled for a shell, or without their folders.

use std::path::Path;

/// Those of any system, since stored commands travel.
pub(crate) const SEPARATORS: [char; 2] = ['/', '\\'];

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or(path)
}

/// A word that a POSIX shell passes on unchanged.
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "=,:./_-+%@".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
    }
}

/// A path for a command that the user may copy. It must not look like a flag.
pub(crate) fn path_word(path: &Path) -> String {
    let text = path.display().to_string();
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text })
}

/// A command with each path cut down to the name of its file.
pub(crate) fn command_without_folders(command: &str) -> String {
    let (words, mut stored) = (shlex::split(command).unwrap_or_default(), Vec::new());
    for (position, word) in words.iter().enumerate() {
        let is_variant = position > 0 && words[position - 1] == "--variant";
        let name = word.split_inclusive(':').next().filter(|name| is_variant && !name.contains('='));
        let (name, value) = word.split_at(name.map_or(0, str::len));
        let kept = name.to_owned() + &without_folders(value);
        stored.push(if word.starts_with('-') { shell_word(&kept) } else { path_word(kept.as_ref()) });
    }
    stored.join(" ")
}

/// A flag's value, such as `bots/a.toml:network=nets/b.network,greedy`, with only the names of its files.
pub(crate) fn without_folders(value: &str) -> String {
    const MARKS: [char; 3] = [',', ':', '='];
    let (mut kept, mut path) = (String::new(), String::new());
    for piece in value.split_inclusive(MARKS) {
        path += piece;
        // A mark can be part of a folder's name, so a path goes on until it names a file.
        if kept.ends_with("name=") || !path.contains(SEPARATORS) {
            kept += &std::mem::take(&mut path);
        } else if file_name(&path).contains('.') {
            kept += file_name(&std::mem::take(&mut path));
        }
    }
    if path.is_empty() { kept } else { kept + "..." }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_everything_but_its_folders() {
        for (command, expected) in [
            ("run '/home/a b/e.toml' --rules ../x/r.toml", "run e.toml --rules r.toml"),
            ("run --rules /home/a,b=c:d/r.toml", "run --rules r.toml"),
            (
                "run --bots x/a.toml:network=/y/b.network:name=a/b,greedy",
                "run --bots a.toml:network=b.network:name=a/b,greedy",
            ),
            ("run --vary rules=x/a.toml,super,y/b.toml", "run --vary rules=a.toml,super,b.toml"),
            (
                "run --variant 5/6:rules=x/a.toml --variant rules=x/b.toml",
                "run --variant 5/6:rules=a.toml --variant rules=b.toml",
            ),
            (
                r"run --rules '\\host\me\r.toml' --set 'bot.0.command=sh /home/me'",
                "run --rules r.toml --set bot.0.command=...",
            ),
            (
                "design --want turns_mean=..base --vary hand_size=4..10",
                "design --want turns_mean=..base --vary hand_size=4..10",
            ),
        ] {
            assert_eq!(command_without_folders(command), expected);
        }
    }
}
