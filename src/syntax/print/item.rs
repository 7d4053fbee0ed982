//! Prints declarations and statements.

use pretty::DocAllocator;

use super::{Doc, INDENT, Printer, literal};
use crate::syntax::ast::{
    Constructor, Datum, Declaration, DeclarationKind, Effect, EffectKind, Expr, Generic, GenericKind, Item,
    ItemKind, LineKind, MemberKind, Module, Name, Oracle, Parameter, Question, Scope, SequenceBody,
    SequenceState, Statement, Trigger,
};

impl<'a> Printer<'a> {
    pub(super) fn item(self, item: &'a Item) -> Doc<'a> {
        match &item.kind {
            ItemKind::Use(Module::Standard(name)) => self.text("use ") + self.name(name),
            ItemKind::Use(Module::File(path)) => self.text("use ") + literal::text(path),
            ItemKind::Declaration(declaration) => self.declaration(declaration),
            ItemKind::Statement(statement) => self.statement(statement),
        }
    }

    fn name(self, name: &'a Name) -> Doc<'a> {
        self.text(&*name.text)
    }

    /// A keyword and the expression that follows it on its line.
    fn led(self, keyword: &'a str, expr: &'a Expr) -> Doc<'a> {
        self.text(keyword) + self.expression(expr).nest(INDENT)
    }

    /// `head = body`
    fn defined(self, head: Doc<'a>, body: &'a Expr) -> Doc<'a> {
        self.hanging(head + " =", self.expression(body))
    }

