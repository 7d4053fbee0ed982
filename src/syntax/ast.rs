//! The tree of a source file: faithful to the text, but for parentheses, layout and plain comments.
//!
//! Operators of one level form one flat node, so a tree is only as deep as its text is nested.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::base::{Direction, Letter, Span, Word};

/// An identifier where it is written.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

/// A string that is not a word: a path or a label, with its escapes undone.
#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub span: Span,
}

/// What stands at the top level of a file.
#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Use(Module),
    Declaration(Declaration),
    Statement(Statement),
}

#[derive(Clone, Debug)]
pub enum Module {
    /// `use numbers`
    Standard(Name),
    /// `use "other.foal"`
    File(Text),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    /// The `///` lines before it, without the slashes and one space, joined by line breaks.
    pub doc: Option<String>,
    pub name: Name,
    /// Always empty for an enum or a sequence.
    pub generics: Vec<Generic>,
    pub kind: DeclarationKind,
    /// From the keyword to the end.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Type(Expr),
    Enum(Vec<Constructor>),
    Const(Expr),
    /// `const c = search k. φ`
    Search {
        variable: Name,
        sentence: Expr,
    },
    Pred {
        parameters: Vec<Parameter>,
        body: Expr,
    },
    Fn {
        parameters: Vec<Parameter>,
        result: Expr,
        body: Expr,
    },
    /// The parser takes any expression for the body, and any number of parameters.
    Family {
        parameters: Vec<Parameter>,
        body: Expr,
        condition: Option<Expr>,
    },
    /// `index` is a numeration or a tuple of them.
    Sequence {
        index: Expr,
        body: SequenceBody,
    },
    Learner(Box<Learner>),
}

/// A compile-time parameter: `T: type`.
#[derive(Clone, Debug)]
pub struct Generic {
    pub name: Name,
    pub kind: GenericKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GenericKind {
    Type,
    Const,
    Family,
    Learner,
    Sequence,
}

/// A run-time parameter. `x, y: T` gives two, each with a copy of the type.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub domain: Expr,
}

#[derive(Clone, Debug)]
pub struct Constructor {
    pub name: Name,
    pub parts: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum SequenceBody {
    /// At least one state; the first starts.
    Table(Vec<SequenceState>),
    Load(Text),
}

/// `a -> a b = 0`. A state's name is an identifier or a string of digits.
#[derive(Clone, Debug)]
pub struct SequenceState {
    pub name: Name,
    /// By digit; `_` is none.
    pub successors: Vec<Option<Name>>,
    pub output: Option<BigInt>,
    pub span: Span,
}

/// The parser has seen to it that there is one `on`, and at most one `marks` and `initially`.
#[derive(Clone, Debug)]
pub struct Learner {
    pub family: Expr,
    pub hypotheses: Option<Expr>,
    /// In the order written, which the parser does not restrict.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum MemberKind {
    Require(Expr),
    Declaration(Box<Declaration>),
    Memory(Vec<Field>),
    Invariant(Expr),
    Marks(Expr),
    /// `initially guess e`
    Initially(Expr),
    Round(Round),
}

/// `a: T = e`
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub domain: Expr,
    pub initial: Expr,
}

