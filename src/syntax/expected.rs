//! Turns pest's failure into a message: what was expected, what was found, and the likely remedy.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::grammar::Rule;
use super::token::{ITEMS, Lexeme, Token, lexemes};
use crate::base::{Diagnostic, Span};

/// Explains why the `span` of `text` did not parse.
pub(super) fn explain(error: &Error<Rule>, text: &str, span: Span) -> Diagnostic {
    let ErrorVariant::ParsingError { positives: rules, .. } = &error.variant else {
        return super::nesting::too_deep().at(span);
    };
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let position = span.range().start + offset;
    let previous = lexemes(text, span.range()).take_while(|lexeme| lexeme.range().end <= position).last();
    let resume = previous.map_or(span.range().start, |previous| previous.range().end);
    let mut rest = lexemes(text, resume..span.range().end);
    let failure = Failure { rules, previous, found: rest.next(), next: rest.next() };

    let place = failure.found.or(previous).map_or(span, |lexeme| Span::new(span.file, lexeme.range()));
    let diagnostic = Diagnostic::error(failure.message()).at(place);
    match failure.hint() {
        Some(hint) => diagnostic.hint(hint),
        None => diagnostic,
    }
}

struct Failure<'a> {
    /// What could have come next.
    rules: &'a [Rule],
    previous: Option<Lexeme<'a>>,
    /// None at the end of the item.
    found: Option<Lexeme<'a>>,
    next: Option<Lexeme<'a>>,
}

impl Failure<'_> {
    fn message(&self) -> String {
        let expected = self.expected();
        match (self.previous, self.found) {
            (_, Some(found)) if self.reserved_as_name() => {
                format!("`{}` is a reserved word, so it cannot be a name", found.text)
            }
            (_, Some(found)) => format!("expected {expected}, found {}", quote(found)),
            (Some(previous), None) => format!("expected {expected} after {}", quote(previous)),
            (None, None) => format!("expected {expected}, found nothing"),
        }
    }

    fn expects(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    fn expects_operand(&self) -> bool {
        self.expects(Rule::expression) || self.expects(Rule::term) || self.expects(Rule::integer)
    }

    fn expected(&self) -> String {
        let after_operand = self.expects(Rule::add);
        let mut phrases = Vec::new();
        if self.expects_operand() {
            let is_type =
                self.expects(Rule::term) && self.previous.is_some_and(|previous| previous.text == ":");
            phrases.push(if is_type { "a type" } else { "an expression" }.to_owned());
        } else {
            for phrase in self.rules.iter().filter_map(|&rule| describe(rule)) {
                let continues_operand = after_operand && matches!(phrase.as_str(), "`(`" | "`[`");
                if !continues_operand && !phrases.contains(&phrase) {
                    phrases.push(phrase);
                }
            }
        }
        if phrases.is_empty() || after_operand && self.expects(Rule::EOI) {
            phrases.insert(0, "an operator".to_owned());
        }
        let last = phrases.pop().unwrap_or_default();
        if phrases.is_empty() { last } else { format!("{} or {last}", phrases.join(", ")) }
    }

    fn reserved_as_name(&self) -> bool {
        let Some(found) = self.found.filter(|found| found.token == Token::Keyword) else { return false };
        let next = self.next.map_or("", |next| next.text);
        if self.expects_operand() {
            let starts_formula = matches!(found.text, "not" | "forall" | "exists");
            let used_as_value = self.next.is_none_or(|next| {
                matches!(next.token, Token::Symbol | Token::Close) || next.start == found.range().end
            });
            return !starts_formula && used_as_value;
        }
        let named = [Rule::name, Rule::pattern, Rule::arm_pattern, Rule::state_name];
        named.iter().any(|&rule| self.expects(rule))
            && !self.next.is_some_and(|next| next.token == Token::Name)
            || self.expects(Rule::effect) && next == ":="
    }

    fn hint(&self) -> Option<String> {
        let found = self.found.map_or("", |found| found.text);
        let previous = self.previous.map_or("", |previous| previous.text);
        let hint = match found {
            "pred" if self.reserved_as_name() => {
                "the value before `x` is `prev(x)`; for a name of your own, choose another"
            }
            _ if self.reserved_as_name() => return Some(format!("choose another name, such as `{found}_`")),
            ";" => "no `;` is needed here",
            "#" => "a comment starts with `//`",
            "|" if self.expects(Rule::or) && self.expects(Rule::comma) => {
                "write `or` or `union`; a comprehension gives its variable a type: `{ x: T | ... }`"
            }
            "|" if self.expects(Rule::or) => "write `or`, or `union` for sets",
            "|" => "the length of `x` is `len(x)`, and the size of `S` is `size(S)`",
            "=>" if self.expects(Rule::implies) => "implication is `->`",
            "->" if self.expects(Rule::fat_arrow) => "write `=>`",
            "=" if self.expects(Rule::assign) => "a field is set with `:=`",
            ":=" if self.expects(Rule::implies) && !self.expects(Rule::EOI) => "effects follow `=>`",
            "search" => "`search` is the whole value of a constant: `const c = search k. ...`",
            "where" => "only a family has `where`; elsewhere write `and` or `->`",
            "not" | "forall" | "exists" if self.expects_operand() => "put this formula in parentheses",
            "in" if previous == "not" => "write `x not in S`",
            "not" if self.expects(Rule::or) => {
                "only `in` may follow `not` here; write `not (...)` round the whole"
            }
            _ if previous == "re" && found.starts_with('"') => "no space may follow `re`",
            _ if self.expects(Rule::below) => {
                "give each variable its range, as in `forall x, y: T, n < 5. ...`"
            }
            _ if self.expects(Rule::dot) => "a `.` ends the variables: `forall x: T. ...`",
            _ if self.expects(Rule::kw_in) => "write `let x = ... in ...`, with parentheses round a formula",
            _ if self.expects(Rule::kw_then) || self.expects(Rule::kw_else) => {
                "write `if ... then ... else ...`"
            }
            _ if self.expects(Rule::bar) => {
                "a comprehension is `{ x: T | ... }`; use `true` for no condition"
            }
            "=" if self.expects(Rule::colon) => "give the type first, as in `name: T = ...`",
            _ if self.expects(Rule::colon) => "each name needs a type, as in `x, y: T`",
            "guess" | "mark" if self.expects(Rule::fat_arrow) || previous == "->" => "effects follow `=>`",
            "guess" | "mark" if self.expects(Rule::line) => {
                "effects are separated by commas, and follow `always =>` or `when ... =>`"
            }
            _ => return self.misspelling().or_else(|| self.general_hint().map(str::to_owned)),
        };
        Some(hint.to_owned())
    }

    fn misspelling(&self) -> Option<String> {
        let found = self.found.filter(|found| found.token == Token::Name)?.text.to_lowercase();
        let candidates: &[&str] = match () {
            () if self.expects(Rule::member) => &["require", "memory", "invariant", "marks", "initially"],
            () if self.expects(Rule::line) => &["ask", "always", "when", "otherwise"],
            () if self.expects(Rule::add) => &["and", "or", "xor", "in", "subset", "union", "inter", "minus"],
            () if self.expects(Rule::item) || self.expects(Rule::EOI) => ITEMS,
            () => &[],
        };
        let meant = match found.as_str() {
            "implies" => "->",
            "iff" => "<->",
            "mod" => "%",
            "import" | "include" => "use",
            "def" | "predicate" => "pred",
            "function" => "fn",
            "eval" | "assert" | "prove" => "check",
            "print" => "show",
            _ => candidates.iter().find(|word| strsim::osa_distance(word, &found) <= word.len() / 3)?,
        };
        Some(format!("did you mean `{meant}`?"))
    }

    fn general_hint(&self) -> Option<&'static str> {
        let juxtaposed = self.previous.zip(self.found).is_some_and(|(previous, found)| {
            previous.token == Token::Integer
                && found.token == Token::Name
                && previous.range().end == found.start
        });
        if juxtaposed {
            Some("a product is written `2 * n`")
        } else if self.expects(Rule::item) {
            Some("write `check` before a sentence, or `show` before a value")
        } else if self.expects(Rule::line) {
            Some("a round's lines start with `let`, `ask`, `always`, `when` or `otherwise`")
        } else if self.expects(Rule::member) {
            Some(
                "a learner holds `require`, declarations, `memory`, `invariant`, `marks`, `initially` and `on`",
            )
        } else if self.expects(Rule::effect) {
            Some("the effects are `field := e`, `guess e` and `mark S`")
        } else {
            None
        }
    }
}

