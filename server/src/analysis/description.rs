//! Makes Slither's descriptions read well and come out the same on every run.

/// Places in `own_file` lose its name.
pub fn tidy(description: &str, own_file: &str) -> String {
    let lines: Vec<_> = description.trim().lines().map(str::trim_end).collect();
    let sorted = sort_lists(&lines).join("\n").replace('\t', "  ");
    let own_place = format!("({own_file}#");
    let mut pieces = sorted.split(&own_place);
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let is_range = piece.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('-');
        text + if is_range { "(lines " } else { "(line " } + piece
    })
}

/// Slither prints its lists in the order of Python's sets, which varies.
fn sort_lists<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut blocks = Vec::new();
    let mut rest = lines;
    while let [head, tail @ ..] = rest {
        let nested = tail.iter().take_while(|line| depth(line) > depth(head)).count();
        blocks.push([vec![*head], sort_lists(&tail[..nested])].concat());
        rest = &tail[nested..];
    }
    let is_item = |block: &[&str]| block[0].trim_start().starts_with('-');
    for list in blocks.chunk_by_mut(|a, b| is_item(a) && is_item(b)) {
        list.sort_by_cached_key(|block| (line_number(block[0]), block.clone()));
    }
    blocks.concat()
}

fn line_number(item: &str) -> Option<u32> {
    item.rsplit_once(".sol#")?.1.split(['-', ')']).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn list_items_follow_the_source_and_keep_their_children() {
        let printed = "In f (Contract.sol#3-12):\n\tCalls:\n\t- a (Contract.sol#10)\n\t\t- x\n\
                       \t- b (Contract.sol#9)\n\tWrites:\n\t- c (Contract.sol#4)\n";
        let tidied = "In f (lines 3-12):\n  Calls:\n  - b (line 9)\n  - a (line 10)\n    - x\n  \
                      Writes:\n  - c (line 4)";
        assert_eq!(super::tidy(printed, "Contract.sol"), tidied);
    }
}