/// `on datum x { ... }` or `on input xs { ... }`
#[derive(Clone, Debug)]
pub struct Round {
    pub trigger: Trigger,
    /// May be `_`.
    pub variable: Name,
    /// But for `let`, in the order `ask`, `always`, `when`, and at most one `otherwise`.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Datum,
    Input,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub kind: LineKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum LineKind {
    Let(Pattern, Expr),
    Ask(Vec<Question>),
    Always(Vec<Effect>),
    When(Expr, Vec<Effect>),
    Otherwise(Vec<Effect>),
}

/// `b = seen(e)`, or with a type `found: Set[T, k] = seen(S)`.
#[derive(Clone, Debug)]
pub struct Question {
    pub name: Name,
    pub domain: Option<Expr>,
    pub oracle: Oracle,
    pub subject: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oracle {
    Seen,
    Guessed,
    Marked,
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub kind: EffectKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum EffectKind {
    Assign(Name, Expr),
    /// None for `guess ?`.
    Guess(Option<Expr>),
    Mark(Expr),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Check {
        label: Option<Text>,
        sentence: Expr,
    },
    Show(Expr),
    Analyze(Expr),
    /// `target` is any expression; it should be a call `L(a)`.
    Run {
        learner: Expr,
        target: Expr,
        text: Option<Vec<Datum>>,
        repeat: Option<Vec<Datum>>,
        /// Whether `then rest` stands in the place of `repeat`.
        then_rest: bool,
    },
    Verify {
        learner: Expr,
        scope: Scope,
    },
    Learn {
        target: Expr,
        method: Option<Method>,
    },
}

/// An entry of `text [...]` or `repeat [...]`.
#[derive(Clone, Debug)]
pub enum Datum {
    Pause(Span),
    Value(Expr),
}

/// What `verify` is to cover.
#[derive(Clone, Debug)]
pub enum Scope {
    On(Expr),
    Upto(Expr),
}

/// `with lstar` or `with tests {"", "aa"}`. The parser takes any name, with or without an argument.
#[derive(Clone, Debug)]
pub struct Method {
    pub name: Name,
    pub argument: Option<Expr>,
}

/// A formula, term, set or type: the syntax does not tell them apart.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Without parentheses round the whole.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Built-in functions and types such as `len`, `min`, `Set` and `Len` are plain names.
    Name(Arc<str>),
    Integer(BigUint),
    Word(Word),
    Bool(bool),
    Undefined,
    Regex(Regex),
    /// `load("file")`
    Load(Text),
    /// `numbers(msd, [1, 2], [1, 1])`
    Numbers {
        direction: Direction,
        first: Vec<Expr>,
        coefficients: Vec<Expr>,
    },
    /// Two parts or more.
    Tuple(Vec<Expr>),
    /// `{a, b}`
    Set(Vec<Expr>),
    /// `{ x: S | φ }`
    Comprehension {
        pattern: Pattern,
        domain: Box<Expr>,
        condition: Box<Expr>,
    },
    /// `f(x, y)`; `f[T](x)` is a call of an index. `f()` has no arguments.
    Call(Box<Expr>, Vec<Expr>),
    /// `x[n]`, `W[i, j]` or `f[T]`: at least one argument.
    Index(Box<Expr>, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Two operands or more, as in all the flat nodes.
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `a -> b -> c`, which is `a -> (b -> c)`.
    Implies(Vec<Expr>),
    /// `a ?? b ?? c`
    Coalesce(Vec<Expr>),
    /// Operators of one level, applied from left to right.
    Chain(Box<Expr>, Vec<Link<Operator>>),
    /// One comparison, or several of `< <= > >=`, each between its neighbours.
    Compare(Box<Expr>, Vec<Link<Comparison>>),
    Quantified {
        quantifier: Quantifier,
        binders: Vec<Binder>,
        body: Box<Expr>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Let {
        pattern: Pattern,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    Match {
        subject: Box<Expr>,
        arms: Vec<Arm>,
    },
}

/// An operator with its right operand.
#[derive(Clone, Debug)]
pub struct Link<O> {
    pub operator: O,
    /// The operator's own place.
    pub span: Span,
    pub operand: Expr,
}

/// By level: `<-> xor`; `union minus`; `inter`; `+ - ++`; `* / %`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Iff,
    Xor,
    Union,
    Minus,
    Inter,
    Add,
    Subtract,
    Concatenate,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Subset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Forall,
    Exists,
}

/// `x, y: T` or `t < n`: at least one pattern, each over the same range.
#[derive(Clone, Debug)]
pub struct Binder {
    pub patterns: Vec<Pattern>,
    pub range: Range,
}

#[derive(Clone, Debug)]
pub enum Range {
    /// `: T`
    In(Expr),
    /// `< n`
    Below(Expr),
    /// `<= n`
    AtMost(Expr),
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Wildcard,
    /// A variable or, in an arm, perhaps a constructor without parts.
    Name(Arc<str>),
    /// Two parts or more.
    Tuple(Vec<Pattern>),
    /// `Pair(x, _)`: only within an arm, at any depth.
    Constructor(Name, Vec<Pattern>),
}

/// The inside of `re"..."`. Its columns may differ in width: the checker refuses that.
#[derive(Clone, Debug)]
pub struct Regex {
    pub kind: RegexKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum RegexKind {
    /// A class for each track. A plain letter or class is a column of one.
    Column(Vec<Class>),
    /// With no parts, the empty word.
    Sequence(Vec<Regex>),
    /// Two branches or more.
    Choice(Vec<Regex>),
    /// At least so many times, and at most so many, which is not fewer.
    Repeat(Box<Regex>, u32, Option<u32>),
}

#[derive(Clone, Debug)]
pub enum Class {
    /// Ascending and distinct, with ranges spelled out.
    Letters(Vec<Letter>),
    /// `[^..]`, or with no letters `.`
    Except(Vec<Letter>),
    /// `_` in a column of two or more.
    Padding,
}
