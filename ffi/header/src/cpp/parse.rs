//! Reads the declarations back out of the C header, whose layout cbindgen keeps regular.

/// A parameter or a field.
pub struct Variable {
    pub name: String,
    /// The type without `const`, `struct`, stars or a length.
    pub base: String,
    pub constant: bool,
    pub pointer: bool,
    pub length: Option<String>,
}

pub enum Item {
    Constant,
    /// A name for an integer type.
    Alias(String),
    Struct(Vec<Variable>),
    Callback(String, Vec<Variable>),
    Function(String, Vec<Variable>),
}

pub struct Declaration {
    pub name: String,
    pub comment: String,
    pub item: Item,
}

fn variable(text: &str) -> Variable {
    let (head, length) = text.split_once('[').map_or((text, None), |(head, rest)| (head, rest.strip_suffix(']')));
    let mut words = head.split([' ', '*']).filter(|word| !["", "const", "struct"].contains(word));
    Variable {
        base: words.next().unwrap_or_default().to_owned(),
        name: words.next().unwrap_or_default().to_owned(),
        constant: head.trim_start().starts_with("const "),
        pointer: head.contains('*'),
        length: length.map(str::to_owned),
    }
}

fn variables(list: &str, separator: char) -> Vec<Variable> {
    list.split(separator).map(|text| variable(text.trim())).filter(|each| !each.name.is_empty()).collect()
}

/// `text` is one declaration, without its comments and its semicolon.
fn declaration(text: &str) -> Option<(String, Item)> {
    let Some(text) = text.strip_prefix("typedef ") else {
        let (head, parameters) = text.strip_suffix(')')?.split_once('(')?;
        let Variable { name, base, .. } = variable(head);
        return Some((name, Item::Function(base, variables(parameters, ','))));
    };
    if let Some((head, rest)) = text.split_once('{') {
        return Some((variable(head).base, Item::Struct(variables(rest.split_once('}')?.0, ';'))));
    }
    if let Some((returned, rest)) = text.split_once(" (*") {
        let (name, parameters) = rest.strip_suffix(')')?.split_once(")(")?;
        return Some((name.to_owned(), Item::Callback(returned.to_owned(), variables(parameters, ','))));
    }
    let Variable { name, base, .. } = variable(text);
    (name != base).then_some((name, Item::Alias(base)))
}

pub fn declarations(header: &str) -> Vec<Declaration> {
    let (mut all, mut comment, mut text) = (Vec::new(), String::new(), String::new());
    for line in header.lines() {
        let trimmed = line.trim();
        if let Some(words) = trimmed.strip_prefix("//") {
            if text.is_empty() {
                comment += words;
            }
        } else if line.starts_with("#define MANIPLE_INDEX(") {
            // It serves C++ handles as it is.
            comment.clear();
        } else if let Some((name, _)) = line.strip_prefix("#define ").and_then(|rest| rest.split_once(' ')) {
            all.push(Declaration {
                name: name.to_owned(),
                comment: std::mem::take(&mut comment),
                item: Item::Constant,
            });
        } else if !text.is_empty() || (line.starts_with(char::is_alphabetic) && !line.starts_with("extern")) {
            text = text + trimmed + " ";
            if trimmed.ends_with(';') && text.contains('{') == text.contains('}') {
                let (comment, text) = (std::mem::take(&mut comment), std::mem::take(&mut text));
                let found = declaration(text.trim_end_matches([';', ' ']));
                all.extend(found.map(|(name, item)| Declaration { name, comment, item }));
            }
        }
    }
    all
}