/// None for the operators, which are too many to list.
fn describe(rule: Rule) -> Option<String> {
    let phrase = match rule {
        Rule::EOI => "the end",
        Rule::item => "a declaration or a statement",
        Rule::member => "a part of the learner",
        Rule::line => "a line of the round",
        Rule::effect => "an effect",
        Rule::name | Rule::pattern => "a name",
        Rule::arm_pattern => "a pattern",
        Rule::state_name | Rule::successor => "a state",
        Rule::output => "an integer",
        Rule::string => "a string",
        Rule::open_round => "`(`",
        Rule::close_round => "`)`",
        Rule::open_square => "`[`",
        Rule::close_square => "`]`",
        Rule::open_brace => "`{`",
        Rule::close_brace => "`}`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::semicolon => "`;`",
        Rule::dot => "`.`",
        Rule::bar => "`|`",
        Rule::equals => "`=`",
        Rule::assign => "`:=`",
        Rule::arrow => "`->`",
        Rule::fat_arrow => "`=>`",
        Rule::at_most => "`<=`",
        Rule::below => "`<`",
        _ => return format!("{rule:?}").strip_prefix("kw_").map(|keyword| format!("`{keyword}`")),
    };
    Some(phrase.to_owned())
}

fn quote(lexeme: Lexeme) -> String {
    match lexeme.text.char_indices().nth(30) {
        Some((end, _)) => format!("`{}...`", &lexeme.text[..end]),
        None => format!("`{}`", lexeme.text),
    }
}