    fn declaration(self, declaration: &'a Declaration) -> Doc<'a> {
        let doc_line = |line| self.text(format!("/// {line}").trim_end().to_owned()) + self.0.hardline();
        let doc = self.0.concat(declaration.doc.iter().flat_map(|doc| doc.split('\n')).map(doc_line));
        let head = |keyword| {
            self.text(keyword) + self.name(&declaration.name) + self.generics(&declaration.generics)
        };
        doc + match &declaration.kind {
            DeclarationKind::Type(body) => self.defined(head("type "), body),
            DeclarationKind::Enum(constructors) => {
                head("enum ")
                    + self.braced(self.commas(constructors.iter().map(|each| self.constructor(each))))
            }
            DeclarationKind::Const(body) => self.defined(head("const "), body),
            DeclarationKind::Search { variable, sentence } => self.hanging(
                head("const ") + " = search " + self.name(variable) + ".",
                self.expression(sentence),
            ),
            DeclarationKind::Pred { parameters, body } => {
                self.defined(head("pred ") + self.parameters(parameters), body)
            }
            DeclarationKind::Fn { parameters, result, body } => {
                self.defined(head("fn ") + self.parameters(parameters) + ": " + self.term(result), body)
            }
            DeclarationKind::Family { parameters, body, condition } => {
                let family = self.defined(head("family ") + self.parameters(parameters), body);
                condition
                    .iter()
                    .fold(family, |family, condition| self.hanging(family, self.led("where ", condition)))
            }
            DeclarationKind::Sequence { index, body } => {
                let head = head("sequence ") + ": " + self.term(index);
                match body {
                    SequenceBody::Load(path) => head + format!(" = load({})", literal::text(path)),
                    SequenceBody::Table(states) => {
                        let states = states.iter().map(|state| self.state(state));
                        head + self.braced(self.0.intersperse(states, self.text(";") + self.0.line()))
                    }
                }
            }
            DeclarationKind::Learner(learner) => {
                let guessing =
                    self.optional(" guessing ", learner.hypotheses.as_ref().map(|family| self.term(family)));
                let members = self.block(learner.members.iter().map(|member| self.member(&member.kind)));
                head("learner ") + " for " + self.term(&learner.family) + guessing + members
            }
        }
    }

    fn generics(self, generics: &'a [Generic]) -> Doc<'a> {
        let generic = |generic: &'a Generic| {
            self.name(&generic.name)
                + match generic.kind {
                    GenericKind::Type => ": type",
                    GenericKind::Const => ": const",
                    GenericKind::Family => ": family",
                    GenericKind::Learner => ": learner",
                    GenericKind::Sequence => ": sequence",
                }
        };
        if generics.is_empty() {
            self.0.nil()
        } else {
            self.bracketed("[", generics.iter().map(generic), "]")
        }
    }

    /// Neighbours of one type share it.
    fn parameters(self, parameters: &'a [Parameter]) -> Doc<'a> {
        let written = |parameter: &Parameter| super::print_expression(&parameter.domain);
        let groups = parameters.chunk_by(|left, right| written(left) == written(right)).map(|group| {
            self.commas(group.iter().map(|parameter| self.name(&parameter.name)))
                + ": "
                + self.term(&group[0].domain)
        });
        if parameters.is_empty() { self.0.nil() } else { self.bracketed("(", groups, ")") }
    }

    fn constructor(self, Constructor { name, parts }: &'a Constructor) -> Doc<'a> {
        if parts.is_empty() { self.name(name) } else { self.name(name) + self.list("(", parts, ")") }
    }

    fn state(self, state: &'a SequenceState) -> Doc<'a> {
        let successor =
            |next: &'a Option<Name>| self.text(" ") + next.as_ref().map_or("_", |next| &*next.text);
        let output = self.optional(" = ", state.output.as_ref().map(|output| self.text(output.to_string())));
        self.name(&state.name) + " ->" + self.0.concat(state.successors.iter().map(successor)) + output
    }

    fn member(self, member: &'a MemberKind) -> Doc<'a> {
        match member {
            MemberKind::Require(sentence) => self.led("require ", sentence),
            MemberKind::Declaration(declaration) => self.declaration(declaration),
            MemberKind::Memory(fields) => {
                let fields = fields.iter().map(|field| {
                    self.defined(self.name(&field.name) + ": " + self.term(&field.domain), &field.initial)
                });
                self.bracketed("memory ", fields, "")
            }
            MemberKind::Invariant(formula) => self.led("invariant ", formula),
            MemberKind::Marks(domain) => self.text("marks ") + self.term(domain),
            MemberKind::Initially(hypothesis) => self.led("initially guess ", hypothesis),
            MemberKind::Round(round) => {
                let trigger = if round.trigger == Trigger::Datum { "on datum " } else { "on input " };
                let lines = self.block(round.lines.iter().map(|line| self.line(&line.kind)));
                self.text(trigger) + self.name(&round.variable) + lines
            }
        }
    }

    fn line(self, line: &'a LineKind) -> Doc<'a> {
        let (guard, effects) = match line {
            LineKind::Let(pattern, value) => {
                return self.hanging(self.text("let ") + self.pattern(pattern) + " =", self.term(value));
            }
            LineKind::Ask(questions) => {
                return self.bracketed("ask ", questions.iter().map(|question| self.question(question)), "");
            }
            LineKind::Always(effects) => (self.text("always"), effects),
            LineKind::When(guard, effects) => (self.led("when ", guard), effects),
            LineKind::Otherwise(effects) => (self.text("otherwise"), effects),
        };
        self.hanging(guard + " =>", self.commas(effects.iter().map(|effect| self.effect(effect))))
    }

    fn question(self, question: &'a Question) -> Doc<'a> {
        let oracle = match question.oracle {
            Oracle::Seen => " = seen(",
            Oracle::Guessed => " = guessed(",
            Oracle::Marked => " = marked(",
        };
        let domain = self.optional(": ", question.domain.as_ref().map(|domain| self.term(domain)));
        self.name(&question.name) + domain + self.led(oracle, &question.subject) + ")"
    }

    fn effect(self, effect: &'a Effect) -> Doc<'a> {
        match &effect.kind {
            EffectKind::Assign(field, value) => self.name(field) + self.led(" := ", value),
            EffectKind::Guess(Some(hypothesis)) => self.led("guess ", hypothesis),
            EffectKind::Guess(None) => self.text("guess ?"),
            EffectKind::Mark(set) => self.led("mark ", set),
        }
    }

    fn statement(self, statement: &'a Statement) -> Doc<'a> {
        match statement {
            Statement::Check { label: None, sentence } => self.led("check ", sentence),
            Statement::Check { label: Some(label), sentence } => {
                self.hanging(self.text(format!("check {}:", literal::text(label))), self.expression(sentence))
            }
            Statement::Show(subject) => self.led("show ", subject),
            Statement::Analyze(subject) => self.led("analyze ", subject),
            Statement::Run { learner, target, text, repeat, then_rest } => {
                self.led("run ", learner)
                    + self.led(" on ", target)
                    + self.optional(" text ", text.as_ref().map(|data| self.data(data)))
                    + self.optional(" repeat ", repeat.as_ref().map(|data| self.data(data)))
                    + if *then_rest { " then rest" } else { "" }
            }
            Statement::Verify { learner, scope } => {
                self.led("verify ", learner)
                    + match scope {
                        Scope::On(target) => self.led(" on ", target),
                        Scope::Upto(bound) => self.led(" upto ", bound),
                    }
            }
            Statement::Learn { target, method } => {
                let method = method.as_ref().map(|method| {
                    let argument = method.argument.as_ref().map(|argument| self.expression(argument));
                    self.name(&method.name) + self.optional(" ", argument)
                });
                self.led("learn ", target) + self.optional(" with ", method)
            }
        }
    }

    fn data(self, data: &'a [Datum]) -> Doc<'a> {
        let datum = |datum: &'a Datum| match datum {
            Datum::Pause(_) => self.text("#"),
            Datum::Value(value) => self.expression(value),
        };
        self.bracketed("[", data.iter().map(datum), "]")
    }
}
